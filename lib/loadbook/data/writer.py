"""Results as CSV."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv


def as_csv(tables: Sequence[pd.DataFrame]) -> bytes:
    """The tables below each other, with times in ISO 8601. Each may have a zone of its own."""
    parts = [
        pa.table({name: _as_written(cells) for name, cells in table.items()}) for table in tables
    ]
    whole = pa.concat_tables(parts, promote_options="permissive")
    texts = [
        column.unique()
        for name, column in zip(whole.column_names, whole.columns, strict=True)
        if name == "series"
    ]
    quoted = any(pc.any(pc.match_substring_regex(text, '[",\r\n]')).as_py() for text in texts)
    style = csv.WriteOptions(include_header=False, quoting_style="needed" if quoted else "none")
    file = BytesIO()
    file.write(f"{','.join(whole.column_names)}\n".encode())
    csv.write_csv(whole, file, style)
    return file.getvalue()


def _as_written(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    if column.dtype.kind != "M":
        return _each(column, _text)
    clock = column.dt.tz_localize(None)
    text = pc.replace_substring(
        pa.array(clock.to_numpy("datetime64[s]")).cast(pa.string()), " ", "T"
    )
    if not column.dt.tz:
        return text
    minutes = (clock - column.dt.tz_convert(None)) // np.timedelta64(1, "m")
    offsets = _each(minutes, lambda m: f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}")
    return pc.binary_join_element_wise(text, offsets, "")


def _each(column: pd.Series, write: Callable[[Any], str]) -> pa.Array:
    codes, values = column.factorize()
    return pa.array(list(map(write, values)), pa.string()).take(codes)


def _text(value: str) -> str:
    # A spreadsheet would run a cell that begins like a formula.
    return f"'{value}" if value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else value
