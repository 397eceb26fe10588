"""The reader for users' files: CSV, Excel and Parquet, as operators export them.

cells → timing and columns → layouts → joining → grid → weather and faults → a reading.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from loadbook.data.reader.cells import read_cells
from loadbook.data.reader.joining import joined
from loadbook.data.reader.layouts import Piece, pieces
from loadbook.data.reader.numbers import refuse_first
from loadbook.data.reader.options import Options
from loadbook.data.reader.reading import Reading
from loadbook.data.reader.timing import timing
from loadbook.errors import LoadbookError


def read_files(
    sources: Sequence[Path | pd.DataFrame], options: Options
) -> dict[str, Reading | LoadbookError]:
    """Each series by name: its reading, or why it has none."""
    stations, holidays = read_stations(options), read_holidays(options)
    own = replace(options, temperature_column=None) if stations else options
    found: list[tuple[str, Piece]] = []
    failures: dict[str, Reading | LoadbookError] = {}
    for source in sources:
        stem, label = (
            ("load", "the frame")
            if isinstance(source, pd.DataFrame)
            else (source.stem, source.name)
        )
        try:
            for piece in pieces(read_cells(source, options), own):
                if not isinstance(piece, Piece):
                    name, error = piece
                    failures[name or stem] = LoadbookError(
                        f"{label}: {f'{name}: ' * bool(name)}{error}"
                    )
                elif piece.rows["load"].isna().all():
                    failures[piece.name or stem] = LoadbookError(
                        f"{piece.name or label}: there is no load."
                    )
                else:
                    found.append((stem, piece))
        except LoadbookError as error:
            failures[stem] = LoadbookError(f"{label}: {error}")

    readings: dict[str, Reading | LoadbookError] = {}
    for name, piece in joined(found).items():
        try:
            readings[name] = Reading.of_piece(name, piece, stations, holidays, options)
        except LoadbookError as error:
            readings[name] = error.about(name)
    return readings | failures


def read_stations(options: Options) -> list[Piece]:
    if options.weather is None:
        return []
    own = replace(options, series_column=None, sheet=None)
    with _from(options.weather) as path:
        stations = list(pieces(read_cells(path, own), own, weather=True))
        for station in stations:
            if not isinstance(station, Piece):
                raise station[1]
    return [station for station in stations if isinstance(station, Piece)]


def read_holidays(options: Options) -> list[date]:
    if options.holidays is None:
        return []
    with _from(options.holidays) as path:
        table = read_cells(path, replace(options, sheet=None))
        when = timing(table, options)
        refuse_first(when.rows["clock"].isna(), table[when.columns[0]], "is not a date")
        return list(when.rows["clock"].dt.date)


@contextmanager
def _from(path: Path | str) -> Iterator[Path]:
    try:
        yield Path(path)
    except LoadbookError as error:
        raise LoadbookError(f"{Path(path).name}: {error}") from None
