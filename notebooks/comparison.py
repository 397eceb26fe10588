# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% tags=["remove-cell"]
# On Colab, this installs Loadbook. Anywhere else it does nothing.
import subprocess
import sys
from importlib.metadata import version

ADDRESS = ""  # `make address` writes it

if "google.colab" in sys.modules:
    if not ADDRESS:
        raise RuntimeError("Set ADDRESS, above, to the git URL of this book.")
    keep = [f"{name}=={version(name)}" for name in ("numpy", "tensorflow")]
    pip = [sys.executable, "-m", "pip", "install", f"git+{ADDRESS}", *keep]
    install = subprocess.run(pip, capture_output=True, text=True)
    if install.returncode:
        raise RuntimeError(f"Loadbook did not install:\n{install.stderr}")

# %% [markdown]
# # All methods on equal terms
#
# Each paper wins on its own data, against rivals of its own choosing. Here they all get one task: fit
# once, then forecast each of the last 364 days from its midnight. All get the same hourly load,
# calendar and observed temperature, and each reads of those what its authors chose.
#
# The exhibits are from a recorded run on every series, in which the papers' methods have the settings
# that they get by name, those of `quick`. Below each you can unfold what this page has just computed.
# Under `quick` that is three series; the networks, the forests and the blend learn from fewer days; and the later sections use
# one series and fewer models, and test a week ahead on 91 days.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
record = False

# %% tags=["hide-input"]
import json
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from loadbook import backtest, by_name, score
from loadbook.algorithms import chaos
from loadbook.algorithms.weights import optimal_weights
from loadbook.data import comparison
from loadbook.data.comparison import DISTINCT, TEST_DAYS, WITH_PEERS, hourly
from loadbook.display.page import Page
from loadbook.display.plots import ranking, trends
from loadbook.evaluation.ranking import (
    confidence_set,
    daily_errors,
    pooled,
    relative,
)
from loadbook.evaluation.recording import Recording
from loadbook.evaluation.significance import holm_p_values
from loadbook.models.combination import Combination
from loadbook.models.crossed import LightGBMWithModes

page = Page("comparison", profile, record, led_by_record=True)

# %% [markdown]
# ## The field
#
# | Paper | Its method | Its parts |
# |---|---|---|
# | {doc}`Chen et al. <lstm-lightgbm>` | `lstm-lightgbm` | `lstm`, `lightgbm` |
# | {doc}`Cui et al. <mg-kelm>` | `mg-kelm`, decomposing only the past | `kelm` |
# | {doc}`Shi et al. <cnn-deep-forest>` | `cnn-deep-forest` | `image-forest`, a forest on the same image |
#
# Beside them stand two baselines, our own {doc}`blend <blend>`, and two outside peers. **mlforecast** runs
# LightGBM on lags, rolling means, calendar and temperature, with the best of eight settings on the year
# before each test year. **Chronos-2** is Amazon's pretrained model, which reads the last 2,048 hours
# with temperature and days off. The peers are slow or need other libraries, so their forecasts for
# seven series are recorded apart, by `make record-mlforecast record-chronos`.
#
# No model is refitted. But Chronos-2 and the blend both read weeks of recent load, and so they adapt as
# the test year passes. The papers' methods read less, and cannot learn from it.
#
# The series are 18 distinct zones of GEFCom2012, three BigDEAL utilities, New England, Victoria and
# Switzerland ({doc}`credits </book/reference/data>`).

# %%
METHODS = ["lstm-lightgbm", "mg-kelm", "cnn-deep-forest"]
PARTS = ["lstm", "lightgbm", "kelm", "image-forest"]
models = {
    n: by_name(n) for n in ["blend", *METHODS, *PARTS, "vanilla", "naive-week"]
}

full = profile == "paper"
if not full:
    for name, days in {
        "lstm": 128,
        "cnn-deep-forest": 150,
        "image-forest": 150,
    }.items():
        models[name] = replace(models[name], max_examples=days)
    models["blend"] = replace(models["blend"], max_days=364)  # for Binder's memory
    models["lstm-lightgbm"] = Combination((models["lstm"], models["lightgbm"]))


def run(series, models, test_days=TEST_DAYS, **options):
    """Every model on every series."""
    options |= {"test_days": test_days, "store": page}
    tables = [backtest(one, models, **options) for one in series]
    return pd.concat(tables, ignore_index=True)


series = {name: hourly(name) for name in (DISTINCT if full else WITH_PEERS[:3])}
forecasts = run(series.values(), models)

seven = [name for name in WITH_PEERS if name in series]
peers = Recording("peers")
theirs = [
    table.assign(model=peer, origin=table.time.dt.normalize())
    for name in seven
    for peer, table in peers.forecasts(series[name]).items()
]
with_peers = pd.concat([forecasts[forecasts.series.isin(seven)], *theirs])
with_peers = with_peers.replace({"model": {"Chronos2": "chronos-2"}}).reset_index()

# %% [markdown]
# ## The leaderboard
#
# Series differ in size and in difficulty, and two zones have zeros, where a percentage error does not
# exist. So we divide each mean absolute error (MAE) by that of `naive-week` on the same series, and
# take the geometric mean over series. Its interval comes from resampling runs of days.

# %%
daily = {
    f"{len(series)} series": daily_errors(forecasts),
    f"{len(seven)} series, with the peers": daily_errors(with_peers),
}
boards = {title: relative(errors, "naive-week") for title, errors in daily.items()}
everywhere, among_peers = daily.values()

# %% tags=["hide-input"]
page.figure(
    ranking(boards, "MAE relative to naive-week"),
    "Fig. 1",
    "The leaderboard, with 95% bootstrap intervals. The intervals share the uncertainty of the "
    "baseline, so two may overlap though their models differ: see Fig. 2.",
    alt="Two ranked dot plots of relative error, with intervals. Table 1 has the left one's values.",
)
by_series = everywhere.swaplevel(axis=1)
sets = [confidence_set(by_series[name]) for name in series]
board = next(iter(boards.values()))
table = board.set_axis(["Relative MAE", "From", "To"], axis="columns")
table["Best on"] = everywhere.mean().unstack().idxmin().value_counts()
table["In the confidence set on"] = pd.Series(sets).explode().value_counts()
table = table.fillna(0).astype(dict.fromkeys(table.columns[3:], int))
page.table(
    table.rename_axis("Model"),
    "Table 1",
    f"The leaderboard over {len(series)} series. The last columns count series. A series' model "
    "confidence set holds the models that cannot be told from its best, at the 5% level.",
)
mape = score(with_peers).mape.unstack("series")[seven]
better_peer = mape.loc[["mlforecast", "chronos-2"]].min()
mape["Against the better peer"] = np.exp(np.log(mape / better_peer).mean(axis=1))
mape = mape.sort_values("Against the better peer")
runs = dict.fromkeys(
    f"{fit['command']} at commit {fit['commit']}, on {fit['device']}"
    for fit in peers.fits().values()
)
page.table(
    mape.rename_axis("Model"),
    "Table 2",
    "MAPE (%), and the geometric mean of its ratio to that of each series' better peer. The "
    f"peers' forecasts are recorded: {'; '.join(runs)}.",
)

# %% [markdown]
# The test years of three of these series helped to set the blend's constants:
# {doc}`its chapter <blend>` names them. The test years of Table 2 did not.
#
# ## Which differences are real?
#
# We give each model one loss a day, its mean over the series, and test every pair by Diebold and
# Mariano's test. So many tests would raise false alarms by chance, which Holm's correction prevents.

# %%
losses = pooled(among_peers, "naive-week")
losses = losses[losses.mean().sort_values().index]
p_values = holm_p_values(losses)
better = np.sign(losses.mean().to_numpy() - losses.mean().to_numpy()[:, None])

# %% tags=["hide-input"]
figure, axis = plt.subplots(figsize=(7, 5.6))
signs = better * (p_values.to_numpy() < 0.05)
axis.imshow(signs, cmap="RdBu", vmin=-2, vmax=2)
for (row, column), sign in np.ndenumerate(signs):
    mark = "" if row == column else "=+−"[int(sign)]
    axis.text(column, row, mark, ha="center", va="center")
axis.set_xticks(range(len(signs)), losses.columns, rotation=45, ha="right")
axis.set_yticks(range(len(signs)), losses.columns)
axis.grid(False)
page.figure(
    figure,
    "Fig. 2",
    f"Is the row's model better (+) or worse (−) than the column's, at the 5% level after Holm's "
    f"correction? On the {len(seven)} series with peers. Their model confidence set holds "
    f"{', '.join(confidence_set(losses))}.",
    alt="A square grid of pairs of models, each marked better, worse or not distinguishable.",
)

# %% [markdown]
# ## Where the errors fall
#
# From here on an error is in per cent of its series' mean load in the test year, and we average over
# the series. Victoria's months are turned by half a year, so that summer is summer.

# %%
rows = forecasts.dropna(subset="actual").copy()
unit = rows.groupby("series").actual.transform("mean") / 100
rows[["actual", "forecast"]] = rows[["actual", "forecast"]].div(unit, axis=0)
rows["error"] = (rows.forecast - rows.actual).abs()

month = rows.time.dt.month + 6 * (rows.series == "vic-elec")
SEASONS = np.array(["Winter", "Spring", "Summer", "Autumn"])
seasons = (
    rows.error.groupby([rows.model, SEASONS[month % 12 // 3]]).mean().unstack()
)
holidays = pd.concat({name: one.frame.holiday for name, one in series.items()})
on_holiday = holidays.reindex(pd.MultiIndex.from_frame(rows[["series", "time"]]))
peaks = rows.groupby(["model", "series", "origin"])[["actual", "forecast"]].max()
where = seasons[SEASONS].assign(
    Holidays=rows[on_holiday.to_numpy()].groupby("model").error.mean(),
    Peak=(peaks.forecast - peaks.actual).abs().groupby("model").mean(),
)

# %% tags=["hide-input"]
LEADERS = ["blend", *METHODS, "vanilla"]
by_hour = rows.pivot_table("error", rows.time.dt.hour, "model")[LEADERS]
page.figure(
    trends(
        by_hour,
        "Hour of the day, and so hours from the origin",
        "Error (% of mean load)",
    ),
    "Fig. 3",
    "The mean absolute error at each hour.",
    alt="A curve of error over the hours of the day for each of five models.",
)
page.table(
    where.loc[board.index].rename_axis("Model"),
    "Table 3",
    "The mean absolute error by season, on public holidays, and in the height of the daily peak, "
    "in per cent of the mean load.",
)

# %% [markdown]
# ## What accuracy costs
#
# Each point is one whole command, timed alone by `benchmarks/costs.py`: start Python, read the series,
# fit, and backtest a year. Loadbook's models also make their intervals, which takes a second fit.

# %% tags=["hide-input"]
measured = json.loads((peers.folder / "costs.json").read_text())
costs = pd.DataFrame(measured["commands"]).T
costs["MAPE"] = mape[measured["series"]]
figure, axes = plt.subplots(1, 2, figsize=(8, 3.8), sharey=True)
for axis, (column, label) in zip(
    axes,
    {"seconds": "Seconds", "megabytes": "Peak memory (MB)"}.items(),
    strict=True,
):
    shown = costs.drop("naive-week")
    axis.scatter(shown[column], shown.MAPE, s=18)
    for name, point in shown.iterrows():
        place = point[column], point.MAPE
        axis.annotate(name, place, (4, 2), textcoords="offset points", fontsize=8)
    axis.set(xlabel=label, xscale="log" if column == "seconds" else "linear")
    axis.margins(x=0.22)
    axis.xaxis.set_major_formatter("{x:,g}")
    axis.xaxis.set_minor_formatter("")
axes[0].set_ylabel("MAPE (%)")
page.figure(
    figure,
    "Fig. 4",
    f"Accuracy against cost, on {measured['series']}. The costs are recorded: "
    f"{measured['command']} at commit {measured['commit']}, on {measured['device']}.",
    alt="Two scatter plots of each model's error, against its time and against its memory.",
)

# %% [markdown]
# ## Further ahead, and with less history
#
# Two changes to the task. First each forecast reaches a week. Then the fit gets only the last weeks
# before the same test year, so that it must forecast seasons that it has never seen.

# %%
few = [
    series[name] for name in (["gefcom-3", "bigdeal-1"] if full else ["bigdeal-1"])
]
cheap = ["blend", "lightgbm", "vanilla"]
leaders = {
    name: models[name] for name in [*(LEADERS if full else cheap), "naive-week"]
}

# A week ahead, the blend has seven times the machines, which Binder could not hold.
lighter = {} if full else {"blend": replace(models["blend"], max_days=182)}
week = run(few, leaders | lighter, TEST_DAYS if full else 91, horizon="7d")
week["days"] = (week.step - 1) // 24 + 1
by_horizon = score(week, ["days", "model"]).mape.unstack()

by_history = pd.DataFrame(
    {
        weeks: score(
            run([one[-24 * (7 * weeks + TEST_DAYS) :] for one in few], leaders),
            ["model"],
        ).mape
        for weeks in ([9, 13, 26, 52, 104] if full else [9, 52])
    }
).T

# %% tags=["hide-input"]
on = " and ".join(one.name for one in few)
page.figure(
    trends(by_horizon[list(leaders)], "Days ahead", "MAPE (%)", log=True),
    "Fig. 5",
    f"Error against horizon, on {on}. The temperature is still the observed one, which flatters "
    "the later days.",
    alt="A curve of error over the days ahead for each model.",
)
page.figure(
    trends(by_history, "Weeks of history in the fit", "MAPE (%)", log=True),
    "Fig. 6",
    f"Error against the length of the history, on {on}.",
    alt="A curve of error over the length of history for each model.",
)

# %% [markdown]
# ## With a real weather forecast
#
# So far every model has known tomorrow's temperature. BigDEAL also has forecasts of it for 2018, so
# there we can pay the true price. The models learn from observed temperature in both columns.

# %%
utilities = ["bigdeal-1", "bigdeal-2", "bigdeal-3"][: 3 if full else 1]
days_in_2018 = len(series["bigdeal-1"]["2018":]) // 24
weather = pd.DataFrame(
    {
        kind: score(
            run(map(read, utilities), leaders, days_in_2018), ["model"]
        ).mape
        for kind, read in {
            "Observed": hourly,
            "Forecast": comparison.ex_ante,
        }.items()
    }
)

# %% tags=["hide-input"]
page.table(
    weather.rename_axis("Model"),
    "Table 4",
    f"MAPE (%) in 2018 on {', '.join(utilities)}, by the temperature that the models are given for "
    "the day to forecast.",
)

# %% [markdown]
# ## Against an operator
#
# The Swiss data holds the operator's own day-ahead forecast. The contest is not even: the operator issues
# its forecast earlier, on the day before, and has no observed weather for the day ahead. We have not
# checked that it forecasts exactly the quantity that is published as the actual load.

# %% tags=["hide-input"]
if full:  # the Swiss series is a download
    swiss = with_peers[with_peers.series == "entsoe-ch"]
    operator = swiss[swiss.model == "blend"].assign(model="The operator")
    operator["forecast"] = comparison.swiss_operator()[operator.time].to_numpy()
    both = pd.concat([swiss, operator])
    both = both[both.time.isin(operator.dropna(subset="forecast").time)]
    table = score(both, ["model"]).sort_values("mape")
    table = table[["mape", "mae"]].set_axis(
        ["MAPE (%)", "MAE (MW)"], axis="columns"
    )
    page.table(
        table.rename_axis("Model"),
        "Table 5",
        "Switzerland in 2017, in the hours that have an operator's forecast.",
    )
else:
    page.recorded("Table 5")

# %% [markdown]
# ## Crossing the papers
#
# Does one paper's idea help another's model?
#
# - **Trailing VMD for LightGBM.** The trees also get three modes of the last two weeks. The modes hold
#   the latest load, which the paper's trees lack, so the control gets that value too.
# - **Chaos windows for the LSTM.** In place of 168 hours it reads the window that chaos analysis finds
#   in the history, but at least the 24 hours that it forecasts.
# - **Optimal weights over the three methods.** Each day's weights come from all the earlier test days.
#   The first two weeks, and the control, use the plain mean.


# %%
def with_chaos_window(one):
    window = chaos.analyse(one.filled_load[: -24 * TEST_DAYS]).window()
    return run([one], {"with": replace(models["lstm"], length=max(window, 24))})


def combined(rows):
    table = rows.pivot(index="time", columns="model", values="forecast")[METHODS]
    template = rows[rows.model == METHODS[0]]
    errors = table.to_numpy() - template[["actual"]].to_numpy()
    weights = np.full(table.shape, 1 / 3)
    for origin in range(14 * 24, len(table), 24):
        known = errors[:origin][np.isfinite(errors[:origin, 0])]
        weights[origin : origin + 24] = optimal_weights(known)
    ways = {"with": (table * weights).sum(axis=1), "without": table.mean(axis=1)}
    return pd.concat(
        template.assign(model=k, forecast=v.to_numpy()) for k, v in ways.items()
    )


crossed = [series[name] for name in seven] if full else few
trees = {"with": LightGBMWithModes(), "without": LightGBMWithModes(modes=0)}
lstm = forecasts[
    forecasts.series.isin(one.name for one in crossed) & (forecasts.model == "lstm")
]
trials = {
    "Trailing VMD for LightGBM": [run(crossed, trees)],
    "Chaos windows for the LSTM": [
        *map(with_chaos_window, crossed),
        lstm.assign(model="without"),
    ],
    "Optimal weights": [
        combined(forecasts[forecasts.series == name]) for name in series
    ],
}

# %% tags=["hide-input"]
table = {}
for idea, parts in trials.items():
    errors = daily_errors(pd.concat(parts, ignore_index=True))
    change = 100 * (relative(errors, "without").loc["with"] - 1)
    answer = (
        "helps" if change.high < 0 else "hurts" if change.low > 0 else "cannot tell"
    )
    table[idea] = [errors["with"].shape[1], *change, answer]
columns = ["Series", "Change in MAE (%)", "From", "To", "Answer"]
page.table(
    pd.DataFrame.from_dict(table, "index", columns=columns).rename_axis("Idea"),
    "Table 6",
    "Each idea against its control, with a 95% bootstrap interval. That covers the choice of days; "
    "each network has one seed.",
)
first, *_, last = board.ratio[METHODS].sort_values().index
page.finding(
    f"On {len(series)} series, the best of the papers' methods is {first}, with "
    f"{board.ratio[first]:.2f} of the error of repeating last week, and the weakest is {last}, with "
    f"{board.ratio[last]:.2f}. Our blend has {board.ratio['blend']:.2f}. On {len(seven)} series its MAPE is "
    f"{mape.iloc[:, -1]['blend']:.2f} of that of the better of Chronos-2 and a tuned mlforecast."
)

# %% [markdown]
# ## Which method, when
#
# This is our reading of the recorded run. The papers' methods had their `quick` settings, and one seed:
# their own chapters show what longer training gives.
#
# | If | Use | Because |
# |---|---|---|
# | You want the least error | `blend` | It leads Table 1, and takes seconds. |
# | You have under a year of history | `blend` | The others cannot forecast a season that they have not seen (Fig. 6). |
# | You want one simple model, and weather drives your load | `kelm` | It fits in under a second, and beats its own decomposed form. It reads no calendar. |
# | You want one simple model, and the calendar drives your load | `lightgbm` | It beats `kelm` on Victoria and Switzerland (Table 2). |
# | You can train nothing | `chronos-2` | It is about as good as a tuned mlforecast, but slow on a CPU. |
# | You want one of the papers' whole methods | `lstm-lightgbm` | It is the best of the three, and beats both its parts. |
# | You need a yardstick | `naive-week` and `vanilla` | Anyone can rebuild them. |
#
# We found no case for VMD of the past, nor for the CNN and deep forest: each loses to its own simpler part.

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: does the measure decide?
#
# Rank the models by the geometric mean of their RMSE, and by that of their MAE. Which change places?

# %% tags=["solution"]
print(np.log(score(forecasts)[["rmse", "mae"]]).groupby("model").mean().rank())
# RMSE punishes rare large errors, so a model that fails on holidays falls.

# %% [markdown]
# ### Exercise 2: how many days does it take?
#
# Find the model confidence set of `bigdeal-1` from its first 14, 56 and 364 test days.

# %% tags=["solution"]
for days in (14, 56, 364):
    print(days, confidence_set(by_series["bigdeal-1"].head(days)))
# Few days leave many models standing. A paper that tests on one week can rank almost nothing.

# %% [markdown]
# ### Exercise 3: an oracle
#
# Each day, pick the paper's method that turns out best. How far below the best single method is that,
# and why can no forecaster do it?

# %% tags=["solution"]
three = by_series["bigdeal-1"][METHODS]
print(
    f"{three.min(axis=1).mean() / three.mean().min():.2f} of the best method's error"
)
# The choice uses the day's own load, so it looks ahead.

# %% [markdown]
# ### Exercise 4: a project on refitting
#
# Every model here is fitted once for a year. How much does each gain from a monthly refit?
#
# Hints:
#
# - Cut the series at the end of each month, and backtest that month alone.
# - `gefcom-10` jumps to a new level in 2008. Compare it with a steady zone.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
