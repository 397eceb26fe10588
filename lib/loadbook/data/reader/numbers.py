"""Numbers as people write them: with decimal commas, thousands separators and units."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from loadbook.errors import LoadbookError

MISSING = r"(?i)#?n[/.]?[ae]\.?|n/?d|nan|null|none|missing|no data|[-–—?.]+|#\w.*"
UNIT = r"(?i) ?([kmg]?wh?|°? ?[cf]|°)$"
NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
SPACERS = "[ '’\u00a0\u202f]"  # noqa: RUF001


def refuse_first(bad: pd.Series | np.ndarray, cells: pd.Series, cause: str) -> None:
    """Raise an error that names the first bad cell."""
    if bad.any():
        line, cell = next(iter(cells[bad].astype(object).fillna("").items()))
        raise LoadbookError(f"line {line}: {str(cell)[:60]!r} under {cells.name!r} {cause}.")


def holds_numbers(cells: pd.Series) -> bool:
    if cells.dtype.kind in "iufM":
        return cells.dtype.kind != "M" and cells.notna().any()
    sample = cells.dropna()
    sample = sample.iloc[:: len(sample) // 200 + 1]
    sample = sample[~sample.str.fullmatch(MISSING)].str.replace(UNIT, "", regex=True)
    return 2 * sample.str.fullmatch(
        rf"[-+−(]?[\d.,]([\d.,]|{SPACERS})*([eE][-+]?\d+)?\)?"
    ).sum() > len(sample)


def decimal_mark(columns: list[pd.Series], separator: str) -> str:
    """The mark that some value proves. In ``1.234`` it might as well set off thousands."""
    texts = [cells.dropna() for cells in columns if cells.dtype.kind not in "iuf"]
    text = pd.concat(
        [cells.iloc[:: len(cells) // 5000 + 1] for cells in texts] or [pd.Series([""])]
    )
    marked = text[text.str.contains(r"[.,]\d")].str.replace(UNIT, "", regex=True)
    unclear = marked.str.fullmatch(r"\W?[1-9]\d{0,2}[.,]\d{3}\)?")
    grouped = marked.str.fullmatch(r"\W?\d{1,3}((\.\d{3}){2,}|(,\d{3}){2,})\)?")
    has_comma = marked.str.contains(r",\d+\)?$")
    if (~unclear).any():
        return "," if (has_comma != grouped)[~unclear].mean() > 0.5 else "."
    if marked.empty or separator in ("", ","):
        return "."
    if has_comma.all() == (separator == ";"):  # the custom of files with that separator
        return "," if separator == ";" else "."
    raise LoadbookError(
        f"{marked.iloc[0]!r} may have decimals or thousands: give --decimal . or --decimal ,"
    )


def numbers(cells: pd.Series, decimal: str) -> np.ndarray:
    """The cells' values, with NaN for a blank or a word for one."""
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(float, na_value=np.nan)
    text = cells if decimal == "." else cells.str.replace(".", "_").str.replace(",", ".")
    with suppress(ValueError):  # most columns need no more
        if not np.isinf(values := _floats(text)).any():
            return values
    odd, text = ~text.str.fullmatch(NUMBER).fillna(True), text.copy()
    text[odd] = _plain(text[odd], cells[odd], "," if decimal == "." else "_")
    values = _floats(text)
    refuse_first(np.isinf(values), cells, "is too large")
    return values


def _floats(text: pd.Series) -> np.ndarray:
    return pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False)


def _plain(text: pd.Series, cells: pd.Series, thousands: str) -> pd.Series:
    text = text.mask(cells.str.fullmatch(MISSING))
    worded = text[text.str.contains(UNIT.replace("([", "(?:[")).fillna(False)]
    if worded.str.replace(r"^.*\d ?", "", regex=True).str.lower().nunique() == 1:  # one unit
        text = text.str.replace(UNIT, "", regex=True)
    text = text.str.replace("−", "-").str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    text = text.str.replace(SPACERS, thousands, regex=True)
    grouped = text.str.fullmatch(
        rf"[-+]?\d{{1,3}}({thousands}\d{{2,3}})*{thousands}\d{{3}}(\.\d*)?"
    )
    text = text.mask(grouped.fillna(False), text.str.replace(thousands, ""))
    example = "1234.5" if thousands == "," else "1234,5"
    refuse_first(~text.str.fullmatch(NUMBER).fillna(True), cells, f"is not a number like {example}")
    return text


def plausible(temperature: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    """Without the codes by which stations say that they have no value."""
    return temperature.mask(temperature.isin((-99, -99.9, -99.99)) | (temperature.abs() >= 999))
