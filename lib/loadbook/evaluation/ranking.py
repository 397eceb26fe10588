"""Rank many models on many series, from one loss a day."""

import numpy as np
import pandas as pd
from arch.bootstrap import MCS, StationaryBootstrap

BLOCK_DAYS = 7  # the mean length of the runs of days that are resampled


def daily_errors(forecasts: pd.DataFrame) -> pd.DataFrame:
    """The mean absolute error of each test day (rows, from 0), by model and series (columns)."""
    dates = forecasts["origin"].dt.tz_localize(None).dt.normalize()
    day = (dates - dates.groupby(forecasts["series"]).transform("min")).dt.days.rename("day")
    errors = (forecasts["forecast"] - forecasts["actual"]).abs()
    groups = errors.groupby([day, forecasts["model"], forecasts["series"]], sort=False)
    return groups.mean().unstack(["model", "series"]).dropna(how="all")


def relative(daily: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Each model's error over the reference's, as a geometric mean over series, best first.

    ``low`` and ``high`` bound its 95% interval. All series are resampled on the same days, since
    neighbouring zones share their weather.
    """
    models = daily.columns.unique("model")
    errors = np.stack([daily[model][daily[reference].columns] for model in models], axis=1)

    def ratios(days: np.ndarray) -> np.ndarray:
        logs = np.log(np.nanmean(days, axis=0)).mean(axis=1)
        return np.exp(logs - logs[models.get_loc(reference)])

    bootstrap = StationaryBootstrap(BLOCK_DAYS, errors, seed=0)
    low, high = bootstrap.conf_int(ratios, reps=1000, method="percentile")
    table = pd.DataFrame({"ratio": ratios(errors), "low": low, "high": high}, models)
    return table.sort_values("ratio")


def pooled(daily: pd.DataFrame, reference: str) -> pd.DataFrame:
    """One loss a day for each model: its mean over series, in units of the reference's error."""
    units = daily[reference].mean()
    models = daily.columns.unique("model")
    return pd.DataFrame({model: (daily[model] / units).mean(axis=1) for model in models})


def confidence_set(losses: pd.DataFrame, size: float = 0.05) -> list[str]:
    """The model confidence set: the columns that cannot be told from the best."""
    test = MCS(losses.dropna(), size, reps=1000, block_size=BLOCK_DAYS, seed=0)
    test.compute()
    return list(map(str, test.included))
