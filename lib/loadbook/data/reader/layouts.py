"""From a table in any layout to pieces: each holds one series' rows from one file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from loadbook.data.reader import columns
from loadbook.data.reader.columns import FORECAST, listed, says
from loadbook.data.reader.numbers import (
    decimal_mark,
    holds_numbers,
    numbers,
    plausible,
    refuse_first,
)
from loadbook.data.reader.options import Options
from loadbook.data.reader.timing import MINUTE, Timing, timing
from loadbook.errors import LoadbookError

SLOT = re.compile(r"(?i)[a-z _]{0,10}(\d{1,4})(?::(\d\d)(?::00)?|\.0)?(?: ?[-–] ?\d\d?:\d\d| ?h)?")


@dataclass(frozen=True)
class Piece:
    """``rows`` are those of a :class:`Timing`, with ``load`` and perhaps ``temperature``."""

    name: str | None  # from a column of names
    rows: pd.DataFrame
    stamps: str | None
    time_header: str
    load_header: str
    notes: list[str]


def pieces(
    table: pd.DataFrame, options: Options, weather: bool = False
) -> Iterator[Piece | tuple[str | None, LoadbookError]]:
    """Each series of the table, or its name and why it cannot be read."""
    separator, table.attrs = table.attrs.get("separator", ""), {}
    when = timing(table, options)
    table, rows = _without_captions(table, when)
    layout = Layout.of(table, rows, when, separator, options, weather)
    try:
        read = layout.with_values(table, rows)
    except LoadbookError:  # then each series is read alone, so that only the bad ones are lost
        read = None
    for name, own in _groups(table, layout.by):
        try:
            if read is None:
                yield layout.piece(name, layout.with_values(table.iloc[own], rows.iloc[own]))
            else:
                yield layout.piece(name, read.iloc[own])
        except LoadbookError as error:
            yield name, error


@dataclass(frozen=True)
class Layout:
    """What each column is. ``slots`` are the steps of a day, if each row is one."""

    when: Timing
    by: str | None
    slots: dict[str, int]
    loads: list[str]
    temperatures: list[str]
    decimal: str
    notes: list[str]

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        rows: pd.DataFrame,
        when: Timing,
        separator: str,
        options: Options,
        weather: bool,
    ) -> Self:
        notes = [
            f"Times are from {listed(when.columns if 'number' in rows else when.columns[:2])}."
        ]
        if lost := len(when.rows) - len(rows):
            notes.append(f"Rows of text or totals that are left out: {lost}.")
        rest = table.drop(columns=when.columns)
        by_day = "number" not in rows and (rows["clock"].dropna().head(99).dt.hour == 0).all()
        slots = _slots(list(rest)) if by_day else {}
        rest = rest.drop(columns=list(slots))
        key = rows["clock"].astype("int64") + rows.get("number", 0)
        by = columns.series_column(rest, key, options.series_column)
        rest = rest.drop(columns=[by] if by else [])

        temperatures = columns.temperature_columns(rest, options.temperature_column)
        if slots:
            loads, temperatures = list(slots), temperatures * (not weather)
            notes.append(f"Each row is a day, from {loads[0]!r} to {loads[-1]!r}.")
        elif weather:
            loads, temperatures = [], temperatures or _only_numbers(rest)
        else:
            loads = [columns.load_column(rest.drop(columns=temperatures), options.load_column)]
            notes.append(f"The load is {loads[0]!r}.")
        if temperatures:
            mean = "the mean of " * (len(temperatures) > 1)
            notes.append(f"The temperature is {mean}{listed(temperatures)}.")
        if unused := [name for name in rest if name not in (*loads, *temperatures)]:
            notes.append(f"Not used: {listed(unused)}.")
        decimal = options.decimal or decimal_mark(
            [table[n] for n in loads + temperatures], separator
        )
        notes += ["Numbers have a decimal comma."] * (decimal == ",")
        return cls(when, by, slots, loads, temperatures, decimal, notes)

    def with_values(self, cells: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        example = "is not a time that we can read, such as 2024-01-31 23:00"
        refuse_first(rows["clock"].isna(), _shown(cells, self.when, rows), example)
        names = [f"slot {name}" for name in self.slots] or ["load"] * len(self.loads)
        values = {
            new: numbers(cells[old], self.decimal)
            for new, old in zip(names, self.loads, strict=True)
        }
        if self.temperatures:
            stations = {name: numbers(cells[name], self.decimal) for name in self.temperatures}
            values["temperature"] = plausible(pd.DataFrame(stations)).mean(axis=1).to_numpy()
        return pd.concat([rows, pd.DataFrame(values, rows.index)], axis=1)

    def piece(self, name: str | None, rows: pd.DataFrame) -> Piece:
        if not self.slots:
            return Piece(
                name, rows, self.when.stamps, self.when.columns[0], "".join(self.loads), self.notes
            )
        load = rows.filter(regex="^slot ")
        rows, stamps = _unrolled(rows.drop(columns=list(load)), self.slots, load.to_numpy())
        return Piece(name, rows, stamps, self.when.columns[0], "", self.notes)


def _shown(cells: pd.DataFrame, when: Timing, rows: pd.DataFrame) -> pd.Series:
    """The stamps' text for a message, if there is to be one."""
    if len(when.columns) == 1 or rows["clock"].notna().all():
        return cells[when.columns[0]]
    first, *others = (cells[name].astype("string").fillna("") for name in when.columns)
    return first.str.cat(others, sep=" ")


def _without_captions(table: pd.DataFrame, when: Timing) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Drop the header where it is repeated, and totals or notes below the data."""
    unread = when.rows["clock"].isna()
    if not unread.any() or unread.all():
        return table, when.rows
    stamp = table.loc[unread, when.columns[0]].astype("string").fillna("")
    below = stamp.index > when.rows["clock"].last_valid_index()
    worded = table[unread].astype("string").bfill(axis=1).iloc[:, 0].str.match(r"[^\d]")
    alone = table[unread].count(axis=1) == 1
    dropped = stamp.index[
        (stamp == when.columns[0]) | (worded & (below | alone) & ~stamp.str.match(r"\d"))
    ]
    return table.drop(dropped), when.rows.drop(dropped)


def _groups(table: pd.DataFrame, by: str | None) -> list[tuple[str | None, np.ndarray | slice]]:
    if not by:
        return [(None, slice(None))]
    refuse_first(table[by].isna(), table[by], "names no series")
    places = pd.Series(range(len(table))).groupby(table[by].array, sort=False).indices
    groups: list[tuple[str | None, np.ndarray | slice]]
    groups = [(str(name), own) for name, own in places.items()]
    return [group for group in groups if not says(str(group[0]), r"\w*forecast\w*")] or groups


def _only_numbers(table: pd.DataFrame) -> list[str]:
    found = [name for name in table if holds_numbers(table[name])]
    if len(found) != 1 or says(found[0], f"{columns.OTHER_WEATHER}|{columns.LOAD}"):
        raise LoadbookError(
            f"name the temperature with --temperature-column: {listed(list(table))}."
        )
    return found


def _slots(names: list[str]) -> dict[str, int]:
    """The columns that are the steps of a day: by number from 0, or as minutes from midnight."""
    found = {n: m for n in names if (m := SLOT.fullmatch(n)) and not says(n, FORECAST)}
    if len(found) < 24:
        return {}
    labels = {name: int(match[1] + (match[2] or "")) for name, match in found.items()}
    if max(labels.values()) < 2300:
        least = min(labels.values())
        counts = sorted(labels.values()) == list(range(least, least + len(labels)))
        return {name: label - least for name, label in labels.items()} if counts else {}
    minutes = {name: label // 100 * 60 + label % 100 for name, label in labels.items()}
    last = list(minutes)[-1]
    return minutes | {last: minutes[last] or 1440}


def _unrolled(
    days: pd.DataFrame, slots: dict[str, int], load: np.ndarray
) -> tuple[pd.DataFrame, str | None]:
    rows = days.iloc[np.arange(len(days)).repeat(len(slots))].assign(load=load.ravel())
    places = np.tile(list(slots.values()), len(days))
    if places.max() < 1380:
        return rows.assign(number=places), "start"
    return rows.assign(
        clock=rows["clock"] + places * MINUTE
    ), "end" if places.max() == 1440 else None
