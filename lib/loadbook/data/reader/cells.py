"""From a file to a table of cells, indexed by line number. Titles above the header are dropped."""

import csv
import re
from io import StringIO
from itertools import islice, zip_longest
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from loadbook.data.reader.options import Options
from loadbook.data.reader.stamps import DATE
from loadbook.errors import LoadbookError

TEXT = pd.StringDtype("pyarrow")
MAX_MEGABYTES = 1000
SAMPLE = 200  # rows from which the header and the separator are found
UNITS = re.compile(r"(?i)[(\[].*|[kmg]?wh?|°.*|deg.*")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_cells(source: Path | pd.DataFrame, options: Options) -> pd.DataFrame:
    """Cells are text, unless they come with a type. ``attrs`` has a CSV file's ``separator``."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not source.stat().st_size:
        raise LoadbookError("the file is empty.")
    if source.stat().st_size > MAX_MEGABYTES * 1e6:
        raise LoadbookError(f"it is larger than {MAX_MEGABYTES:,} MB: split it by series.")
    if source.suffix.lower() in WORKBOOKS:
        return _from_workbook(source, options.sheet)
    if source.suffix.lower() in (".parquet", ".pq"):
        try:
            return _from_frame(pd.read_parquet(source))
        except (pa.ArrowException, OSError):
            raise LoadbookError("it is not a whole Parquet file: was it cut short?") from None
    try:
        text = source.read_text(options.encoding or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise LoadbookError(
            f"it is not {options.encoding or 'UTF-8'} text. If it is text at all, and not binary, "
            "give its --encoding, such as cp1252, utf-16 or gbk."
        ) from None
    return _from_text(text)


def _from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.reset_index(
        drop=pd.api.types.is_integer_dtype(frame.index), allow_duplicates=True
    )
    columns = [c if c.dtype.kind in "Miuf" else c.astype(TEXT) for _, c in frame.items()]
    table = pd.concat(columns, axis=1).set_axis(frame.index + 1)
    return _tidy(table, list(map(str, frame.columns)))


def _from_workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, engine="calamine", na_filter=False
        )
    except (CalamineError, ValueError):
        raise LoadbookError("it is not a whole workbook: is it cut short, or locked?") from None
    if sheet:
        chosen = [name for name in sheets if name.casefold() == sheet.casefold()]
    else:  # a cover sheet or a summary is short
        longest = max(map(len, sheets.values()))
        chosen = [name for name, table in sheets.items() if len(table) >= min(longest, 28)]
    if len(chosen) != 1:
        raise LoadbookError(f"choose one of its sheets with --sheet: {', '.join(sheets)}.")
    # A duration of 24 hours is how a workbook holds the time 24:00.
    table = sheets[chosen[0]].map(str).astype(TEXT).replace("1 days 00:00:00", "24:00")
    header, first = _find_header(table.head(SAMPLE).to_numpy().tolist())
    return _tidy(table.set_axis(table.index + 1).iloc[first:], header)


def _from_text(text: str) -> pd.DataFrame:
    if not text or text.isspace():
        raise LoadbookError("the file is empty.")
    if "\0" in text:
        raise LoadbookError("it is binary or, if it is text, needs --encoding, such as utf-16.")
    lines = [line[:20_000] for line in islice(StringIO(text[: 2**21]), SAMPLE)]
    samples = {
        mark: [next(csv.reader([line], delimiter=mark)) for line in lines] for mark in "\t;|,"
    }
    # A comma may be a decimal one, and a bar part of a name such as BZN|CH.
    split = {mark: sum(len(row) > 1 for row in rows) for mark, rows in samples.items()}
    most = [mark for mark in "\t;" if 2 * split[mark] > sum(not line.isspace() for line in lines)]
    separator = most[0] if most else "|" if split["|"] > split[","] else ","
    header, first = _find_header(samples[separator])
    width = mode([len(row) for row in samples[separator][first:] if row] or [1])

    odd: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    names = list(map(str, range(max(width, len(header)))))
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text.encode()),
            arrow_csv.ReadOptions(use_threads=False, skip_rows=first, column_names=names[:width]),
            arrow_csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).to_pandas(types_mapper=lambda _: TEXT)
    except pa.ArrowInvalid:
        raise LoadbookError("it is not a table: look for a quote that is never closed.") from None
    if text.count('"') % 2 and first + len(table) + len(odd) < text.count("\n"):
        raise LoadbookError("a quote is never closed, so the lines after it are lost: remove it.")
    numbers = np.arange(first, first + len(table) + len(odd)) + 1
    table.index = np.delete(numbers, np.array(list(odd), int) - first - 1)
    if odd:
        last = odd.get(numbers[-1], "")
        if (
            not text.endswith("\n")
            and re.match(r'"?\d', last)
            and last.count(separator) < width - 1
        ):
            raise LoadbookError(f"it seems to be cut short: its last line is {last[:60]!r}.")
        table = pd.concat([table, _padded(odd, separator, names)]).sort_index()
    table = _tidy(table, header)
    table.attrs["separator"] = separator
    return table


def _padded(lines: dict[int, str], separator: str, names: list[str]) -> pd.DataFrame:
    """Rows with too few cells, or with further ones that are empty."""
    rows = [next(csv.reader([line[:20_000]], delimiter=separator)) for line in lines.values()]
    for number, row in zip(lines, rows, strict=True):
        if any(row[len(names) :]) and DATE.search(lines[number]):
            raise LoadbookError(
                f"line {number} has {len(row)} cells, and the header {len(names)}. "
                f"Look for a stray {separator!r} or quote."
            )
    rows = [(row + [""] * len(names))[: len(names)] for row in rows]
    return pd.DataFrame(rows, list(lines), names, dtype=TEXT)


def _find_header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The header, and the place of the first row below it and below any row of units."""
    filled = {
        place: [cell.strip() for cell in row]
        for place, row in enumerate(rows)
        if "".join(row).strip()
    }
    columns = zip_longest(*filled.values(), fillvalue="")
    is_data = pd.DataFrame([list(map(_is_data, cells)) for cells in columns], None, list(filled)).T
    if not is_data.any(axis=None):
        raise LoadbookError("there are no rows of dates and numbers in it.")
    counts = is_data.sum()
    key = is_data.iloc[
        :, (counts > counts.max() / 2).argmax()
    ]  # the first column that mostly has data
    begun = key & key.shift(
        -1, fill_value=True
    )  # a title may begin with a date, but the next row not

    def merit(place: int) -> tuple[int, ...]:
        cells = [cell for cell in filled[place] if cell]
        worded = sum(not _is_data(cell) and not UNITS.fullmatch(cell) for cell in cells)
        return len(cells), worded, place

    above = [
        place
        for place in filled
        if place < begun.idxmax() and not (key[place] and is_data.loc[place].all())
    ]
    if not above:
        return [], int(key.idxmax())
    header = max(above, key=merit)
    below = is_data.loc[header + 1 :].any(axis=1)
    return rows[header], int(below.idxmax()) if below.any() else len(rows)


def _is_data(cell: str) -> bool:
    return bool(re.match(r"\W?\d", cell) or DATE.match(cell))


def _tidy(table: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    """Name the columns, strip the cells, and drop empty rows and unnamed empty columns."""
    columns, header = {}, [name.strip() for name in header] + [""] * table.shape[1]
    for place, (name, (_, cells)) in enumerate(zip(header, table.items(), strict=False), 1):
        if cells.dtype == TEXT:
            cells = cells.str.strip()
            cells = cells.mask(cells == "")
        if name or cells.notna().any():
            name = name or f"column {place}"
            columns[f"{name} ({place})" if name in columns else name] = cells
    table = pd.DataFrame(columns).dropna(how="all")
    if table.empty:
        raise LoadbookError("there are no rows below the header.")
    return table
