"""The reader's handling of time: how operators stamp their rows, and local clocks."""

from datetime import tzinfo

import numpy as np
import pandas as pd


def interval_starts(intervals: pd.Series, date_format: str) -> pd.DatetimeIndex:
    """The start of each text such as ``01.01.2015 00:00 - 01.01.2015 01:00``."""
    return pd.DatetimeIndex(pd.to_datetime(intervals.str.partition(" - ")[0], format=date_format))


def hour_starts(dates: pd.Series, hour_ending: pd.Series) -> pd.DatetimeIndex:
    """The start of each hour that is numbered from 1 to 24 within its date."""
    return pd.DatetimeIndex(pd.to_datetime(dates) + pd.to_timedelta(hour_ending - 1, unit="h"))


def localise(
    clock: pd.DatetimeIndex, zone: str | tzinfo, marked: np.ndarray | None = None
) -> pd.DatetimeIndex:
    """The instants of these local times. The hour that spring skips becomes NaT."""
    # Of the hour that autumn repeats, the earlier row is summer time, unless the later is marked.
    newest_first = (clock[1:] < clock[:-1]).sum() > 0.75 * len(clock)
    summer = ~clock.duplicated(keep="last" if newest_first else "first")
    if marked is not None and marked.any():
        summer = np.where(clock.isin(clock[marked]), ~marked, summer)
    return clock.tz_localize(zone, ambiguous=summer, nonexistent="NaT")


def happens_twice(clock: pd.DatetimeIndex, zone: str) -> np.ndarray:
    """Which of these local times lie in the hour that autumn repeats."""
    return clock.tz_localize(zone, ambiguous="NaT", nonexistent="shift_forward").isna()


def by_local_date(daily: pd.Series, time: pd.DatetimeIndex) -> np.ndarray:
    """Each day's value, for every step of that day."""
    return daily.reindex(time.tz_localize(None).normalize()).to_numpy()
