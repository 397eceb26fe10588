"""Adaptive conformal intervals, from nothing but a model's own earlier errors."""

import numpy as np
import pandas as pd

from loadbook.forecaster import QUANTILES

LEVELS = {0.5: ("q25", "q75"), 0.8: ("q10", "q90"), 0.9: ("q05", "q95")}
STEP_MEMORY, DAY_MEMORY = 0.97, 0.6  # the share of an error's weight that is left a day later
RATE = 0.01  # how far a miss moves its step's level
POOL = 5000  # about as many scores are ranked each day


def conformal(forecasts: pd.DataFrame, held_out: pd.DataFrame) -> pd.DataFrame:
    """One model's forecasts for one series, with the columns q05 to q95.

    ``held_out`` has forecasts that end before the first origin. Each day, a step's half-width is
    the error that is expected of it, times a quantile of the last year's scores: errors divided by
    what was expected of them. The level of that quantile rises after each miss at that step, and
    falls after each hit (Gibbs and Candès's rule). With no earlier error, the columns are NaN.
    """
    rows = pd.concat([held_out, forecasts], ignore_index=True)
    clock = rows["origin"].dt.tz_localize(None)
    day = pd.factorize(clock.dt.normalize())[0]
    steps = rows.groupby([clock - clock.dt.normalize(), "step"]).ngroup().to_numpy()
    starts = np.searchsorted(day, np.arange(day[-1] + 2))
    # An error is known from the first day whose first origin comes after it.
    known_from = pd.Index(rows["origin"].iloc[starts[:-1]]).searchsorted(rows["time"], "right")
    size = _size(rows["forecast"].to_numpy(), held_out["actual"].dropna().to_numpy())
    errors = (rows["actual"] - rows["forecast"]).abs().to_numpy() / size
    revealed = rows.index[np.isfinite(errors)].groupby(known_from[np.isfinite(errors)])

    levels = np.tile(list(LEVELS), (steps.max() + 1, 1))
    expectation = _Expectation(len(levels))
    expectation.start(steps[: len(held_out)], errors[: len(held_out)])
    expected, reach = np.empty(len(rows)), np.full((len(rows), len(LEVELS)), np.nan)
    scores: list[np.ndarray] = []
    for today in range(day[-1] + 1):
        if today in revealed:
            new = revealed[today].to_numpy()
            expectation.update(steps[new], errors[new])
            scores.append(errors[new] / expected[new])
            judged = new[np.isfinite(reach[new, 0])]
            covered = errors[judged, None] <= reach[judged]
            np.add.at(levels, steps[judged], RATE * (list(LEVELS) - covered.astype(float)))
            levels = levels.clip(0, 1)
        ahead = slice(starts[today], starts[today + 1])
        expected[ahead] = expectation.of(steps[ahead])
        if ahead.stop > len(held_out) and (pool := _ranked(scores[-364:])).size:
            ranks = np.ceil(levels[steps[ahead]] * (len(pool) + 1)).astype(int).clip(1, len(pool))
            reach[ahead] = expected[ahead, None] * np.sort(pool[ranks - 1])

    columns: dict[str, pd.Series] = {}
    for (low, high), half in zip(LEVELS.values(), reach.T * size, strict=True):
        columns |= {low: rows["forecast"] - half, high: rows["forecast"] + half}
    return forecasts.assign(
        **{name: columns[name].to_numpy()[len(held_out) :] for name in QUANTILES}
    )


class _Expectation:
    """The error to expect: the recent mean at its step, times how hard the last days were."""

    def __init__(self, steps: int) -> None:
        self.sums, self.counts, self.hardness = np.zeros(steps), np.zeros(steps), 1.0

    def start(self, steps: np.ndarray, errors: np.ndarray) -> None:
        known = np.isfinite(errors)
        self._add(steps[known], errors[known])

    def update(self, steps: np.ndarray, errors: np.ndarray) -> None:
        surprise = min(np.mean(errors / self._usual()[steps]), 4)
        self.hardness += (1 - DAY_MEMORY) * (surprise - self.hardness)
        self.sums, self.counts = STEP_MEMORY * self.sums, STEP_MEMORY * self.counts
        self._add(steps, errors)

    def of(self, steps: np.ndarray) -> np.ndarray:
        return self._usual()[steps] * (1 + self.hardness) / 2

    def _add(self, steps: np.ndarray, errors: np.ndarray) -> None:
        self.sums += np.bincount(steps, errors, len(self.sums))
        self.counts += np.bincount(steps, minlength=len(self.sums))

    def _usual(self) -> np.ndarray:
        # Five days of the mean over all steps steady a step that has few errors.
        overall = self.sums.sum() / self.counts.sum() if self.sums.any() else 1e-9
        return (self.sums + 5 * overall) / (self.counts + 5)


def _size(forecast: np.ndarray, earlier_load: np.ndarray) -> np.ndarray:
    """Errors grow with the load, but do not vanish where a net load passes zero."""
    return np.hypot(forecast, 0.5 * np.abs(earlier_load).mean() if earlier_load.any() else 1)


def _ranked(scores: list[np.ndarray]) -> np.ndarray:
    pool = np.concatenate([[], *scores])
    return np.sort(pool[:: len(pool) // POOL | 1])
