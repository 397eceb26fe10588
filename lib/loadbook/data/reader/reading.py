"""A series, with an account of how it was read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from loadbook.data.calendars import public_holidays
from loadbook.data.reader.faults import KINDS, find_faults
from loadbook.data.reader.grid import on_grid
from loadbook.data.reader.layouts import Piece
from loadbook.data.reader.options import Options
from loadbook.data.reader.weather import temperature_at
from loadbook.errors import LoadbookError
from loadbook.series import DAY, HOUR, LoadSeries

MAX_YEARS, MAX_STEPS = 150, 20_000_000


@dataclass(frozen=True)
class Reading:
    """``notes`` say what was understood and changed. ``faults`` has a row for each run of them."""

    series: LoadSeries
    notes: list[str]
    faults: pd.DataFrame
    start: pd.Timestamp  # of the file, which may have blank rows before the series' first load

    def clean(self) -> pd.DataFrame:
        """The time, load and any temperature of every step. A masked load is NaN."""
        time = pd.date_range(self.start, self.series.time[-1], freq=self.series.step, name="time")
        return self.series.frame.drop(columns="holiday").reindex(time).reset_index()

    @classmethod
    def of_series(cls, series: LoadSeries, notes: list[str], kinds: np.ndarray | int = 0) -> Self:
        """Mask the faults of these ``KINDS``, and count them with the gaps."""
        load = np.where(kinds, np.nan, series.load)
        codes = np.where(np.isnan(series.load), len(KINDS), kinds)
        blank_end = series.observed_steps
        codes[blank_end:] = 0
        starts = np.flatnonzero(np.diff(codes, prepend=-1))
        sizes, bad = np.diff(starts, append=len(codes)), codes[starts] > 0
        runs = {"kind": np.append(KINDS, "gap")[codes[starts]], "start": series.time[starts]}
        faults = pd.DataFrame(runs | {"steps": sizes, "value": series.load[starts]})[bad]

        last = series.time[np.flatnonzero(kinds)[-1]] if np.any(kinds) else None
        series = replace(series, frame=series.frame.assign(load=load), last_masked=last)
        span, *rest = _summary(series, faults, blank_end)
        return cls(series, [span, *notes, *rest], faults.reset_index(drop=True), series.time[0])

    @classmethod
    def of_piece(
        cls, name: str, piece: Piece, stations: list[Piece], holidays: list[date], options: Options
    ) -> Self:
        notes = list(piece.notes)
        _check_span(piece.rows)
        frame = on_grid(piece, options, notes)
        holidays = with_country(holidays, options.country, frame.index)
        series = LoadSeries.from_frame(frame, name, holidays)
        # Some files have rows every 15 minutes, and a load on every other one.
        stride = int(np.gcd.reduce(np.flatnonzero(np.isfinite(series.load))))
        if stride > 1 and len(series) > 100 and not HOUR % (stride * series.step):
            series = LoadSeries.from_frame(series.frame[::stride], name, holidays)
            frame = series.frame
            notes.append(f"Only one row in {stride} has a load, so the others are dropped.")
        if stations:
            series = _with_weather(
                series, [one for one in stations if one.name == name] or stations
            )
            notes += [f"Weather file: {note}" for note in stations[0].notes]
        faults = 0 if options.keep_faults else find_faults(series.load, series.steps_per_day)
        return replace(cls.of_series(series, notes, faults), start=frame.index[0])


def with_country(
    holidays: Iterable[date], country: str | None, time: pd.DatetimeIndex
) -> list[date]:
    return [
        *holidays,
        *(public_holidays(country, [time[0].year, time[-1].year]) if country else []),
    ]


def _summary(series: LoadSeries, faults: pd.DataFrame, length: int) -> Iterator[str]:
    clock = f"in {series.time.tz}" if series.time.tz else "with no time zone"
    first, last = (series.time[at].isoformat() for at in (0, length - 1))
    yield f"{length:,} steps of {series.step.seconds // 60} min, from {first} to {last}, {clock}."
    for kind, found in faults.groupby("kind"):
        what = "Steps missing" if kind == "gap" else f"Steps masked as a {kind}"
        yield f"{what}: {found['steps'].sum():,}, the first at {found['start'].min().isoformat()}."
    if ahead := len(series) - length:
        yield f"Further steps that have no load yet: {ahead:,}."
    if low := (series.load <= 0).sum():
        yield f"Loads of zero or less, which are kept as real: {low:,}. MAPE is not defined."
    if "temperature" not in series.frame:
        yield "There is no temperature."
    elif lacking := series.frame["temperature"].isna().sum():
        yield f"Steps with no temperature: {lacking:,}."
    days = series.dates[series.frame["holiday"]].nunique()
    yield f"Holidays: {days:,}." if len(series.holidays) else "For holidays, give --country."


def _check_span(rows: pd.DataFrame) -> None:
    """Refuse a stray stamp before a grid is laid up to it."""
    dates = rows["clock"].to_numpy().astype("datetime64[D]")
    days, counts = np.unique(dates, return_counts=True)
    gaps = np.diff(days).astype(int)
    for end in sorted((0, -1), key=lambda end: counts[end]):
        if gaps.size and gaps[end] > 180:
            raise LoadbookError(
                f"line {rows.index[dates == days[end]][0]}: {days[end]} is {gaps[end]:,} days "
                "from any other date. Correct it, or remove it."
            )
    if gaps.sum() > 365.25 * MAX_YEARS or len(rows) > MAX_STEPS:
        raise LoadbookError(
            f"it has {len(rows):,} rows from {days[0]} to {days[-1]}; "
            f"the limits are {MAX_STEPS:,} rows and {MAX_YEARS} years."
        )


def _with_weather(series: LoadSeries, stations: list[Piece]) -> LoadSeries:
    """The grid grows by as much of the next 9 days as has weather."""
    time = pd.date_range(series.time[0], series.time[-1] + 9 * DAY, freq=series.step)
    temperature = pd.Series(temperature_at(time, stations), time)
    if temperature.isna().all():
        raise LoadbookError("the weather file has no temperature for any time of the load.")
    frame = series.frame.reindex(time[time <= max(temperature.last_valid_index(), series.time[-1])])
    frame["temperature"] = temperature.fillna(frame.get("temperature", np.nan))
    return LoadSeries.from_frame(frame, series.name, series.holidays)
