"""Load series, by a data set's name or from files."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from loadbook.data import bundled, downloaded
from loadbook.data.reader import read_files, read_holidays
from loadbook.data.reader.options import Options
from loadbook.data.reader.reading import Reading, with_country
from loadbook.errors import LoadbookError
from loadbook.series import LoadSeries

NAMES = [*bundled.NAMES, *downloaded.SETS]

Source: TypeAlias = str | Path | pd.DataFrame


def read(*sources: Source, **options: Any) -> dict[str, Reading | LoadbookError]:
    """Every series in these files, frames and data sets, by name: its reading, or its error.

    The options are those of the commands, such as ``country="US"`` or ``load_column="ND"``.
    """
    settings = Options(**options)
    names = [source for source in sources if isinstance(source, str) and source in NAMES]
    files = [_found(one) for one in sources if not (isinstance(one, str) and one in names)]
    if names and not files:
        _check_own_clock(names[0], settings)
    readings = read_files(files, settings)
    for name in names:
        if name in readings:
            raise LoadbookError(f"Two sources have the same name, {name!r}: rename one.")
        readings[name] = Reading.of_series(_data_set(name, settings), [])
    return readings


def load(
    source: Source | Sequence[Source], *, station: int | None = None, **options: Any
) -> LoadSeries:
    """One series: a data set such as ``gefcom-3``, a file, a frame, or files that continue it.

    ``station`` picks one of a bundled set's weather stations, in place of their mean.
    The other options are those of :func:`read`.
    """
    if isinstance(source, str) and source in (NAMES if station is None else bundled.NAMES):
        settings = Options(**options)
        _check_own_clock(source, settings)
        return _data_set(source, settings, station)
    if station is not None:
        raise LoadbookError("Only the bundled data sets have stations to choose from.")
    readings = read(
        *([source] if isinstance(source, str | Path | pd.DataFrame) else source), **options
    )
    found = []
    for reading in readings.values():
        if isinstance(reading, LoadbookError):
            raise reading
        found.append(reading.series)
    if len(found) != 1:
        raise LoadbookError(
            f"There are {len(found)} series, not one: loadbook.read gives them all."
        )
    return found[0]


def _found(source: Source) -> Path | pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if not Path(source).is_file():
        known = ", ".join([bundled.SUMMARY, *downloaded.SETS])
        raise LoadbookError(f"{str(source)!r} is neither a file nor a data set ({known}).")
    return Path(source)


def _check_own_clock(name: str, options: Options) -> None:
    for option, value in asdict(options).items():
        if value and option not in ("country", "holidays", "dates", "encoding"):
            flag = option.replace("_", "-")
            raise LoadbookError(f"{name} has its own clock and columns, so it takes no --{flag}.")


def _data_set(name: str, options: Options, station: int | None = None) -> LoadSeries:
    holidays: Iterable[date]
    if name in bundled.NAMES:
        frame, holidays = bundled.read(name, station), bundled.holidays(name)
    else:
        frame, holidays = downloaded.SETS[name]()
    if options.country or options.holidays:
        holidays = with_country(read_holidays(options), options.country, frame.index)
    return LoadSeries.from_frame(frame, name, holidays)
