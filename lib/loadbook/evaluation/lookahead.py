"""Two checks that a model does not see the future. Both run with the cache off."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from loadbook.evaluation.backtest import backtest, plan
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.origins import fit_before, forecast_from
from loadbook.series import LoadSeries

# Pass a function if anything is computed from the series before the model is fitted.
Model = Forecaster | Callable[[LoadSeries], Forecaster]


class LookAheadError(AssertionError):
    """A forecast depended on something that was not known at its origin."""


def check_future_is_unseen(
    model: Model, series: LoadSeries, horizon: str = "1d", test_days: int = 4
) -> None:
    """Change the load from an origin on, and the temperature past its horizon, and refit.

    That origin's forecast and intervals must stay the same. We try the first and a later one.
    """

    def forecasts(series: LoadSeries) -> pd.DataFrame:
        models = {"": _made(model, series)}
        table = backtest(
            series, models, test_days=test_days, horizon=horizon, intervals=True, store=None
        )
        return table.set_index("origin").loc[:, "forecast":].fillna(0)

    (job,) = plan(series, {"": _made(model, series)}, test_days, Horizon.parse(horizon)).values()
    origins = job.origins[[0, len(job.origins) // 2]]
    random, unchanged = np.random.default_rng(0), forecasts(series)
    for origin, end in zip(origins, job.horizon.ends(job.series, origins), strict=True):
        frame = series.frame.copy()
        for column, first in {"load": origin, "temperature": end}.items():
            if column in frame:
                shift = random.uniform(3, 6, len(frame)) * (frame[column].std() + 1)
                frame[column] += np.where(np.arange(len(frame)) >= first, shift, 0)
        changed, rows = forecasts(replace(series, frame=frame)), [series.time[origin]]
        if not _same(changed.loc[rows].to_numpy(), unchanged.loc[rows].to_numpy()):
            raise LookAheadError(
                f"The forecast from {series.time[origin]} changed with later data."
            )


def check_origins_are_independent(
    model: Model, series: LoadSeries, horizon: str = "1d", test_days: int = 4
) -> None:
    """A forecast made alone must equal the one made in a batch.

    A later origin's past holds an earlier origin's answer, so rows must not be mixed.
    """
    (job,) = plan(series, {"": _made(model, series)}, test_days, Horizon.parse(horizon)).values()
    fitted = fit_before(job.model, job.series, job.horizon, job.start)
    together = forecast_from(fitted, job.series, job.horizon, job.origins)
    alone = [forecast_from(fitted, job.series, job.horizon, one) for one in job.origins[:, None]]
    if not _same(np.concatenate(alone), together):
        raise LookAheadError("A forecast made alone differs from the one made in a batch.")


def _made(model: Model, series: LoadSeries) -> Forecaster:
    return model if isinstance(model, Forecaster) else model(series)


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    # Networks compute in single precision, and round differently in batches of other sizes.
    return bool(np.abs(first - second).max() <= 1e-5 * np.abs(second).max())
