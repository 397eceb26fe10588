"""What a command does with one series. These run in the workers."""

import pandas as pd

from loadbook.data.reader.reading import Reading
from loadbook.evaluation.backtest import DEFAULT_STORE, plan, run
from loadbook.evaluation.forecast import check_history, forecast
from loadbook.evaluation.metrics import score, skill
from loadbook.forecaster import Forecaster
from loadbook.horizon import Horizon


def backtest_one(
    models: dict[str, Forecaster], days: int | None, horizon: Horizon, cache: bool, reading: Reading
) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The forecasts, the scores, and the series' section of the report."""
    from loadbook.display.report import section  # `forecast` need not wait for matplotlib

    series = reading.series
    if "blend" in models:
        check_history(series)
    jobs = plan(series, models, days, horizon)
    forecasts = run(jobs, DEFAULT_STORE if cache else None, intervals=True)
    scores = score(forecasts).reset_index()
    scores.insert(7, "temperature", "ex post" if "temperature" in series.frame else "none")
    scores["skill"] = scores["model"].map(skill(series, forecasts))
    return forecasts, scores, section(series, forecasts, reading.notes, reading.faults)


def forecast_one(
    model: Forecaster, horizon: str, issue_time: str | None, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    table = forecast(reading.series, model, horizon=horizon, issue_time=issue_time)
    return table, [*reading.notes, *table.attrs["notes"]]
