"""When each row is, from one stamp or from a date and a time, an hour or a period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from loadbook.data.reader import stamps
from loadbook.data.reader.cells import TEXT
from loadbook.data.reader.columns import listed, says, words
from loadbook.data.reader.options import Options
from loadbook.errors import LoadbookError

MINUTE = np.timedelta64(60, "s")
TIME = r"time|timestamp|date|datetime|ds|epoch|hour ending"
HOUR = r"hour|hr|he|heure|hora|ora|stunde|^h$|^time$"
PERIOD = r"\w*period|sp|interval|slot|hh|quarter"
END = r"\w*ending|end|he|to|until|bis"


@dataclass(frozen=True)
class Timing:
    """``rows`` has ``clock`` (NaT if unreadable), ``offset`` in minutes (or NaN) and ``repeat``.

    If the steps of a day are numbered, ``clock`` is the date, and ``number`` counts from 0.
    """

    rows: pd.DataFrame
    columns: list[str]
    stamps: str | None  # "start" or "end", if the file says


def timing(table: pd.DataFrame, options: Options) -> Timing:
    dated = [
        n for n in table if _holds_dates(table[n]) and not says(n, r"(creat|updat|publi|issu)\w*")
    ]
    if not dated:
        return _with_time_of_day(table, *_from_parts(table))
    full = [name for name in dated if _has_times(table[name])]
    first, *others = sorted(
        full or dated, key=lambda n: (says(n, END), says(n, "utc|gmt"), words(n) != "time")
    )
    cells = table[first].ffill() if not full else table[first]  # a date may head its day's rows
    found = _from_stamps(cells, options)
    if not full:
        return _with_time_of_day(table, found.rows["clock"], [first, *others])
    for other in others:  # a UTC column beside the local one gives the offsets
        if says(other, "utc|gmt") and says(other, END) == says(first, END):
            ahead = found.rows["clock"] - _from_stamps(table[other], options).rows["clock"]
            found.rows["offset"] = ahead / MINUTE
    beside = [n for n in table if n in dated or says(n, f"^({HOUR}|{PERIOD})( number)?$")]
    return Timing(found.rows, [first, *(n for n in beside if n != first)], found.stamps)


def _sample(cells: pd.Series) -> pd.Series:
    cells = cells.dropna()
    return cells.iloc[np.random.default_rng(0).integers(len(cells) or 1, size=min(len(cells), 99))]


def _counted_time(cells: pd.Series) -> pd.Series | None:
    """The times of a column that counts days as Excel does, or seconds as Unix does."""
    if cells.dtype.kind == "M" or not says(str(cells.name), f"^({TIME})( utc| ms| s)?$"):
        return None
    middle = pd.to_numeric(_sample(cells), errors="coerce").astype(float).median()
    counts = {"D": (2e4, 8e4), "s": (3e8, 2e9), "ms": (3e11, 2e12)}
    for unit, (low, high) in counts.items():
        if low < middle < high and not stamps.DATE.match(f"{middle:.0f}"):
            values = pd.to_numeric(cells, errors="coerce").astype(float)
            origin: Any = "1899-12-30" if unit == "D" else "unix"
            values = values.where(values.between(low, high))
            return pd.to_datetime(values, unit=unit, origin=origin, utc=unit != "D").dt.round("min")
    return None


def _holds_dates(cells: pd.Series) -> bool:
    sample = _sample(cells).astype(str)
    dated = 2 * sum(bool(stamps.DATE.match(cell)) for cell in sample) > len(sample)
    return dated or _counted_time(cells) is not None


def _has_times(cells: pd.Series) -> bool:
    counted = _counted_time(cells)
    if counted is not None:
        cells = counted
    sample = pd.concat([_sample(cells), cells.dropna().head(9)]).astype(str)
    return (
        sample.str.extract(r"(\d\d?:\d\d|(?<=^\d{8})T?\d+$|(?<=\d\d[ T])\d\d?(?:[.h]\d\d)?$)")[0]
        .fillna("00:00")
        .nunique()
        > 1
    )


def _from_stamps(cells: pd.Series, options: Options) -> Timing:
    name, counted = str(cells.name), _counted_time(cells)
    cells = cells if counted is None else counted
    rows, kind = pd.DataFrame({"repeat": False}, cells.index), "end" if says(name, END) else None
    if cells.dtype.kind == "M":
        clock = cells.dt.tz_localize(None)
        ahead = (clock - cells.dt.tz_convert(None)) / MINUTE if cells.dt.tz else np.nan
        rows = rows.assign(clock=clock.dt.round("min").dt.as_unit("s"), offset=ahead)
    else:
        text, times = stamps.split(cells.astype(TEXT))
        clock = stamps.dates(text, options.dates) + times.minutes * MINUTE
        rows = rows.assign(clock=clock, offset=times.offset, repeat=times.repeat)
        kind = _kind(times) or kind
    if says(name, "utc|gmt") and not says(name, r"(utc|gmt) \d+|bst"):
        rows["offset"] = rows["offset"].fillna(0)
    return Timing(rows, [name], kind)


def _kind(times: stamps.Times) -> str | None:
    if times.spans:
        return "start"
    return "end" if (times.minutes == 1440).any() and not (times.minutes == 0).any() else None


def _from_parts(table: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    parts = {words(name): name for name in table if words(name) in ("year", "month", "day")}
    if len(parts) < 3:
        raise LoadbookError(f"there is no column of dates among {listed(list(table))}.")
    fields = {
        part: pd.to_numeric(table[name], errors="coerce").astype(float)
        for part, name in parts.items()
    }
    return pd.to_datetime(pd.DataFrame(fields), errors="coerce").dt.as_unit("s"), list(
        parts.values()
    )


def _with_time_of_day(table: pd.DataFrame, dates: pd.Series, used: list[str]) -> Timing:
    rows = pd.DataFrame({"clock": dates, "offset": np.nan, "repeat": False})
    rest = {name: _sample(table[name]).astype(str) for name in table if name not in used}
    clocks = [name for name, cells in rest.items() if cells.str.match(r"\d\d?:\d\d").mean() > 0.5]
    if clocks:
        name = min(clocks, key=lambda name: says(name, END))
        _, times = stamps.split(table[name].astype(TEXT).fillna("?"))
        rows = rows.assign(
            clock=dates + times.minutes * MINUTE, offset=times.offset, repeat=times.repeat
        )
        return Timing(rows, used + clocks, _kind(times) or ("end" if says(name, END) else None))

    counts = [
        name
        for name, cells in rest.items()
        if cells.str.fullmatch(r"\D{0,5}\d{1,4}(\.0)?\D?").mean() > 0.5
    ]
    hours, periods, minutes = (
        [n for n in counts if says(n, word)] for word in (HOUR, PERIOD, "minute|min")
    )
    minutes = [name for name in minutes if len(words(name).split()) == 1]
    if not hours and not periods:
        return Timing(rows, used, None)
    first, *finer = dict.fromkeys([*hours[:1], *(minutes or periods)[:1]])
    number = _count(table[first])
    if number.max() >= 2300:  # 0030 to 2400
        clock = dates + (number // 100 * 60 + number % 100).to_numpy() * MINUTE
        return Timing(
            rows.assign(clock=clock), [*used, first], "end" if number.max() == 2400 else None
        )
    number -= number.min() > 0
    if finer and (part := _count(table[finer[0]])).nunique() <= 60:
        number = number * part.nunique() + part.rank(method="dense") - 1
    return Timing(
        rows.assign(clock=dates.where(number.notna()), number=number),
        [*used, first, *finer],
        "start",
    )


def _count(cells: pd.Series) -> pd.Series:
    codes, texts = cells.factorize(use_na_sentinel=False)
    values = (
        pd.Series(texts).astype(str).str.extract(r"^\D{0,5}(\d{1,4})(?:\.0)?\D?$")[0].astype(float)
    )
    return pd.Series(values.to_numpy()[codes], cells.index)
