"""Which files continue one series."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

import pandas as pd

from loadbook.data.reader.columns import words
from loadbook.data.reader.layouts import Piece
from loadbook.errors import LoadbookError
from loadbook.series import DAY


def joined(found: list[tuple[str, Piece]]) -> dict[str, Piece]:
    """From each piece and its file's name, the series by name, in the order given."""
    chains: list[list[int]] = []
    spans = [_span(piece) for _, piece in found]
    kinds: dict[tuple[str | None, str], list[list[int]]] = {}
    for place in sorted(range(len(found)), key=lambda place: spans[place]):
        piece = found[place][1]
        alike = kinds.setdefault((piece.name, "" if piece.name else words(piece.load_header)), [])
        fits = [c for c in alike if _continues(found[c[-1]][1], piece, spans[c[-1]], spans[place])]
        if fits:  # of feeders that all end together, the one whose file has the likest name
            max(
                fits, key=lambda c: SequenceMatcher(a=found[c[-1]][0], b=found[place][0]).ratio()
            ).append(place)
        else:
            alike.append([place])
            chains.append(alike[-1])

    series: dict[str, Piece] = {}
    for chain in sorted(chains, key=min):
        files, parts = zip(*(found[place] for place in chain), strict=True)
        undated = {re.sub(r"[\W\d_]+$", "", file) for file in files}  # load_2023 and load_2024
        shared = undated.pop() if len(undated) == 1 < len(files) else ""
        name = parts[0].name or (shared if shared and shared not in series else files[0])
        if name in series:
            raise LoadbookError(f"Two sources have the same name, {name!r}: rename one.")
        series[name] = parts[0] if len(parts) == 1 else _merged(files, parts)
    return series


def _span(piece: Piece) -> tuple[pd.Timestamp, pd.Timestamp]:
    clock = piece.rows["clock"][piece.rows["load"].notna()]
    return clock.min(), clock.max()


def _continues(
    earlier: Piece, later: Piece, was: tuple[pd.Timestamp, ...], now: tuple[pd.Timestamp, ...]
) -> bool:
    """It must begin about where the other ends, or else agree with it where they overlap."""
    near = later.name is not None or now[0] <= was[1] + 31 * DAY  # a name bridges any gap
    if not (near and was[0] < now[0] and was[1] < now[1]):
        return False
    if now[0] >= was[1] - DAY:
        return True
    first, second = (piece.rows.groupby("clock")["load"].first() for piece in (earlier, later))
    return ((first - second).dropna() == 0).mean() > 0.5


def _merged(files: tuple[str, ...], parts: tuple[Piece, ...]) -> Piece:
    if (
        len({"number" in part.rows for part in parts}) > 1
        or len({p.stamps for p in parts} - {None}) > 1
    ):
        raise LoadbookError(
            f"{', '.join(files)} continue one series, but stamp it in different ways."
        )
    keyed = [
        part.rows.set_index(
            [key for key in ("clock", "number") if key in part.rows]
            + [part.rows["offset"].fillna(0)],
            drop=False,
        ).index
        for part in parts
    ]
    kept = []
    for place, part in enumerate(parts[:-1]):  # where two overlap, the later file has the revision
        later, own = keyed[place + 1], keyed[place]
        revised = own.isin(later[parts[place + 1].rows["load"].notna()])
        blank = part.rows["load"].isna().to_numpy() & own.isin(later)
        kept.append(part.rows[~(revised | blank)])
    notes = [f"Joined {len(files)} files: {', '.join(files)}.", *parts[-1].notes]
    stamps = next((part.stamps for part in parts if part.stamps), None)
    return replace(parts[-1], rows=pd.concat([*kept, parts[-1].rows]), stamps=stamps, notes=notes)
