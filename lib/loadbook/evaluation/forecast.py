"""Forecast on from the last observed load, just as a backtest would from that origin."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from loadbook.errors import LoadbookError
from loadbook.evaluation.backtest import check, run
from loadbook.evaluation.job import Job
from loadbook.forecaster import QUANTILES, Forecaster
from loadbook.horizon import Horizon
from loadbook.series import HOUR, LoadSeries

MIN_WEEKS = 8


def forecast(
    series: LoadSeries, model: Forecaster, *, horizon: str = "1d", issue_time: str | None = None
) -> pd.DataFrame:
    """The columns are series, time, forecast and q05 to q95. ``attrs["notes"]`` says how it went.

    The rows after the last load give the coming temperature. Without it, the model is fitted
    without any. With an ``issue_time`` it forecasts the next day from that time on the last one.
    """
    check_history(series)
    reach = Horizon.parse(horizon, issue_time=issue_time)
    # A last spike is a gap like any other, but a long run of zeros stands for load to come.
    spike = (series.recorded_steps - series.observed_steps) * series.step <= 3 * HOUR
    end = series.recorded_steps if spike else series.observed_steps
    series = _extended(series, end + reach.steps(series) + 2 * series.steps_per_day)
    reach, origin, notes = _origin(series, reach, end)
    series = series[: reach.ends(series, np.array([origin]))[0]]
    job = _FromOneOrigin(model, series, reach, origin)
    if lack := _lack_of_weather(job):
        job = replace(job, series=replace(series, frame=series.frame[["load", "holiday"]]))
        notes.append(f"{lack}, so the model was trained without temperature.")
    check("the model", job)
    table = run({(series.name, ""): job}, store=None, intervals=True)
    table = table[["series", "time", "forecast", *QUANTILES]]
    table.attrs["notes"] = notes
    return table


def check_history(series: LoadSeries) -> None:
    # Days rather than steps, so that a clock change or a gap does not spoil eight weeks.
    days = series.dates[np.isfinite(series.load)].nunique()
    if days < 7 * MIN_WEEKS:
        raise LoadbookError(
            f"{series.name}: the history is too short: it has load on {days} days, "
            f"and needs {MIN_WEEKS} weeks ({7 * MIN_WEEKS} days)."
        )


@dataclass(frozen=True)
class _FromOneOrigin(Job):
    def candidates(self) -> np.ndarray:
        return np.array([self.start])


def _extended(series: LoadSeries, length: int) -> LoadSeries:
    time = pd.date_range(series.time[0], periods=length, freq=series.step, name="time")
    frame = series.frame.reindex(time)
    frame["holiday"] = time.tz_localize(None).normalize().isin(series.holidays)
    return replace(series, frame=frame)


def _origin(series: LoadSeries, horizon: Horizon, end: int) -> tuple[Horizon, int, list[str]]:
    """The origin, and the horizon that has the model train on origins at that time of day."""
    clock = series.time[end].tz_localize(None) - series.dates[end]
    if not horizon.for_tomorrow:
        if end in horizon.origins(series, end):
            return horizon, end, []
        return replace(horizon, at=clock), end, []
    issue = int(series.position(series.dates[[end - 1]] + horizon.at)[0])
    # With load up to midnight, an issue at 00:00 is due now.
    if issue == end or clock == horizon.at:
        return horizon, end, []
    if issue > end:
        note = "The load ends before the issue time, so the forecast is made from where it ends."
        return replace(horizon, at=clock), end, [note]
    return horizon, issue, [f"The load from {series.time[issue].isoformat()} on was not used."]


def _lack_of_weather(job: Job) -> str:
    series = job.series
    if "temperature" not in series.frame:
        return "No temperature is given"
    ahead = series.frame["temperature"].to_numpy()[job.start :]
    if np.isnan(ahead).mean() > 0.1:
        return "No future temperature is given for all of the horizon"
    if not len(job.origins) or job.history_days < job.model.min_history_days:
        return "Too little past temperature is given"
    return ""
