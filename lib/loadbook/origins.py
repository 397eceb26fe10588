"""The rolling-origin loop, for backtests and for models that validate themselves."""

from copy import deepcopy

import numpy as np
import pandas as pd

from loadbook.errors import LoadbookError
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.series import LoadSeries
from loadbook.windows import windows


def fit_before(model: Forecaster, series: LoadSeries, horizon: Horizon, start: int) -> Forecaster:
    """A copy of the model, fitted on a copy of the steps before position ``start``."""
    return deepcopy(model).fit(deepcopy(series[:start]), horizon)


def targets(series: LoadSeries, horizon: Horizon, origins: np.ndarray) -> pd.DataFrame:
    """One row for each step to forecast: its origin, time, step (from 1) and actual load."""
    row, step = np.nonzero(_within_horizon(series, horizon, origins))
    position = origins[row] + step
    return pd.DataFrame(
        {
            "origin": series.time[origins[row]],
            "time": series.time[position],
            "step": step + 1,
            "actual": series.load[position],
        }
    )


def forecast_from(
    fitted: Forecaster, series: LoadSeries, horizon: Horizon, origins: np.ndarray
) -> np.ndarray:
    """The forecasts from these origins, in the order of :func:`targets`."""
    return with_quantiles(fitted, series, horizon, origins)[:, 0]


def with_quantiles(
    fitted: Forecaster, series: LoadSeries, horizon: Horizon, origins: np.ndarray
) -> np.ndarray:
    """The same as a first column, followed by any quantiles that the model has of its own."""
    if not len(origins):
        raise LoadbookError(f"{series.name}: there is no origin to forecast from.")
    if origins.min() < fitted.needed_days * series.steps_per_day:
        raise LoadbookError(f"{series.name}: a forecast needs {fitted.needed_days} days before it.")
    batches = windows(series, horizon, origins, fitted.lookback_days)
    forecasts = np.concatenate([fitted.predict_with_quantiles(batch) for batch in batches])
    wanted = _within_horizon(series, horizon, origins)
    if forecasts.shape[:-1] != wanted.shape or not np.isfinite(forecasts[wanted]).all():
        raise LoadbookError(
            f"{series.name}: {type(fitted).__name__} did not give a number for every step."
        )
    return forecasts[wanted].astype(float)


def _within_horizon(series: LoadSeries, horizon: Horizon, origins: np.ndarray) -> np.ndarray:
    lengths = horizon.ends(series, origins) - origins
    ahead, unwanted = np.arange(horizon.steps(series)), horizon.starts(series, origins) - origins
    return (unwanted[:, None] <= ahead) & (ahead < lengths[:, None])
