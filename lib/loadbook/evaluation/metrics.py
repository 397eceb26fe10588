"""Measures of error. A step whose load was not observed is never scored."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from loadbook.forecaster import QUANTILES
from loadbook.series import LoadSeries


def mape(actual: np.ndarray, forecast: np.ndarray) -> float:
    r""":math:`100 \operatorname{mean} |(y - \hat y) / y|`, or NaN if any load is 0 or less.

    >>> mape(np.array([100.0, 200.0]), np.array([110.0, 200.0]))
    5.0
    """
    return (
        float(100 * np.mean(np.abs(actual - forecast) / actual)) if (actual > 0).all() else np.nan
    )


def rmse(actual: np.ndarray, forecast: np.ndarray) -> float:
    r""":math:`\sqrt{\operatorname{mean} (y - \hat y)^2}`."""
    return float(np.sqrt(np.mean((actual - forecast) ** 2)))


def mae(actual: np.ndarray, forecast: np.ndarray) -> float:
    r""":math:`\operatorname{mean} |y - \hat y|`."""
    return float(np.mean(np.abs(actual - forecast)))


def r2(actual: np.ndarray, forecast: np.ndarray) -> float:
    r""":math:`1 - \sum (y - \hat y)^2 / \sum (y - \bar y)^2`, or NaN if the load is constant."""
    return float(1 - rmse(actual, forecast) ** 2 / actual.var()) if np.ptp(actual) else np.nan


def pinball(actual: np.ndarray, quantile: np.ndarray, level: float) -> float:
    r""":math:`\operatorname{mean} \max(\tau (y - q), (\tau - 1)(y - q))` at the level."""
    return float(
        np.mean(np.maximum(level * (actual - quantile), (level - 1) * (actual - quantile)))
    )


METRICS = {"mape": mape, "rmse": rmse, "mae": mae, "r2": r2}


def scores(forecasts: pd.DataFrame) -> pd.Series:
    """Every metric over the rows, and ``n``, the number that were scored."""
    observed = forecasts[forecasts["actual"].notna()]
    actual, forecast = observed["actual"].to_numpy(float), observed["forecast"].to_numpy(float)
    values = {
        name: metric(actual, forecast) if len(actual) else np.nan
        for name, metric in METRICS.items()
    }
    values["n"] = len(actual)
    return pd.Series(values | _interval_scores(observed) if "q05" in forecasts else values)


def _interval_scores(observed: pd.DataFrame) -> dict[str, float]:
    """The 90% interval's coverage in per cent and mean width, and the quantiles' mean loss."""
    rows = observed.dropna(subset="q05")
    losses = [pinball(rows["actual"], rows[name], level) for name, level in QUANTILES.items()]
    return {
        "coverage": 100 * rows["actual"].between(rows["q05"], rows["q95"]).mean(),
        "width": (rows["q95"] - rows["q05"]).mean(),
        "pinball": float(np.mean(losses)),
    }


def score(forecasts: pd.DataFrame, by: Sequence[str] = ("series", "model")) -> pd.DataFrame:
    """A backtest's scores, with one row for each group."""
    groups = forecasts.groupby(list(by), sort=False)[
        [*forecasts.filter(["actual", "forecast", *QUANTILES])]
    ]
    return groups.apply(scores).astype({"n": int})


def skill(series: LoadSeries, forecasts: pd.DataFrame) -> pd.Series:
    """By model, one less the ratio of its MAE to that of the latest load a week or weeks before."""
    week = 7 * series.steps_per_day
    weeks_back = (forecasts["step"].to_numpy() - 1) // week + 1
    places = series.time.get_indexer(forecasts["time"]) - week * weeks_back
    last_week = np.where(places >= 0, series.filled_load[places.clip(0)], np.nan)
    errors = pd.DataFrame({"own": forecasts["forecast"], "naive": last_week}).sub(
        forecasts["actual"], axis=0
    )
    means = errors.abs().dropna().groupby(forecasts["model"]).mean()
    return 1 - means["own"] / means["naive"].replace(0, np.nan)


def percentage_error(forecasts: pd.DataFrame) -> pd.Series:
    """Each row's absolute error, in per cent of its load."""
    return 100 * (1 - forecasts["forecast"] / forecasts["actual"]).abs()
