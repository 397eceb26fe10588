"""Load, temperature and calendar on a regular grid of interval starts."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from loadbook.errors import LoadbookError

HOUR = pd.Timedelta(hours=1)
DAY = pd.Timedelta(days=1)
LONGEST_FILL_DAYS = 7


@dataclass(frozen=True, eq=False)
class LoadSeries:
    """One series. Make it with :meth:`from_frame` or ``loadbook.load``.

    ``frame`` has a row for every step, and the columns ``load`` (NaN where missing),
    ``holiday`` and, if they are known, ``temperature`` and ``forecast_temperature``.
    """

    name: str
    frame: pd.DataFrame
    step: pd.Timedelta
    holidays: pd.DatetimeIndex
    last_masked: pd.Timestamp | None = None

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, name: str = "load", holidays: Iterable[Any] = ()
    ) -> Self:
        """Put a frame, indexed by time, on its grid. ``holidays`` are local dates."""
        if not isinstance(frame.index, pd.DatetimeIndex) or frame.index.hasnans:
            raise LoadbookError(f"{name}: the frame needs a time for every row, as its index.")
        if "load" not in frame:
            raise LoadbookError(f"{name}: there is no 'load' column.")
        frame = (
            frame.filter(["load", "temperature", "forecast_temperature"]).astype(float).sort_index()
        )
        frame = frame.where(np.isfinite(frame)).dropna(axis="columns", how="all")
        if "load" not in frame or frame["load"].count() < 2:
            raise LoadbookError(f"{name}: there are fewer than two load values.")
        step = _step(frame.index, name)
        grid = pd.date_range(frame["load"].first_valid_index(), frame.index[-1], freq=step)
        frame = frame.reindex(grid.rename("time"))
        dates = pd.to_datetime(list(holidays))
        frame["holiday"] = grid.tz_localize(None).normalize().isin(dates)
        return cls(name, frame, step, dates)

    def __len__(self) -> int:
        return len(self.frame)

    def __getitem__(self, span: slice) -> Self:
        """Slice as pandas does: by position, or by dates with both ends included."""
        return replace(self, frame=self.frame[span])

    @property
    def time(self) -> pd.DatetimeIndex:
        return self.frame.index

    @property
    def load(self) -> np.ndarray:
        return self.frame["load"].to_numpy()

    @property
    def steps_per_day(self) -> int:
        return DAY // self.step

    @property
    def observed_steps(self) -> int:
        """How many steps there are up to the last load."""
        return int(np.flatnonzero(np.isfinite(self.load)).max(initial=-1)) + 1

    @property
    def recorded_steps(self) -> int:
        """The same, counting a load that was masked: a late fault must not move the test period."""
        masked = self.time.searchsorted(self.last_masked, "right") if self.last_masked else 0
        return max(self.observed_steps, masked)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        """The local date of each step."""
        return self.time.tz_localize(None).normalize()

    def position(self, clock: pd.DatetimeIndex) -> np.ndarray:
        """Where the local clock first shows each of these times, or has passed it."""
        return self._latest_clock.searchsorted(clock)

    @cached_property
    def _latest_clock(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(np.maximum.accumulate(self.time.tz_localize(None).to_numpy()))

    @cached_property
    def filled_load(self) -> np.ndarray:
        """The load as an input to models: its gaps are filled from earlier values only."""
        return self._filled("load").to_numpy()

    @cached_property
    def inputs(self) -> dict[str, np.ndarray]:
        """What is known of a step before its load is: the local calendar and the temperature."""
        clock = self.time.tz_localize(None)
        inputs = {
            "trend": (self.time - pd.Timestamp("2000-01-01", tz=self.time.tz)) / DAY,
            "month": clock.month,
            "day": clock.day,
            "hour": clock.hour + clock.minute / 60,
            "weekday": clock.day_of_week,
            "weekend": clock.day_of_week >= 5,
            "holiday": self.frame["holiday"],
            "eve": (self.dates + DAY).isin(self.holidays),
        }
        if "temperature" in self.frame:
            # Older weather says little about today's, so a long gap stays NaN.
            recent = self.frame["temperature"].ffill(limit=LONGEST_FILL_DAYS * self.steps_per_day)
            inputs["temperature"] = self._filled("temperature").where(recent.notna())
        return {name: np.asarray(values, dtype=float) for name, values in inputs.items()}

    @cached_property
    def foreseen(self) -> dict[str, np.ndarray]:
        """The inputs as seen from an origin: a forecast temperature replaces the observed one."""
        if not {"temperature", "forecast_temperature"} <= set(self.frame):
            return self.inputs
        forecast = self.frame["forecast_temperature"].to_numpy()
        temperature = np.where(np.isnan(forecast), self.inputs["temperature"], forecast)
        return self.inputs | {"temperature": temperature}

    @cached_property
    def complete(self) -> np.ndarray:
        """Which steps have an observed load and every input."""
        return np.isfinite(self.load + sum(self.inputs.values()))

    @cached_property
    def digest(self) -> str:
        """A hash of the times and values, the same on every machine."""
        layout = f"{self.time[0].isoformat()} {self.time.tz} {self.step} {list(self.frame)}"
        values = self.frame.to_numpy(dtype="<f8")
        return hashlib.sha256(layout.encode() + values.tobytes()).hexdigest()

    def _filled(self, column: str) -> pd.Series:
        # Interpolation would read the value after the gap, which may lie past the origin.
        time_of_day = np.arange(len(self)) % self.steps_per_day
        return self.frame[column].groupby(time_of_day).ffill().ffill()


def _step(time: pd.DatetimeIndex, name: str) -> pd.Timedelta:
    """The commonest distance between the sorted times, once they are seen to fit its grid."""
    if time.has_duplicates:
        raise LoadbookError(
            f"{name}: {time[time.duplicated()][0]} occurs twice. Remove the repeat or, "
            "if the clock changes there, give the time zone."
        )
    gaps = pd.Series(np.diff(time.to_numpy("datetime64[us]")))
    step = gaps.mode()[0]
    if step < pd.Timedelta(minutes=1) or HOUR % step or step % pd.Timedelta(minutes=1):
        minutes = step.total_seconds() / 60
        raise LoadbookError(
            f"{name}: rows are {minutes:g} minutes apart; the step must be whole minutes "
            "that divide an hour."
        )
    stray = time[1:][gaps % step != pd.Timedelta(0)]
    if len(stray):
        raise LoadbookError(
            f"{name}: {stray[0]} does not fit the step of {step.seconds // 60} min."
        )
    if gaps.max() / step > 2 * len(time):
        widest = gaps.argmax()
        raise LoadbookError(
            f"{name}: no rows lie between {time[widest]} and {time[widest + 1]}, "
            "a gap far longer than the data. Check those two times."
        )
    return step
