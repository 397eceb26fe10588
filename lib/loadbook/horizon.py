"""How far a forecast reaches, and where forecasts start."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from loadbook.errors import LoadbookError
from loadbook.series import DAY, HOUR, LoadSeries

UNITS = {"min": pd.Timedelta(minutes=1), "h": HOUR, "d": DAY}
MIDNIGHT = pd.Timedelta(0)


@dataclass(frozen=True)
class Horizon:
    """Elapsed time (``24h``, ``30min``) or local days of 23, 24 or 25 hours (``1d``).

    A day's first forecast is made ``at`` that time on the clock. If it is ``for_tomorrow``, the
    horizon counts from the next midnight: models forecast the hours between too, but unscored.
    With ``every_step``, a forecast starts at each step, and so forecasts overlap.
    """

    count: int = 1
    unit: str = "d"
    every_step: bool = False
    at: pd.Timedelta = MIDNIGHT
    for_tomorrow: bool = False

    @classmethod
    def parse(cls, text: str, every_step: bool = False, issue_time: str | None = None) -> Self:
        match = re.fullmatch(r"([1-9]\d{0,4}) ?(min|h|d)", text.strip().lower())
        if not match or int(match[1]) > 7 * DAY / UNITS[match[2]]:
            raise LoadbookError(
                f"Cannot use the horizon {text!r}: write it like 1d, 6h or 30min, up to 7d."
            )
        if issue_time is None:
            return cls(int(match[1]), match[2], every_step)
        if every_step or not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", issue_time):
            raise LoadbookError(f"Cannot issue at {issue_time!r}: give one time a day, like 10:00.")
        return cls(int(match[1]), match[2], at=pd.Timedelta(f"{issue_time}:00"), for_tomorrow=True)

    def __str__(self) -> str:
        when = f" {'issued' if self.for_tomorrow else 'from'} {pd.Timestamp(0) + self.at:%H:%M}"
        when *= bool(self.at or self.for_tomorrow)
        return f"{self.count}{self.unit}{when}" + " from every step" * self.every_step

    def steps(self, series: LoadSeries) -> int:
        """The most steps from an origin to the end of its forecast."""
        length = self.count * UNITS[self.unit]
        if length % series.step or (self.for_tomorrow and self.at % series.step):
            raise LoadbookError(
                f"{series.name}: the horizon {self} is not a whole number of steps."
            )
        zone = series.time.tz
        clock_may_change = zone is not None and zone.utcoffset(None) is None
        if (self.unit == "d" or self.for_tomorrow) and clock_may_change:
            length += HOUR
        return (length + (DAY - self.at) * int(self.for_tomorrow)) // series.step

    def origins(self, series: LoadSeries, start: int = 0) -> np.ndarray:
        """Positions from ``start`` on: one each day, then every horizon within the day."""
        positions = np.arange(max(start, 1), len(series))
        if self.every_step:
            return positions
        since_first = positions - series.position(series.dates[positions] + self.at)
        steps = self.steps(series)
        if steps < series.steps_per_day and not self.for_tomorrow:
            since_first %= steps
        origins = positions[since_first == 0]
        return origins[self.starts(series, origins) < len(series)]

    def starts(self, series: LoadSeries, origins: np.ndarray) -> np.ndarray:
        """The position of the first step that each forecast is wanted for."""
        return series.position(series.dates[origins] + DAY) if self.for_tomorrow else origins

    def ends(self, series: LoadSeries, origins: np.ndarray) -> np.ndarray:
        """The position after each forecast's last step. None reaches past the series."""
        if self.unit == "d":
            later = self.count * DAY + (DAY if self.for_tomorrow else self.at)
            return series.position(series.dates[origins] + later)
        length = self.count * UNITS[self.unit] // series.step
        return np.minimum(self.starts(series, origins) + length, len(series))
