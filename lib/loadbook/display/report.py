"""A backtest's report: one HTML page that needs no other file."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from loadbook.display.markup import as_text, render, table_data
from loadbook.display.plots import STYLE, as_png
from loadbook.evaluation.metrics import score, skill
from loadbook.evaluation.significance import daily_losses, holm_p_values
from loadbook.series import DAY, LoadSeries

COLUMNS = {"mae": "MAE", "rmse": "RMSE", "mape": "MAPE (%)", "coverage": "90% interval covers (%)"}
MOST_FAULTS = 50


def report(sections: Sequence[str], failures: Sequence[str] = ()) -> str:
    """The whole page, from each series' :func:`section`, and why any other has none."""
    return render("report", sections, failures, file="report.html")


def section(
    series: LoadSeries,
    forecasts: pd.DataFrame,
    notes: Sequence[str] = (),
    faults: pd.DataFrame | None = None,
) -> str:
    """One series' ranking, errors and faults, as HTML."""
    rows = forecasts.dropna(subset="actual")
    if rows.empty:
        return render("unscored", series.name, notes, file="report.html")
    clock = rows["time"].dt.tz_localize(None)
    rows = rows.assign(error=(rows["forecast"] - rows["actual"]).abs(), day=clock.dt.normalize())
    table = ranking(series, rows)
    best, holiday = table.index[0], rows["day"].isin(series.holidays)
    kind = np.select([holiday, clock.dt.day_of_week >= 5], ["Holidays", "Weekends"], "Workdays")
    by_kind = rows.assign(kind=kind).pivot_table("error", "model", "kind").loc[table.index]
    days = rows[rows["model"] == best].groupby("day")[["error", "actual", "forecast"]].mean()
    worst = days.nlargest(10, "error").set_axis(["MAE", "Mean load", "Mean forecast"], axis=1)
    worst.index = [
        f"{day:%Y-%m-%d, %A}" + ", holiday" * (day in series.holidays) for day in worst.index
    ]
    shown = {
        "name": series.name,
        "best": best,
        "days": f"{len(days)} days, {days.index[0]:%Y-%m-%d} to {days.index[-1]:%Y-%m-%d}",
        "ex_post": "temperature" in series.frame,
        "ranking": _cells(table.rename_axis("Model")),
        "figure": _figure(rows.assign(hour=clock.dt.hour), list(table.index)),
        "by_kind": _cells(by_kind.rename_axis("Model")),
        "worst": _cells(worst.rename_axis("Day")),
        "notes": notes,
        "faults": None,
    }
    if faults is not None and len(faults):
        longest = faults.nlargest(MOST_FAULTS, "steps").sort_index()
        longest = longest.set_axis(["Kind", "From", "Steps", "First value"], axis=1)
        shown["faults"] = _cells(longest.set_index(["From"])), len(faults)
    return render("section", shown, file="report.html")


def ranking(series: LoadSeries, forecasts: pd.DataFrame) -> pd.DataFrame:
    """The models by their MAE, with their skill and whether the best is significantly better."""
    scores = score(forecasts, ["model"]).sort_values("mae")
    table = scores.filter(COLUMNS).dropna(axis=1, how="all").rename(columns=COLUMNS)
    table.insert(1, "Skill against last week (%)", 100 * skill(series, forecasts))
    losses = daily_losses(forecasts, (forecasts["forecast"] - forecasts["actual"]).abs())
    reach = ceil((forecasts["time"] - forecasts["origin"] + series.step).max() / DAY - 0.05)
    verdicts = pd.Series("too few days", table.index)
    if len(losses) >= 2 * reach + 5:
        p_values = holm_p_values(losses, max(reach, 1))[table.index[0]]
        verdicts = p_values.map(lambda p: f"{'yes' if p < 0.05 else 'cannot tell'} (p = {p:.1g})")
    verdicts[table.index[0]] = ""
    return table.assign(**{"Worse than the best?": verdicts})


def _cells(table: pd.DataFrame) -> dict[str, Any]:
    def write(value: object) -> str:
        """A small feeder in MW needs more than two decimals."""
        return (
            f"{value:.3g}" if isinstance(value, float) and 1e-9 < abs(value) < 1 else as_text(value)
        )

    return table_data(table, write)


def _figure(rows: pd.DataFrame, models: list[str]) -> str:
    best = rows[rows["model"] == models[0]].drop_duplicates("time", keep="last")
    best = best[best["day"] > best["day"].max() - 14 * DAY].set_index("time")
    best = best.asfreq(best.index.diff().min()) if len(best) > 1 else best  # gaps stay gaps
    clock = best.index.tz_localize(None)
    with plt.style.context(STYLE):
        figure, (recent, hours) = plt.subplots(2, figsize=(9, 5.6), dpi=100)
        if "q05" in best:
            recent.fill_between(
                clock, best["q05"], best["q95"], alpha=0.25, lw=0, label="90% interval"
            )
        recent.plot(clock, best["actual"], color="black", linewidth=1, label="Actual")
        recent.plot(clock, best["forecast"], linewidth=1, label=models[0])
        recent.set(title="The last two weeks", ylabel="Load")
        by_hour = rows.pivot_table("error", "hour", "model")[models]
        for model, errors in by_hour.items():
            hours.plot(errors, marker="o", markersize=3, label=model)
        hours.set(
            title="Error by hour of the day", ylabel="MAE", ylim=(0, None), xticks=range(0, 24, 3)
        )
        for axis in (recent, hours):
            axis.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return as_png(figure, dpi=100)
