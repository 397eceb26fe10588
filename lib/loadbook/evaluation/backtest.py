"""Fit once before a test period, then forecast it origin by origin."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from tqdm import tqdm

from loadbook.errors import LoadbookError
from loadbook.evaluation.cache import Cache
from loadbook.evaluation.intervals import conformal
from loadbook.evaluation.job import Job, Store
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon
from loadbook.origins import targets
from loadbook.series import DAY, LONGEST_FILL_DAYS, LoadSeries

DEFAULT_STORE = Cache()


def backtest(
    series: LoadSeries,
    models: Mapping[str, Forecaster],
    *,
    test_days: int | None = None,
    horizon: str = "1d",
    every_step: bool = False,
    issue_time: str | None = None,
    intervals: bool = False,
    seeds: int | None = None,
    store: Store | None = DEFAULT_STORE,
) -> pd.DataFrame:
    """Each model's forecasts for the series' last ``test_days`` local days.

    By default those are the last fifth of the series, and at most 364. ``store=None`` turns the
    cache off, and ``every_step`` starts a forecast at each step.
    The columns are series, model, origin, time, step, actual and forecast.
    ``intervals`` adds q05 to q95, at the cost of a second fit. With an ``issue_time``, such as
    ``10:00``, each day is forecast at that time on the day before. ``seeds=3`` repeats it all
    with the seeds 0, 1 and 2, and adds a column for the seed.
    """
    reach = Horizon.parse(horizon, every_step, issue_time)
    if seeds is None:
        return run(plan(series, models, test_days, reach), store, intervals)
    if seeds < 1:
        raise LoadbookError(f"seeds counts the runs, so it is at least 1, not {seeds}.")
    tables = []
    for seed in range(seeds):
        seeded = {name: model.seeded(seed) for name, model in models.items()}
        jobs = plan(series, seeded, test_days, reach)
        tables.append(run(jobs, store, intervals).assign(seed=seed))
    return pd.concat(tables, ignore_index=True)


def plan(
    series: LoadSeries, models: Mapping[str, Forecaster], test_days: int | None, horizon: Horizon
) -> dict[tuple[str, str], Job]:
    """The jobs by series and model, all checked before any time is spent on one."""
    series = series[: series.recorded_steps]
    days = series.dates.unique()
    if test_days is None:
        test_days = int(np.clip(len(days) // 5, 1, 364))
    if not 0 < test_days < len(days):
        raise LoadbookError(
            f"{series.name}: cannot test on {test_days} days of a history of {len(days)}."
        )
    start = int(
        series.position(days[[-test_days]] + horizon.at - DAY * int(horizon.for_tomorrow))[0]
    )
    jobs = {name: Job(model, series, horizon, start) for name, model in models.items()}
    for name, job in jobs.items():
        check(name, job)
    return {(series.name, name): job for name, job in jobs.items()}


def run(jobs: Mapping[tuple[str, str], Job], store: Store | None, intervals: bool) -> pd.DataFrame:
    tables = []
    with tqdm(jobs.items(), unit="fit", leave=False, disable=None) as progress:
        for (series, model), job in progress:
            progress.set_description(f"{series}, {model}")
            table = _table(job, store)
            if intervals:
                table = conformal(table, _held_out(job, store))
            tables.append(table.assign(series=series, model=model)[["series", "model", *table]])
    return pd.concat(tables, ignore_index=True)


def _table(job: Job, store: Store | None) -> pd.DataFrame:
    return job.table((store.result(job) if store else job.run()).forecasts)


def _held_out(job: Job, store: Store | None) -> pd.DataFrame:
    try:
        return _table(job.rehearsal(), store)
    except LoadbookError:  # the model needs all the history that there is
        return targets(job.series, job.horizon, job.origins[:0]).assign(forecast=0.0)


def check(name: str, job: Job) -> None:
    """Refuse a job whose model lacks history or weather."""
    series, model, days = job.series, job.model, job.history_days
    if days < model.min_history_days:
        raise LoadbookError(
            f"{series.name}: the history is too short: {name} needs {model.min_history_days} days "
            f"of complete data before the first forecast, and there are {days}."
        )
    lacking = np.setdiff1d(job.candidates(), job.origins)
    if len(lacking):
        raise LoadbookError(
            f"{series.name}: the forecast from {series.time[lacking[0]]} meets a gap of over "
            f"{LONGEST_FILL_DAYS} days in the temperature. "
            "Fill the gap, or give --temperature-column none."
        )
