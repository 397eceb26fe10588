"""Faults of the meter. Each value is judged by earlier ones alone, so cleaning cannot look ahead.

The first week, in which no forecast starts, is judged by itself.
"""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

KINDS = np.array(["", "spike", "stuck meter"])
LONGEST_SPIKE_HOURS = 3


def find_faults(load: np.ndarray, per_day: int) -> np.ndarray:
    """For each value, a place in ``KINDS``: 0 if it is sound or missing."""
    values = pd.Series(load).ffill().to_numpy()
    before, per_hour = np.r_[values[0], values[:-1]], per_day // 24
    jump, flat_since = np.abs(values - before), _run_starts(values)
    flat_steps = np.cumsum(np.isfinite(load))
    flat_steps = flat_steps - flat_steps[flat_since]
    low, high, usual_jump, usual_flat = _usual(load, jump, flat_steps, per_day)

    def last_week_too(starts: np.ndarray) -> np.ndarray:
        """Whether a run began as it did a week before, give or take a change of the clock."""
        places = np.arange(len(values)) - 7 * per_day
        earlier = [values[(places + shift).clip(0)] for shift in (-per_hour, 0, per_hour)]
        return ((np.abs(earlier - values) <= usual_jump).any(axis=0) & (places > 0))[starts]

    # A spike leaps out of the recent range. If it stays and goes on moving, it is a new level.
    margin = (high - low) / 2
    zero = (values == 0) & (low > 0.05 * high)
    side = np.sign(values - high).clip(0) * (values > high + margin)
    side -= (values < low - np.where(low > 0.05 * high, np.minimum(margin, low / 3), margin)) | zero
    since = _run_starts(side)
    falling = np.roll(before - values, 1) > jump / 4  # a real zero is approached
    sudden = (jump > 3 * usual_jump) | (zero & ~falling)
    leapt = (side != 0) & sudden[since] & ~last_week_too(since)
    dead = np.abs(values) < 0.15 * low
    spike = leapt & (
        dead | (flat_steps > 0) | (np.arange(len(values)) - since < LONGEST_SPIKE_HOURS * per_hour)
    )

    # With no leap, only time tells a stuck meter from a steady load.
    stuck = flat_steps >= np.maximum(
        np.where((values == 0) & ~falling[flat_since], 6, 24) * per_hour, 2 * usual_flat + 1
    )
    week_ago = (np.arange(len(values)) - 7 * per_day).clip(0)
    stuck &= (values[week_ago] != values) | (week_ago >= flat_since)
    stuck &= np.arange(len(values)) >= 7 * per_day
    kind = np.where(stuck | (spike & (zero | (flat_steps > 0))), 2, spike)
    return np.where(np.isfinite(load), kind, 0)


def _run_starts(values: np.ndarray) -> np.ndarray:
    """Where each value's run of equal values began."""
    places = np.arange(len(values))
    return np.maximum.accumulate(np.where(values != np.roll(values, 1), places, 0))


def _usual(load: np.ndarray, jump: np.ndarray, flat: np.ndarray, per_day: int) -> np.ndarray:
    """From the 14 days before each step: a day's low, high, largest jump and longest flat."""
    days = np.arange(0, len(load), per_day)
    daily = np.array([np.fmax.reduceat(values, days) for values in (-load, load, jump, flat)])
    daily[3] = daily[3].clip(max=per_day)
    # A dead meter is no guide.
    moving = daily[1] > -daily[0]
    guides = np.flatnonzero(np.where(days < 7 * per_day, np.isfinite(daily[1]), moving))
    seen = guides.searchsorted(np.maximum(np.arange(len(days)), 7))
    padded = np.pad(daily[:, guides], ((0, 0), (14, 0)), constant_values=np.nan)
    ranked = np.sort(sliding_window_view(padded, 14, axis=1)[:, seen])  # NaN comes last
    ranks = np.ceil(np.outer([0.8, 0.8, 0.5, 0.5], seen.clip(1, 14) - 1)).astype(int)
    usual = np.take_along_axis(ranked, ranks[..., None], axis=2)[..., 0] * [[-1], [1], [1], [1]]
    return usual.repeat(per_day, axis=1)[:, : len(load)]
