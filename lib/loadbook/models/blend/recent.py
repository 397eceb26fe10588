"""The days just before an origin, whose errors tell the blend how to correct its forecast."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from loadbook.models.blend.inputs import DAYS, Rows
from loadbook.windows import Windows


@dataclass(frozen=True)
class Recent:
    """For each row to forecast, the row with the same lead on each of the earlier days.

    Origins share most of their earlier days, so each of those ``rows`` is forecast only once.
    Its ``load`` comes from the past of the origin that asks, and is NaN if it must not count.
    """

    rows: Rows
    sources: np.ndarray  # places in ``rows``: (rows to forecast, days)
    load: np.ndarray  # (rows to forecast, days, outputs)

    @classmethod
    def before(cls, windows: Windows, now: Rows, days: int, since: float) -> Self:
        """Hours up to the time ``since`` do not count, because the fit has learned from them."""
        origins, per_hour = windows.shape[0], now.base.shape[1]
        hours = len(now.time) // origins
        back = windows.steps_back(np.arange(1, days + 1))
        times = (windows.future["trend"][:, :1] * windows.steps_per_day - back + 0.25) // 1
        # `first` is in the earliest origin that has that day, so no origin sees a later one's data.
        _, first, which = np.unique(times, return_index=True, return_inverse=True)
        rows = Rows.read(windows.earlier(first // days, back.ravel()[first], DAYS))
        counts = np.isfinite(rows.inputs).all(axis=1) & (rows.time > since)

        origin = np.arange(origins).repeat(hours)
        earlier, leads = which.reshape(back.shape)[origin], rows.lead.reshape(-1, hours)
        hour = np.zeros((len(leads), hours + 2), int)  # where each lead is, if the clock changed
        for place in reversed(range(hours)):
            hour[np.arange(len(leads)), leads[:, place]] = place
        hour = hour[earlier, now.lead[:, None]]
        sources = earlier * hours + hour

        steps = (hour * per_hour - back[origin])[..., None] + np.arange(per_hour)
        observed = np.where(windows.past["filled"] == 0, windows.past["load"], np.nan)
        load = observed[origin[:, None, None], steps.clip(max=-1)]
        load[(steps >= 0) | ~counts[sources][..., None]] = np.nan
        for values in (rows.inputs, rows.base, rows.time):
            np.nan_to_num(values, copy=False)  # rows from before the series, or without weather
        return cls(rows, sources, load)
