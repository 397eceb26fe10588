"""Is a difference in error more than chance? Asked of one loss per day.

The hours of one day err together, so a test on hourly losses raises false alarms.
"""

from dataclasses import dataclass
from itertools import combinations
from math import ceil

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import diebold_mariano_test


def daily_losses(forecasts: pd.DataFrame, loss: pd.Series, statistic: str = "mean") -> pd.DataFrame:
    """One loss for each day of origin (rows), and each model and, if given, seed (columns)."""
    day = forecasts["origin"].dt.tz_localize(None).dt.normalize().rename("day")
    runs = [name for name in ("model", "seed") if name in forecasts]
    table = forecasts[runs].assign(day=day, loss=loss)
    return table.pivot_table("loss", "day", runs, aggfunc=statistic)


def excess(losses: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """Daily losses less the reference's, in per cent of its mean, for the seeds that both have."""
    seeds = losses.columns.intersection(reference.columns)
    return 100 * (losses[seeds] - reference[seeds]) / reference[seeds].mean(axis=None)


def contrast(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """A daily table to :func:`estimate` the difference of two means that are over different days.

    Each day moves its own table's mean, and is weighted by how much.
    """
    days = len(first.index.union(second.index))
    ahead, behind = ((table - table.mean()) * days / len(table) for table in (first, second))
    return ahead.sub(behind, fill_value=0) + first.mean() - second.mean()


def diebold_mariano(
    first: pd.Series, second: pd.Series, horizon_days: int = 1
) -> tuple[float, float]:
    """The statistic and two-sided p-value for two series of daily losses.

    The statistic is negative if the first is better. It allows for autocorrelation, and has the
    small-sample correction of Harvey, Leybourne and Newbold.
    """
    difference = (first - second).dropna().to_numpy()
    if len(difference) < 2:
        raise ValueError("The test needs the losses of at least two days.")
    if not difference.any():
        return 0.0, 1.0
    zero = np.zeros_like(difference)
    test = diebold_mariano_test(
        zero,
        difference,
        zero,
        criterion=lambda _, loss: loss,
        harvey_adj=True,
        horizon=horizon_days,
    )
    return float(test.statistic), float(test.pvalue)


def holm_p_values(losses: pd.DataFrame, horizon_days: int = 1) -> pd.DataFrame:
    """The Diebold-Mariano test's p-value for each pair of columns, after Holm's correction."""
    pairs = list(combinations(losses, 2))
    raw = [diebold_mariano(losses[a], losses[b], horizon_days)[1] for a, b in pairs]
    table = pd.DataFrame(1.0, losses.columns, losses.columns)
    for (a, b), p_value in zip(
        pairs, multipletests(raw, method="holm")[1] if raw else (), strict=True
    ):
        table.loc[a, b] = table.loc[b, a] = p_value
    return table


@dataclass(frozen=True)
class Estimate:
    """A mean over days and seeds, with the uncertainty that both bring."""

    mean: float
    standard_error: float
    degrees_of_freedom: float
    seeds: int

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        reach = stats.t.ppf((1 + level) / 2, self.degrees_of_freedom) * self.standard_error
        return self.mean - reach, self.mean + reach


def estimate(daily: pd.DataFrame) -> Estimate:
    """The mean of a table with a row for each day and a column for each seed.

    The variance over days is Newey and West's, as in the Diebold-Mariano test, but never less
    than that of independent days. The variance over seeds is added to it.
    """
    daily = daily.dropna()
    days, seeds = daily.shape
    if days < 2:
        raise ValueError("An estimate needs at least two days.")
    by_day = daily.mean(axis="columns").to_numpy()
    fit = OLS(by_day, np.ones(days)).fit(
        cov_type="HAC", cov_kwds={"maxlags": ceil(days ** (1 / 3))}
    )
    over_days = max(fit.bse[0] ** 2, by_day.var(ddof=1) / days)
    over_seeds = daily.mean().var(ddof=1) / seeds if seeds > 1 else 0.0
    variance = over_days + over_seeds
    # Welch and Satterthwaite: a few seeds that disagree leave few degrees of freedom.
    spread = over_days**2 / (days - 1) + over_seeds**2 / max(seeds - 1, 1)
    freedom = variance**2 / spread if spread else days - 1
    return Estimate(float(by_day.mean()), float(np.sqrt(variance)), float(freedom), seeds)
