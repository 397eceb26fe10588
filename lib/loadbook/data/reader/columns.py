"""Which column is which, going by the words of its name and the look of its cells."""

import re

import pandas as pd

from loadbook.data.reader.numbers import holds_numbers
from loadbook.errors import LoadbookError

FORECAST = (
    r"\w*(forecast|prognos|predict|pr[eé]vis|prevu|ahead|schedul|program|预测)\w*"
    r"|fcst|fc|pred|da|planned"
)
TEMPERATURE = (
    r"\w*(temp[eé]rat|温度|气温)\w*|(air)?temp[cf]?|dry ?bulb|t(avg|mean|min|max)"
    r"|^t( (\d\d?( m)?|c|f|avg|mean|min|max))?$"
)
OTHER_WEATHER = (
    r"(dew|humid|rain|precip|snow|cloud)\w*|wet ?bulb|feels|apparent|pressure|\w*radia\w*"
    r"|wind ?(speed|dir\w*)|ghi|rh"
)
LOAD = r"\w*(load|demand|consum|consom|verbrauch|负荷)\w*|last|carga|[kmg]wh?"
NOT_LOAD = (
    rf"{OTHER_WEATHER}|price\w*|rrp|lmp|cost|holiday|weekday|weekend|dow|flag|status|quality"
    r"|dst|(pt)?id|index|unnamed|row|offset"
    r"|^(year|month|week|day|day of week|hour|minute|zone|site)$"
)
SERIES = (
    r"id|series|zone|name|meter|region|area|site|feeder|node|station|substation|customer|respondent"
)


def says(name: str, pattern: str) -> bool:
    """Whether the name has one of these words, however it is cased and joined."""
    return bool(re.search(rf"\b(?:{pattern})\b", words(name)))


def words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", name)
    return re.sub(r"[\W_]+", " ", spaced).strip().casefold()


def named(table: pd.DataFrame, wanted: str) -> str:
    """The column that a user has asked for."""
    found = [name for name in table if name == wanted]
    found = found or [name for name in table if words(name) == words(wanted)]
    if len(found) != 1:
        raise LoadbookError(f"there is no column {wanted!r}, only {listed(list(table))}.")
    return found[0]


def listed(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:30]) + ", ..." * (len(names) > 30)


def load_column(table: pd.DataFrame, wanted: str | None) -> str:
    """The only column that can be the load. Between two, we never guess."""
    if wanted:
        return named(table, wanted)
    plain = [name for name in table if re.fullmatch(r"load( \(\d+\))?", name, re.IGNORECASE)]
    numeric = [name for name in table if holds_numbers(table[name]) and not _counts(table[name])]
    found = [name for name in numeric if not says(name, f"{FORECAST}|{TEMPERATURE}")]
    found = plain or [name for name in found if says(name, LOAD) or not says(name, NOT_LOAD)]
    if len(found) > 1:
        raise LoadbookError(f"the load may be {listed(found)}: choose one with --load-column.")
    if not found:
        raise LoadbookError(
            "there is no column with numbers of observed load. If it is one of "
            f"[{listed(list(table))}], name it with --load-column."
        )
    return found[0]


def _counts(cells: pd.Series) -> bool:
    """Whether a column with no name only numbers the rows."""
    steps = pd.to_numeric(cells.head(50), errors="coerce").diff().dropna()
    return str(cells.name).startswith("column ") and bool((steps == 1).all())


def temperature_columns(table: pd.DataFrame, wanted: str | None) -> list[str]:
    """The columns whose mean is the temperature: one, a day's extremes, or several stations."""
    if wanted:
        return [] if wanted.casefold() == "none" else [named(table, wanted)]
    found = [name for name in table if says(name, TEMPERATURE) and not says(name, OTHER_WEATHER)]
    found = [name for name in found if holds_numbers(table[name])]
    found = [name for name in found if not says(name, FORECAST)] or found
    for pattern in ("^temperature$", r"t?avg|average|t?mean|\w*平均\w*"):
        found = [name for name in found if says(name, pattern)] or found
    return found


def series_column(table: pd.DataFrame, clock: pd.Series, wanted: str | None) -> str | None:
    """The column that tells a long file's series apart, if there is one."""
    if wanted:
        return named(table, wanted)
    identifiers = [name for name in table if says(name, SERIES) and not says(name, "time")]
    # A column of many values, such as a row's number or a zone's load, names no series.
    texts = [name for name in table if name in identifiers or not holds_numbers(table[name])]
    sizes = {name: table[name].nunique() for name in texts}
    sizes = {name: size for name, size in sizes.items() if 0 < size <= max(len(table) // 3, 1)}
    if sizes and (repeats := clock.duplicated().sum()) >= len(table) / 4:
        left = {
            n: pd.DataFrame({0: table[n].factorize()[0], 1: clock}).duplicated().sum()
            for n in sizes
        }
        best = min(sizes, key=lambda name: (left[name], name not in identifiers))
        if left[best] < repeats / 10:
            return best
    plain = [
        n
        for n in identifiers
        if n in sizes and (words(n) == "series" or not holds_numbers(table[n]))
    ]
    return plain[0] if plain else None
