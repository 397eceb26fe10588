"""Stamps as people write them. Dates and times of day repeat, so each is parsed only once."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from loadbook.errors import LoadbookError

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+)?"
DATE = re.compile(
    rf"(?i){WEEKDAY}(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d{{4}}年\d"
    r"|(?:19|2\d)\d\d[01]\d[0-3]\d(?:T?\d\d){0,3}$"
    r"|\d\d?\W{0,2}[a-z]{3,9}\W{0,2}\d{2,4}|[a-z]{3,9}\W{1,2}\d\d?\W{1,2}\d{4})"
)
FORMATS = {
    None: [
        "%Y %m %d",
        "%Y%m%d",
        "%d %b %Y",
        "%d %B %Y",
        "%b %d %Y",
        "%B %d %Y",
        "%d %b %y",
        "%d%b%Y",
    ],
    "day-first": ["%d %m %Y", "%d %m %y"],
    "month-first": ["%m %d %Y", "%m %d %y"],
}
MINUTES = re.compile(
    r"(?i)(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)? ?\(?"
    r"(?P<zone>[a-z]{1,4})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<parts>\d\d)?)?\)?"
    r" ?(?P<star>\*)?"
)
WITHOUT_COLONS = {
    r"^(\d{8})T?(\d\d)(\d\d)(\d\d)?$": r"\1 \2:\3",
    r"^(\d{8}T?|\S+[ T])(\d\d)$": r"\1 \2:00",
    r"^(\S+ \d\d?)[.h](\d\d)$": r"\1:\2",
}
# What follows an interval's start, and in how many forms: an offset such as -05:00 has only two.
INTERVAL_ENDS = {r"(\d|Z) (?:[-–]|to) (\d.*)": 1, r"(:\d\dZ?)/(\d.*)": 1, r"(:\d\d)[-–](\d.*)": 3}
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class Times(NamedTuple):
    """Minutes are NaN where they are not given or cannot be read."""

    minutes: np.ndarray  # since midnight
    offset: np.ndarray  # minutes ahead of UTC
    repeat: np.ndarray  # marked as the second of two hours with one name
    spans: bool  # written as intervals, of which these are the starts


def split(cells: pd.Series) -> tuple[pa.Array, Times]:
    """The text of each date, and the time of day: midnight if there is none."""
    text = pc.fill_null(pa.chunked_array(pa.array(cells)).combine_chunks().cast(pa.string()), "")
    sample = cells.dropna().sample(min(cells.count(), 99), random_state=0)
    for pattern, plain in WITHOUT_COLONS.items():
        if sample.str.match(pattern).sum() > len(sample) / 2:
            text = pc.replace_substring_regex(text, pattern, plain)
    spans = False
    for end, least in INTERVAL_ENDS.items():
        if not spans and sample.str.extract(end)[1].nunique() >= least:
            text, spans = pc.replace_substring_regex(text, end, r"\1", max_replacements=1), True
    text = pc.if_else(
        pc.match_substring(text, ":"), text, pc.binary_join_element_wise(text, "00:00", " ")
    )
    halves = pc.split_pattern(text, ":", max_splits=1)
    before, after = pc.list_element(halves, 0), pc.list_element(halves, 1)
    hours = _each(pc.utf8_slice_codeunits(before, -2), _hours)
    minutes, half, offset, repeat = _each(after, lambda texts: np.array([*map(_rest, texts)])).T
    hours = np.where(np.isnan(half), hours, hours % 12 + half)
    return pc.utf8_slice_codeunits(before, 0, -2), Times(
        60 * hours + minutes, offset, repeat > 0, spans
    )


def dates(text: pa.Array, order: str | None) -> np.ndarray:
    """In the one format that reads the most, or NaT. Of two such, that with no long gaps wins."""

    def parse(texts: list[str]) -> np.ndarray:
        plain = pd.Series(texts, dtype="string[pyarrow]")
        plain = plain.str.replace(f"(?i)^{WEEKDAY}|T ?$", "", regex=True)
        plain = plain.str.replace("[^0-9A-Za-z]+", " ", regex=True).str.strip()
        sample = plain[:: len(plain) // 20 + 1]
        orders = [None, order] if order else FORMATS
        formats = [one for key in orders for one in FORMATS[key] if _read(sample, one).count()]
        readings = [_read(plain, one) for one in formats or FORMATS[None][:1]]
        read = max((reading.notna() for reading in readings), key=np.count_nonzero)
        best, *others = sorted((one for one in readings if one.notna().equals(read)), key=_span)
        if any(not other.equals(best) and _span(other) <= 2 * _span(best) for other in others):
            raise LoadbookError(
                f"{texts[best.first_valid_index()].strip()!r} may have the day or the month first: "
                "give --dates day-first or --dates month-first."
            )
        return best.to_numpy("datetime64[s]")

    return _each(text, parse)


def _read(dates: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(dates, format=form, errors="coerce", cache=False)


def _span(days: pd.Series) -> int:
    return (days.max() - days.min()).days if days.count() else 0


def _each(text: pa.Array, parse: Callable[[list[str]], np.ndarray]) -> np.ndarray:
    coded = text.dictionary_encode()
    return parse(coded.dictionary.to_pylist())[coded.indices.to_numpy()]


def _hours(texts: list[str]) -> np.ndarray:
    digits = [text.lstrip(" T") for text in texts]
    return np.array([int(one) if one.isdecimal() and int(one) <= 24 else np.nan for one in digits])


def _rest(text: str) -> tuple[float, ...]:
    """From what follows the first colon: minutes, 0 or 12 for AM or PM, offset, and repeat mark."""
    found = MINUTES.fullmatch(text)
    zone = (found["zone"] or "").upper() if found else ""
    if not found or int(found["minutes"]) > 59 or zone not in ("", "DST", *ZONES):
        return np.nan, np.nan, np.nan, 0
    offset = 60 * ZONES.get(zone, np.nan)
    if found["sign"]:
        offset = int(f"{found['sign']}1") * (60 * int(found["hours"]) + int(found["parts"] or 0))
    minutes = round(int(found["minutes"]) + float(found["seconds"] or 0) / 60)
    half = {"a": 0, "p": 12}.get((found["half"] or "").lower(), np.nan)
    return (
        minutes if not abs(offset) > 840 else np.nan,
        half,
        offset,
        zone == "DST" or bool(found["star"]),
    )
