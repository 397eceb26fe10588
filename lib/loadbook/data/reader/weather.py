"""Temperature from a file of its own, laid on the load's grid."""

import numpy as np
import pandas as pd

from loadbook.data.clocks import by_local_date, localise
from loadbook.data.reader.grid import with_offsets
from loadbook.data.reader.layouts import Piece
from loadbook.data.reader.numbers import plausible
from loadbook.data.reader.timing import MINUTE
from loadbook.errors import LoadbookError
from loadbook.series import DAY, HOUR


def temperature_at(time: pd.DatetimeIndex, stations: list[Piece]) -> np.ndarray:
    """The stations' mean. A reading holds until the next is due: interpolating would look ahead."""
    return (
        pd.DataFrame(np.column_stack([_at(time, one) for one in stations])).mean(axis=1).to_numpy()
    )


def _at(time: pd.DatetimeIndex, station: Piece) -> np.ndarray:
    rows, step = station.rows, time[1] - time[0]
    values = plausible(rows["temperature" if "temperature" in rows else "load"]).to_numpy()
    clock = pd.DatetimeIndex(rows["clock"])
    if "number" in rows:
        per_day = rows["number"].groupby(clock).max().median() + 1
        clock += rows["number"].to_numpy() * round(1440 / per_day) * MINUTE
    apart = pd.Series(clock.unique().sort_values()).diff().median()
    if not apart < 23 * HOUR:
        return by_local_date(pd.Series(values).groupby(clock.normalize()).mean(), time)
    if rows["offset"].notna().any():
        if not time.tz and not rows["offset"].any():
            raise LoadbookError("the weather is in UTC, so the load's clock needs --timezone.")
        clock = with_offsets(rows, "UTC").tz_convert(time.tz) if time.tz else clock
    elif time.tz:
        clock = localise(clock, time.tz)
    if station.stamps == "end":
        clock -= apart
    known = clock.notna() & np.isfinite(values)
    places = pd.Series(values[known]).groupby((clock[known] - time[0]) // step).mean()
    held = places.reindex(range(-(DAY // step), len(time)))
    if (limit := int(np.ceil(apart / step)) - 1) > 0:
        held = held.ffill(limit=limit)
    return held.loc[0:].to_numpy()
