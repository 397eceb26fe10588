"""From stamps on a file's clock to one row for each interval start."""

from collections.abc import Iterator
from itertools import chain
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from loadbook.data.clocks import localise
from loadbook.data.reader.columns import says
from loadbook.data.reader.layouts import Piece
from loadbook.data.reader.options import Options
from loadbook.data.reader.timing import MINUTE
from loadbook.errors import LoadbookError

COMMON_ZONES = (
    "CET",
    "Europe/London",
    "EET",
    "America/New_York",
    "America/Chicago",
    "Australia/Sydney",
)
ZONE_WORDS = {"cet|cest": "CET", "eet|eest": "EET", "wet|west": "WET", "ept": "America/New_York"}


def on_grid(piece: Piece, options: Options, notes: list[str]) -> pd.DataFrame:
    """The piece's values, sorted and indexed by start, with no repeats and one step."""
    rows, zone = piece.rows, options.timezone or _zone_in_header(piece)
    kind = piece.stamps or options.stamps if "number" in rows else options.stamps or piece.stamps
    if "number" in rows:
        rows = _numbered(rows, zone)
    rows = rows.assign(step=_steps(rows["clock"].to_numpy(), kind == "end"))
    if rows["offset"].notna().any():
        time = with_offsets(rows, zone) - (kind == "end") * rows["step"].to_numpy() * MINUTE
        if not zone:
            notes.append("The zone is one that fits the offsets. For local days, give --timezone.")
    elif zone:
        rows, time, kind = _in_zone(rows, zone, kind, notes)
    else:
        time = pd.DatetimeIndex(rows["clock"] - (kind == "end") * rows["step"].to_numpy() * MINUTE)
    if "number" not in rows:
        notes.append(f"Stamps are read as the {kind or 'start'}s of their intervals.")
    if not time.is_monotonic_increasing:
        notes.append("Sorted the rows by time.")
    frame = rows.filter(["load", "temperature", "step"]).set_axis(time).sort_index(kind="stable")
    first, last = (str(stamp.time()) for stamp in frame.index[[0, -1]])
    if not kind and last == "00:00:00" != first:
        notes.append(
            "The last stamp is at midnight: if stamps end their intervals, give --stamps end."
        )
    return _one_step(_without_repeats(frame, notes), says(piece.load_header, "[kmg]?wh"), notes)


def _zone_in_header(piece: Piece) -> str | None:
    """A header such as ``Time (CET)`` names the zone, unless the rows ignore its summer time."""
    for pattern, zone in ZONE_WORDS.items():
        if says(piece.time_header, pattern):
            clock = pd.DatetimeIndex(piece.rows["clock"][piece.rows["load"].notna()])
            return None if localise(clock, zone).hasnans and piece.stamps != "end" else zone
    return None


def _numbered(rows: pd.DataFrame, zone: str | None) -> pd.DataFrame:
    """Numbers count elapsed steps on a day with 23 or 25 hours of them, and else the clock's."""
    dates, number = pd.DatetimeIndex(rows["clock"]), rows["number"].to_numpy()
    counts = (
        rows["number"].where(rows["load"].notna()).groupby(dates).transform("max").to_numpy() + 1
    )
    usual = pd.Series(counts).mode().max()
    step = min((5, 10, 15, 20, 30, 60), key=lambda minutes: abs(1440 / minutes - usual))
    hours, length = counts * step / 60, np.full(len(rows), 24.0)
    clock = dates + number * step * MINUTE
    if zone:
        midnights = [
            (dates + np.timedelta64(days, "D")).tz_localize(zone, True, "shift_forward")
            for days in (0, 1)
        ]
        length = (midnights[1] - midnights[0]).total_seconds().to_numpy() / 3600
        elapsed = np.where(length < 24, hours <= length, hours > 24)
        clock = clock.where(~elapsed, (midnights[0] + number * step * MINUTE).tz_localize(None))
        length = np.where(elapsed, length, 24)
    beyond = number * step >= 60 * length
    if (extra := beyond & rows["load"].notna().to_numpy()).any():
        raise LoadbookError(
            f"{dates[extra][0]:%Y-%m-%d} has {counts[extra][0]:.0f} periods, more than its day. "
            "If the clock changes then, give the right --timezone, such as Europe/London."
        )
    rows = rows.assign(clock=clock, place=number, date=dates)[~beyond]
    return rows.sort_values(["date", "place"], kind="stable")


def _steps(clock: np.ndarray, ends: bool) -> np.ndarray:
    """Each row's length in minutes. It changes only where another lasts a week, or to an end."""
    times = np.sort(clock)
    times = times[np.r_[True, times[1:] != times[:-1]]]
    if len(times) < 2:
        raise LoadbookError("there are fewer than two times.")
    gaps = (np.diff(times) / MINUTE).astype(int)
    starts = np.flatnonzero(np.r_[True, gaps[1:] != gaps[:-1]])
    sizes, steps = np.diff(np.r_[starts, len(gaps)]), gaps[starts]
    days, at_an_end = sizes * steps / 1440, (starts == 0) | (starts == starts[-1])
    lasting = (60 % steps == 0) & ((days >= 7) | (at_an_end & (sizes >= 12)))
    usual = pd.Series(gaps).mode()[0]
    known = np.unique(steps[lasting])
    if not set(known) - {usual}:
        return np.full(len(clock), usual)
    settled = np.isin(steps, [*known, usual]) & (sizes >= 4)
    after = pd.Series(np.where(settled, steps, np.nan).repeat(sizes)).ffill().bfill().to_numpy(int)
    return after[(times.searchsorted(clock) - ends).clip(0, len(gaps) - 1)]


def with_offsets(rows: pd.DataFrame, zone: str | None) -> pd.DatetimeIndex:
    """The instants in that zone or, without one, in any that shows the file's own clock."""
    if rows["offset"].hasnans:
        line = rows.index[rows["offset"].isna()][0]
        raise LoadbookError(f"line {line} has no UTC offset, though other lines have.")
    offsets, local = rows["offset"].to_numpy(), pd.DatetimeIndex(rows["clock"])
    utc = (local - offsets * MINUTE).tz_localize("UTC")
    if zone or not np.ptp(offsets):
        return utc.tz_convert(zone or int(60 * offsets[0]))
    telling = np.unique(np.flatnonzero(np.diff(offsets))[:40, None] + [0, 1])
    for one in map(ZoneInfo, chain(COMMON_ZONES, _every_zone())):
        if all(utc[at].astimezone(one).utcoffset() == offsets[at] * MINUTE for at in telling):
            time = utc.tz_convert(one)
            if (time.tz_localize(None) == local).all():
                return time
    raise LoadbookError("its UTC offsets fit no time zone; give the one to use with --timezone.")


def _every_zone() -> Iterator[str]:
    yield from sorted(available_timezones())


def _in_zone(
    rows: pd.DataFrame, zone: str, kind: str | None, notes: list[str]
) -> tuple[pd.DataFrame, pd.DatetimeIndex, str | None]:
    # A row that is given twice must not pass for the second of autumn's two hours.
    again = rows["clock"].duplicated(keep=False).to_numpy()
    if again.any():
        thrice = rows[again].groupby("clock")["step"].transform("size").to_numpy() > 2
        again = again.copy()
        again[again] = thrice & rows[again].duplicated().to_numpy()
        rows = rows[~again]
    clock, step = pd.DatetimeIndex(rows["clock"]), rows["step"].to_numpy() * MINUTE
    valued, marked = rows["load"].fillna(0).to_numpy() != 0, rows["repeat"].to_numpy()

    def faults(time: pd.DatetimeIndex) -> int:
        return (time.isna() & valued).sum() + time[valued].dropna().duplicated().sum()

    time = localise(clock, zone, marked)
    if kind == "end" or (not kind and faults(time)):
        # An end is named either by the clock of its interval, or by the clock of its instant.
        ended, missing = localise(clock - step, zone, marked), (time.isna() & valued).sum()
        if kind:
            time = min(ended, time - step, key=faults)
        elif not faults(ended):
            time, kind = ended, "end"
            how = f"{missing} stamps do not exist" if missing else "some stamps clash"
            notes.append(f"Read as starts, {how} in {zone}. Read as ends, all fit.")
    if (lost := time.isna() & valued).any():
        raise LoadbookError(
            f"line {rows.index[lost][0]}: {clock[lost][0]} does not exist in {zone}; in all, "
            f"{lost.sum()} stamps do not. Check --timezone and --stamps. If the file ignores "
            "summer time, give no zone or a fixed one, such as Etc/GMT+5."
        )
    return rows[time.notna()], time.dropna(), kind


def _without_repeats(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if not frame.index.has_duplicates:
        return frame
    loads = frame.loc[frame.index.duplicated(keep=False), "load"].groupby(level=0).nunique()
    clashes, merged = loads.index[loads > 1], frame.groupby(level=0).first()
    if len(clashes):
        at_night = (
            (clashes.day_of_week == 6) & (clashes.hour < 4) & clashes.month.isin([3, 4, 9, 10, 11])
        )
        if len(clashes) > len(merged) / 100 or (at_night.any() and not clashes.tz):
            raise LoadbookError(
                f"{clashes[0]} occurs twice, with different loads. If the clock changes then, "
                "give --timezone. If the file has several series, give --series-column."
            )
        merged.loc[clashes, "load"] = np.nan
        notes.append(
            f"Masked {len(clashes):,} times that have two different loads, from {clashes[0]}."
        )
    notes.append(f"Dropped {len(frame) - len(merged):,} repeated rows.")
    return merged


def _one_step(frame: pd.DataFrame, is_energy: bool, notes: list[str]) -> pd.DataFrame:
    steps = frame.pop("step")
    if steps.nunique() == 1:
        return frame
    coarse, clock = np.lcm.reduce(steps.unique()), frame.index.tz_localize(None)
    starts = frame.index - (clock - clock.floor(f"{coarse}min"))
    merged = frame.groupby(starts).mean()
    if is_energy:
        merged["load"] = frame["load"].groupby(starts).sum()
    covered = steps.where(frame["load"].notna()).groupby(starts).sum()
    sizes, how = " and ".join(map(str, steps.unique())), "sums" if is_energy else "means"
    notes.append(f"The step changes, between {sizes} minutes: took {how} over {coarse} minutes.")
    return merged.assign(load=merged["load"].where(covered >= coarse))
