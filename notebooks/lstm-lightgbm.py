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
# # LSTM with LightGBM
#
# At midnight a grid operator needs the next day's 24 hourly loads, to decide which plants to run.
# Load follows the clock, the week and the weather, and it breaks its pattern on holidays.
# Chen, Hu, Yue, Du and Qi {cite}`chen` argue that no one model is good at all of this. A recurrent
# network follows a long, smooth history, but copes badly with switches such as "tomorrow is a
# holiday". Boosted trees handle switches well, but have no sense of sequence. So the authors train
# one of each, and take a weighted sum.
#
# This chapter rebuilds their experiment on their own data and tests each thing that they claim.
# If you want only the outcome, go to [the verdicts](#verdicts).
#
# Exhibits carry the paper's numbers; those numbered S1, S2 … are our additions. Our copy of the
# paper has its text but not its tables or figures, so we rebuild each from its description, and
# can compare only with the numbers that the text quotes.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
record = False  # `make record` sets this, to keep the results

# %% tags=["hide-input"]
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter, HourLocator
from statsmodels.stats.multitest import multipletests

from loadbook import backtest, load, score
from loadbook.algorithms.weights import optimal_weights
from loadbook.display.diagrams import diagram
from loadbook.display.page import Page
from loadbook.display.plots import curves
from loadbook.evaluation.claims import described, tested
from loadbook.evaluation.metrics import percentage_error
from loadbook.evaluation.significance import daily_losses, diebold_mariano, estimate
from loadbook.models.baselines import NaiveWeek, Vanilla
from loadbook.models.lstm import LSTM
from loadbook.models.rivals import BP, DBN, GBM, GP, SVM
from loadbook.models.tabular import LightGBM

page = Page("lstm-lightgbm", profile, record)

# %% [markdown]
# The `paper` profile uses the printed settings. The `quick`
# profile keeps the data, the split and the architectures, and makes only the cuts below. Where a
# `paper` run has been recorded, its tables stand under the ones that this page computed.

# %%
PROFILES = pd.DataFrame(
    {
        "LSTM epochs": {"quick": 12, "paper": 100},
        "Seeds, main comparison": {"quick": 3, "paper": 5},
        "Seeds, other experiments": {"quick": 1, "paper": 5},
        "Seeds, search for settings": {"quick": 0, "paper": 2},
        "Fits that cover 2007": {"quick": 1, "paper": 4},
    }
)
sizes = PROFILES.loc[profile].tolist()
epochs, main_seeds, other_seeds, search_seeds, fits_in_2007 = sizes
page.table(
    PROFILES.T.rename_axis("Setting"), "Table S1", "What the quick profile cuts."
)

# %% [markdown]
# ## The method
#
# The days are split in time order. Both models learn from the *training* days. The *validation*
# days, which neither has seen, show how each one errs, and that sets the weights. The *test* days
# are used only for scoring.

# %% tags=["hide-input"]
boxes = {
    "data": (4.0, 4.1, "data", "Hourly load, temperature, calendar and holidays"),
    "train": (1.3, 3.2, "data", "Training days (8/10)"),
    "validate": (4.0, 3.2, "data", "Validation days (1/10)"),
    "test": (6.7, 3.2, "data", "Test days (1/10)"),
    "fit": (1.3, 2.2, "model", "Fit the LSTM\nand LightGBM"),
    "errors": (4.0, 2.2, "model", "Each forecasts\nthese days"),
    "forecast": (6.7, 2.2, "model", "Each forecasts\nthese days"),
    "weights": (4.0, 1.2, "step", "Optimal weights\nfrom their errors"),
    "sum": (6.7, 1.2, "step", "Weighted sum"),
    "score": (6.7, 0.35, "data", "MAPE and RMSE"),
}
paths = ["data train fit errors forecast", "data validate errors weights sum"]
page.figure(
    diagram(boxes, [*paths, "data test forecast sum score"], height=4.5),
    "Fig. 1",
    "The flow of the combined forecast. Nothing flows back from the test days.",
    alt="Flow chart. Training days fit both models; their errors on validation days give the "
    "weights; the weighted sum of their forecasts for the test days is scored.",
)

# %% [markdown]
# ### The LSTM
#
# A long short-term memory network reads a sequence one step at a time, and carries a memory $c_t$
# along. At each step it joins its last output $a_{t-1}$ to the new input $x_t$, as
# $z_t = [a_{t-1}, x_t]$, and computes three *gates* between 0 and 1 and a candidate memory $g_t$:
#
# $$
# \begin{aligned}
# f_t &= \sigma(W_f z_t + b_f), & i_t &= \sigma(W_i z_t + b_i), \\
# o_t &= \sigma(W_o z_t + b_o), & g_t &= \tanh(W_g z_t + b_g).
# \end{aligned}
# $$
#
# Here $\sigma$ is the logistic function, and the $W$ and $b$ are learned. The gates say how much
# of the old memory to keep, how much of the candidate to add, and how much of the result to show:
#
# $$
# c_t = f_t \odot c_{t-1} + i_t \odot g_t, \qquad a_t = o_t \odot \tanh c_t,
# $$
#
# where $\odot$ multiplies element by element. Because the memory is updated by addition, what the
# network read a week ago can still reach its output, and the gradient can find its way back.

# %% tags=["hide-input"]
boxes = {
    "old": (0.7, 3.1, "data", "memory\n$c_{t-1}$"),
    "keep": (1.9, 3.1, "step", r"$\odot$"),
    "add": (3.9, 3.1, "step", "+"),
    "new": (7.2, 3.1, "data", "memory\n$c_t$"),
    "write": (3.9, 2.25, "step", r"$\odot$"),
    "tanh": (5.2, 2.45, "step", "tanh"),
    "show": (6.1, 2.25, "step", r"$\odot$"),
    "out": (7.2, 2.25, "data", "output\n$a_t$"),
    "f": (1.9, 1.35, "model", "forget gate\n$f_t$"),
    "i": (3.25, 1.35, "model", "input gate\n$i_t$"),
    "g": (4.55, 1.35, "model", "candidate\n$g_t$"),
    "o": (6.1, 1.35, "model", "output gate\n$o_t$"),
    "z": (3.9, 0.3, "data", "last output and new input, $z_t = [a_{t-1}, x_t]$"),
}
paths = [
    "old keep add new",
    "z f keep",
    "z i write add tanh show out",
    "z g write",
    "z o show",
]
page.figure(
    diagram(boxes, paths, height=3.55),
    "Fig. A1",
    "One LSTM cell at one step. The memory runs along the top.",
    alt="An LSTM cell. The forget gate scales the old memory, the input gate scales a candidate "
    "that is added to it, and the output gate scales the tanh of the sum to give the output.",
)

# %% [markdown]
# The paper stacks two layers of such cells and lets them read 168 hours. A dense layer turns the
# last output into all 24 loads at once. Inputs and targets are scaled to $[0, 1]$ by
# $(x - x_{\min}) / (x_{\max} - x_{\min})$, with both extremes taken from the training days.

# %% tags=["hide-input"]
boxes = {}
paths = [
    "first1 first2 first first168",
    "second1 second2 second second168 dense loads",
]
for x, hour in [(0.8, 1), (2.3, 2), (3.6, ""), (4.9, 168)]:
    boxes[f"input{hour}"] = (
        x,
        0.4,
        "data",
        f"inputs,\nhour {hour}" if hour else "…",
    )
    boxes[f"first{hour}"] = (x, 1.4, "model", "LSTM,\n50 units" if hour else "…")
    boxes[f"second{hour}"] = (x, 2.4, "model", "LSTM,\n100 units" if hour else "…")
    paths.append(f"input{hour} first{hour} second{hour}")
boxes["dense"] = (6.8, 2.4, "model", "dense layer,\n24 outputs")
boxes["loads"] = (6.8, 1.2, "data", "tomorrow's 24 loads,\nscaled back to kW")
page.figure(
    diagram(boxes, paths, height=2.85),
    "Fig. A2",
    "The network, unrolled over its input. Each row is one layer, with one set of weights.",
    alt="168 hourly inputs feed an LSTM layer of 50 units, then one of 100 units, whose last "
    "output passes through a dense layer to give 24 loads.",
)

# %% [markdown]
# ### LightGBM
#
# Gradient boosting adds up $M$ small regression trees. Each is fitted to the error that the trees
# before it have left, and is shrunk by a learning rate $\eta$:
#
# $$
# F(x) = F_0 + \eta \sum_{m=1}^{M} f_m(x).
# $$
#
# LightGBM makes this fast by sorting each input into a histogram, and by always splitting the leaf
# that gains most. A tree has one output, so each of tomorrow's hours is its own row $x$ of a table.

# %% tags=["hide-input"]
inputs = "temperature\nmonth\nday of the month\nhour\nweekend?\nholiday?\nload a day before"
boxes = {
    "row": (1.0, 1.4, "data", f"One row an hour:\n\n{inputs}"),
    "first": (3.6, 2.4, "model", "tree 1 fits the load"),
    "second": (3.6, 1.4, "model", "tree 2 fits what is left"),
    "last": (3.6, 0.4, "model", "… and so on, to tree $M$"),
    "sum": (5.7, 1.4, "step", "sum"),
    "load": (7.1, 1.4, "data", "that hour's\nload (kW)"),
}
paths = [
    "row first sum load",
    "row second sum",
    "row last sum",
    "first second last",
]
page.figure(
    diagram(boxes, paths, height=2.8),
    "Fig. A3",
    "LightGBM forecasts one hour from one row. A day's forecast is 24 rows.",
    alt="A row of seven inputs goes to each of a chain of trees, whose outputs are summed to "
    "give the load of one hour.",
)

# %% [markdown]
# ### The weights
#
# Let $e_i(t)$ be model $i$'s error at hour $t$. With weights $w$ that sum to one, the combination's
# squared error is $w^\top E w$, and a Lagrange multiplier gives its minimum:
#
# $$
# E_{ij} = \sum_t e_i(t)\, e_j(t), \qquad
# w = \frac{E^{-1} \mathbf{1}}{\mathbf{1}^\top E^{-1} \mathbf{1}}.
# $$
#
# A weight may be negative. On the hours that set the weights, the sum can never be worse than
# either part, since $w = (1, 0)$ was among the choices. So a gain is evidence only if it appears
# on *other* hours.
#
# ### The rivals
#
# The paper compares its pair with three others, which we join by the same weights.
#
# - **BP-SVM:** a network with one hidden layer, trained by back-propagation, and support vector
#   regression.
# - **DBN-LightGBM:** a deep belief network in the LSTM's place. Its layers first learn to
#   reconstruct their inputs, as restricted Boltzmann machines, and are then fine-tuned together.
# - **GBM-GP:** classic gradient boosting, and a Gaussian process.
#
# We add two baselines: the load a week ago, and Tao Hong's *vanilla* regression on calendar and
# temperature {cite}`gefcom2012`. For $N$ loads $y_t$ and their forecasts $\hat y_t$, the scores are
#
# $$
# \mathrm{MAPE} = \frac{100}{N} \sum_t \left| \frac{y_t - \hat y_t}{y_t} \right|, \qquad
# \mathrm{RMSE} = \sqrt{\frac{1}{N} \sum_t (y_t - \hat y_t)^2}.
# $$
#
# ## The data
#
# The paper uses zone 3 of the 2012 Global Energy Forecasting Competition {cite}`gefcom2012`, a part
# of a utility in the United States. Eleven weather stations come with it, but no map.
#
# The authors feed their models temperature *forecasts*. The data set has only observations, so all
# scores here are *ex post*: better than an operator, who must forecast the weather too, could get.

# %%
FIRST_DAY, LAST_DAY = "2006-11-29", "2008-06-29"
DAY = ("2008-05-10", "2008-05-10")  # the two periods that the paper scores
WEEK = ("2008-05-17", "2008-05-23")

zone = load("gefcom-3")[FIRST_DAY:LAST_DAY]
days = zone.dates.unique()
TENTH = round(len(days) / 10)
training_days = days[: -2 * TENTH]
validation_days = days[-2 * TENTH : -TENTH]
test_days = days[-TENTH:]

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, width_ratios=[2, 1], sharey=True)
daily = zone.frame.resample("D").mean()
parts = {
    "Training": training_days,
    "Validation": validation_days,
    "Test": test_days,
}
for (name, part), colour, marker in zip(
    parts.items(), ["0.6", "C1", "C0"], ".^s", strict=True
):
    megawatts = daily.load[part] / 1000
    look = {"color": colour, "marker": marker, "markersize": 3}
    left.plot(megawatts, linestyle="-", linewidth=0.8, label=name, **look)
    right.plot(daily.temperature[part], megawatts, linestyle="", **look)
left.set(xlabel="Date", ylabel="Daily mean load (MW)")
right.set(xlabel="Daily mean temperature (°F)")
figure.legend(loc="outside upper center", ncols=3)
page.figure(
    figure,
    "Fig. S1",
    f"Zone 3: {len(zone):,} hours, split into {len(training_days)} training, {TENTH} validation "
    f"and {TENTH} test days. The temperature is the mean of the stations.",
    alt="Daily load over 19 months peaks each winter and summer. Against temperature it forms "
    "a V. The validation days lie on the cold arm and the test days on the hot arm.",
)

# %% [markdown]
# Heating and cooling both raise the load. Notice that the validation days lie mostly on the cold
# arm of the V, while the test days climb the hot one. Weights that suit spring need not suit June.
#
# ## Choosing on validation data
#
# The paper leaves much unsaid. We settle each point by the error on the validation days, in a
# series from which the test days have been cut. `backtest` fits a model once, on all that precedes
# the days to forecast, and then forecasts each from its midnight.

# %%
trials = {}


def validation_mape(model, station, seeds=1):
    last_day = str(validation_days[-1].date())
    known = load("gefcom-3", station=station)[FIRST_DAY:last_day]
    runs = backtest(known, {"": model}, test_days=TENTH, seeds=seeds, store=page)
    return score(runs).mape.item()


stations = [None, *range(1, 12)]  # None is the mean of all
errors = [validation_mape(LightGBM(), station) for station in stations]
trials["Station"] = pd.Series(errors, ["mean", *stations[1:]])
station = stations[np.argmin(errors)]
print(f"Station {station} has the least validation error.")

# %% [markdown]
# LightGBM has picked the station, and every model will use it. Next come the models' own open
# settings. The paper gives LightGBM both 200 trees and 3,000 iterations, which in LightGBM are the
# same parameter, so we try both. Each rival gets a small search as well, so that none loses for
# want of care. The `quick` profile skips the slow searches and keeps the library's defaults, which
# are the winners of the recorded search.


# %%
def tuned(model, changes, seeds=search_seeds):
    """The model with the best of these changes to its settings."""
    if not seeds:
        return model
    variants = [replace(model, **change) for change in changes]
    errors = [validation_mape(variant, station, seeds) for variant in variants]
    labels = [
        ", ".join(f"{k}={v}" for k, v in change.items()) for change in changes
    ]
    trials[type(model).__name__] = pd.Series(errors, labels)
    return variants[np.argmin(errors)]


def with_lags(name, values):
    return [{"lags": lags, name: value} for lags in (1, 24) for value in values]


lstm = LSTM(length=168, units=(50, 100), learning_rate=0.01, epochs=epochs)
lstm_changes = [
    {"sees_target_day": True, "batch_size": 16, "stride_hours": 24},
    {"sees_target_day": True, "batch_size": 32, "stride_hours": 24},
    {"sees_target_day": True, "batch_size": 64, "stride_hours": 24},
    {"sees_target_day": True, "batch_size": 64, "stride_hours": 6},
    {"sees_target_day": False, "batch_size": 32, "stride_hours": 24},
]
trees = LightGBM(leaves=50, learning_rate=0.06, l1=0.1, l2=0.9)
singles = {
    "LightGBM": tuned(trees, [{"trees": 200}, {"trees": 3000}], seeds=1),
    "LSTM": tuned(lstm, lstm_changes),
    "BP": tuned(BP(), with_lags("units", [16, 64])),
    "SVM": tuned(SVM(), with_lags("cost", [1.0, 10.0])),
    "DBN": tuned(DBN(), with_lags("units", [(32, 16), (64, 32)])),
    "GBM": tuned(GBM(), with_lags("depth", [3, 6])),
    "GP": tuned(GP(), with_lags("subset", [1500, 3000])),
    "Last week": NaiveWeek(),
    "Vanilla": Vanilla(),
}

# %% [markdown]
# Table S2, folded below, lists every candidate with its validation error.

# %% tags=["hide-input", "hide-output"]
tried = pd.concat(trials, names=["Choice", "Candidate"])
won = tried == tried.groupby("Choice").transform("min")
page.table(
    pd.DataFrame({"Validation MAPE (%)": tried, "Chosen": np.where(won, "✓", "")}),
    "Table S2",
    "Every candidate that was tried. lags is the number of hourly loads that a rival reads; "
    "stride_hours is the distance between the LSTM's training examples.",
)

# %% [markdown]
# ## The experiment
#
# Each model is fitted on the training days, once for each seed, and forecasts the validation and
# the test days. Then each pair gets its weights from its validation errors.


# %%
def forecast(models, series, seeds, last_days=TENTH):
    """Forecasts for the last days, and for the validation days before them."""
    count = TENTH + last_days
    runs = backtest(series, models, test_days=count, seeds=seeds, store=page)
    in_test = runs.time >= series.dates.unique()[-last_days]
    return runs.assign(period=np.where(in_test, "test", "validation"))


def combine(forecasts, pairs=(("LSTM", "LightGBM"),), weights_from="validation"):
    """The test forecasts, with those of each weighted pair added."""
    tables = [forecasts]
    for _, run in forecasts.groupby("seed"):
        for pair in pairs:
            rows = run[run.model == pair[0]]
            members = np.array([run.forecast[run.model == name] for name in pair]).T
            errors = members - rows[["actual"]].to_numpy()
            weights = optimal_weights(errors[rows.period == weights_from])
            rows = rows.assign(forecast=members @ weights, weight=weights[0])
            tables.append(rows.assign(model="-".join(pair)))
    return pd.concat(tables, ignore_index=True).query("period == 'test'")


whole_zone = load("gefcom-3", station=station)
series = whole_zone[FIRST_DAY:LAST_DAY]
forecasts = forecast(singles, series, main_seeds)
pairs = [("LSTM", "LightGBM"), ("BP", "SVM"), ("DBN", "LightGBM"), ("GBM", "GP")]
test = combine(forecasts, pairs)

COMBINED = "LSTM-LightGBM"
PARTS = ["LightGBM", "LSTM"]
RIVALS = ["BP-SVM", "DBN-LightGBM", "GBM-GP"]
METHODS = [*PARTS, COMBINED, *RIVALS]

# %% [markdown]
# Two small helpers serve all the tables: one picks a period, and one averages over the seeds.


# %%
def during(forecasts, period):
    return forecasts[forecasts.origin.between(*period)]


def mean_scores(forecasts):
    scores = score(forecasts, by=["model", "seed"])
    return scores.groupby("model").mean().rename_axis("Model")


# %% [markdown]
# ## The exhibits
#
# ### How long should the input be?
#
# The authors vary the length of the input to show that the LSTM, unlike the trees, profits from a
# longer history. They do not list their lengths in the text, so we take one day, three days, one
# week and two weeks. For LightGBM, a length of $n$ means $n$ hourly loads, counted back from the
# same hour of the day before.

# %%
by_length = {}
for length in (24, 72, 168, 336):
    models = {
        "LSTM": replace(singles["LSTM"], length=length),
        "LightGBM": replace(singles["LightGBM"], lags=length),
    }
    by_length[length] = combine(forecast(models, series, other_seeds))

# %% tags=["hide-input"]
columns = {}
for length, run in by_length.items():
    week, whole = (
        mean_scores(part).loc[[*PARTS, COMBINED]]
        for part in (during(run, WEEK), run)
    )
    measures = {
        "Week, MAPE (%)": week.mape,
        "Week, RMSE (kW)": week.rmse,
        "All test days, MAPE (%)": whole.mape,
    }
    columns[f"{length} h"] = pd.concat(measures, names=["Measure"])
page.table(
    pd.DataFrame(columns),
    "Table 1",
    "Error against input length, in the paper's week (17 to 23 May 2008) and over all test days. "
    "Means over seeds.",
)

# %% [markdown]
# ### Weekends and holidays
#
# The test days hold a single holiday, Memorial Day. To have more, we roll the same experiment
# through 2007: a quarter at a time under `paper`, and all at once under `quick`. Each stretch has its
# own training and validation days, as many as above, which end before it starts. Only the settings are carried over: they were chosen in
# spring 2008, on days that are not scored here.

# %%
stretch = 364 // fits_in_2007
pair = {name: singles[name] for name in PARTS}
stretches = []
for first_day in pd.date_range(
    "2007-01-01", periods=fits_in_2007, freq=f"{stretch}D"
):
    start = whole_zone.time.get_loc(first_day)
    window = whole_zone[start - 24 * (len(days) - TENTH) : start + 24 * stretch]
    stretches.append(combine(forecast(pair, window, other_seeds, stretch)))
year = pd.concat(stretches, ignore_index=True)

holidays = whole_zone.dates[whole_zone.frame.holiday]
special_days = {
    "Weekends, test days": test[test.origin.dt.day_of_week >= 5],
    "Holiday, test days": test[test.origin.isin(holidays)],
    "Weekends, 2007": year[year.origin.dt.day_of_week >= 5],
    "Holidays, 2007": year[year.origin.isin(holidays)],
    "All days, 2007": year,
}

# %% tags=["hide-input"]
rows = {}
for kind, run in special_days.items():
    found = mean_scores(run).loc[[*PARTS, COMBINED]]
    measures = {"MAPE (%)": found.mape, "RMSE (kW)": found.rmse}
    rows[f"{kind} ({run.origin.nunique()})"] = pd.DataFrame(measures).T
page.table(
    pd.concat(rows, names=["Days (how many)", "Measure"]),
    "Table 2",
    "Error on weekends and on public holidays. Means over seeds.",
)

# %% [markdown]
# ### The six methods
#
# The paper's main comparison rests on one Saturday and one week.

# %% tags=["hide-input"]
on_day, in_week = (
    mean_scores(during(test, period)).loc[METHODS] for period in (DAY, WEEK)
)
columns = {
    "Day, MAPE (%)": on_day.mape,
    "Day, RMSE (kW)": on_day.rmse,
    "Week, MAPE (%)": in_week.mape,
    "Week, RMSE (kW)": in_week.rmse,
}
page.table(
    pd.DataFrame(columns),
    "Table 3",
    "The six methods on 10 May 2008, and from 17 to 23 May. Means over seeds. The paper's text "
    "gives figures only for BP-SVM: 2.93% on the day and 4.26% in the week.",
)

# %% tags=["hide-input"]
first_seed = test[test.seed == 0].assign(error=percentage_error)
megawatts = (
    first_seed.pivot(index="time", columns="model", values="forecast") / 1000
)
megawatts["Actual"] = series.frame.load / 1000
misses = first_seed.pivot(index="time", columns="model", values="error")
PANELS = {"10 May 2008": DAY, "17 to 23 May 2008": WEEK}


def day_and_week(names):
    table = megawatts[["Actual", COMBINED, *names]]
    panels = {title: table[slice(*period)] for title, period in PANELS.items()}
    return curves(panels, "Load (MW)")


page.figure(
    day_and_week(PARTS),
    "Fig. 2",
    f"The single models and their combination ({profile} profile, first seed).",
    alt="Hourly load on the paper's day and in its week, with the forecasts of LightGBM, the "
    "LSTM and their combination. Table 3 gives their errors.",
)

# %% [markdown]
# With weights between 0 and 1 the combination lies between its parts. So it helps most in the
# hours when they miss on opposite sides, and cannot help when both miss by the same amount.

# %% tags=["hide-input"]
page.figure(
    day_and_week(RIVALS),
    "Fig. 3",
    f"The four combinations ({profile} profile, first seed).",
    alt="Hourly load on the paper's day and in its week, with the forecasts of LSTM-LightGBM, "
    "BP-SVM, DBN-LightGBM and GBM-GP. Table 3 gives their errors.",
)

figure, axes = plt.subplots(
    4, 2, figsize=(8, 5.6), sharex="col", sharey=True, width_ratios=[1, 2]
)
for row, name in enumerate([COMBINED, *RIVALS]):
    for axis, (title, period) in zip(axes[row], PANELS.items(), strict=True):
        missed = misses[name][slice(*period)]
        axis.fill_between(missed.index, missed, color=f"C{row}", linewidth=0)
        axis.set(title=name if period == DAY else "", xlabel=title)
        axis.margins(x=0)
        axis.label_outer()
axes[0, 0].set_ylim(bottom=0)
axes[-1, 0].xaxis.set(
    major_locator=HourLocator([0, 6, 12, 18]),
    major_formatter=DateFormatter("%H:%M"),
)
axes[-1, 1].xaxis.set(major_formatter=DateFormatter("%a"))
figure.supylabel("Absolute error (% of load)", fontsize=10)
page.figure(
    figure,
    "Fig. A4",
    f"Each combination's absolute error at each hour ({profile} profile, first seed).",
    alt="Hourly absolute percentage errors of the four combinations, on the paper's day and in "
    "its week. Table 3 gives their means.",
)

# %% [markdown]
# ## Beyond the paper
#
# ### All the test days, several seeds, and significance
#
# One day, or one week, can favour any method. So we score all the test days, and ask whether a gap
# is more than chance. The hours of a day err together, so the unit of evidence is one day's MAPE.
# The Diebold-Mariano test asks whether the mean daily gap is zero, and allows for runs of similar
# days. It takes the fitted models as given. Our intervals also count how the gap varies with the
# seed, since someone who retrains the network will not get ours.


# %%
def daily_mape(forecasts):
    return daily_losses(forecasts, percentage_error(forecasts))


mape = daily_mape(test)  # mape[name]: a row for each day, a column for each seed
others = test.model[test.model != COMBINED].unique()
gaps = {name: estimate(mape[name] - mape[COMBINED]) for name in others}

over_seeds = mape.T.groupby("model").mean().T
tests = [diebold_mariano(over_seeds[name], over_seeds[COMBINED]) for name in others]
corrected = multipletests([p for _, p in tests], method="holm")[1]
holm = dict(zip(others, corrected, strict=True))

# %% tags=["hide-input"]
overall = mean_scores(test).sort_values("mape")
columns = {
    "MAPE (%)": overall.mape,
    "± over seeds": mape.mean().groupby("model").std(),
    "RMSE (kW)": overall.rmse,
    "MAE (kW)": overall.mae,
    "R²": overall.r2.map("{:.3f}".format),
    "First weight": test.groupby("model").weight.mean(),
    "p": pd.Series(
        {name: f"{p:.3f}" if p >= 0.001 else "<0.001" for name, p in holm.items()}
    ),
}
page.table(
    pd.DataFrame(columns, index=overall.index),
    "Table S3",
    "All test days, best first. Means over seeds; ± is the standard deviation of the MAPE. First "
    "weight is that of a pair's first member. p is the Diebold-Mariano test against LSTM-LightGBM, "
    "with Holm's correction for the number of comparisons.",
)

figure, axis = plt.subplots(figsize=(8, 3.6))
shown = [name for name in overall.index if name in gaps and name != "Last week"]
for row, name in enumerate(shown):
    axis.hlines(row, *gaps[name].interval(), color="C1")
    axis.plot(gaps[name].mean, row, "o", color="C1")
axis.axvline(0, color="black", linewidth=0.8, linestyle="-")
axis.set(
    yticks=range(len(shown)),
    yticklabels=shown,
    xlabel="MAPE less LSTM-LightGBM's (points)",
)
axis.invert_yaxis()
page.figure(
    figure,
    "Fig. S2",
    f"Each model's gap to LSTM-LightGBM, with a 95% interval over days and seeds ({profile} "
    "profile). To the right of zero, LSTM-LightGBM is better. The week-ago baseline is left out.",
    alt="A dot and an interval for each model's difference in MAPE from LSTM-LightGBM. Table S3 "
    "gives the scores.",
)

# %% [markdown]
# ### Would another reading change the result?
#
# Two of the paper's silences could matter most. If the LSTM is not told the target day's
# temperature, LightGBM knows something that it does not, and the pair has more to gain. And if the
# weights are fitted on the test errors, the pair cannot lose on RMSE. That is look-ahead: we show
# it only to measure how much it flatters.

# %%
blind = pair | {"LSTM": replace(singles["LSTM"], sees_target_day=False)}
ours = forecasts[forecasts.seed < other_seeds]
readings = {
    "Ours": combine(ours),
    "LSTM without the target day's inputs": combine(
        forecast(blind, series, other_seeds)
    ),
    "Weights from the test errors (look-ahead)": combine(ours, weights_from="test"),
}

# %% tags=["hide-input"]
rows = {
    reading: mean_scores(run).mape[[*PARTS, COMBINED]].to_dict()
    | {"LSTM's weight": run.weight.mean()}
    for reading, run in readings.items()
}
page.table(
    pd.DataFrame(rows).T.rename_axis("Reading"),
    "Table S4",
    "MAPE (%) over all test days, under other readings of the paper. Means over seeds.",
)

# %% [markdown]
# The choice of weather station is a third silence. Here is LightGBM alone, with the station that
# validation chose and with the mean of all eleven. Compare how the three periods rank the two.

# %% tags=["hide-input"]
with_mean = forecast({"LightGBM": singles["LightGBM"]}, zone, seeds=1).query(
    "period == 'test'"
)
sources = {
    f"Station {station}": test[test.model == "LightGBM"],
    "Mean of all": with_mean,
}
periods = {"Day": DAY, "Week": WEEK, "All test days": (test_days[0], test_days[-1])}
columns = {
    name: {
        source: mean_scores(during(run, period)).mape.item()
        for source, run in sources.items()
    }
    for name, period in periods.items()
}
page.table(
    pd.DataFrame(columns).rename_axis("Temperature"),
    "Table S5",
    "LightGBM's MAPE (%) with two sources of temperature.",
)

# %% [markdown]
# ## Verdicts
#
# Each claim becomes a statement about daily losses, with its bounds fixed before the test days were
# scored. It *holds* if every 95% interval lies within the bounds, *does not hold* if one lies wholly
# outside, and is otherwise *inconclusive*. A network that was trained for fewer epochs than printed
# cannot refute a claim. Each measurement below is a mean, with its interval in brackets.
# {doc}`/book/verdicts` gives the rules in full.

# %% tags=["hide-input"]
error = percentage_error(test)
by_day = test.groupby(["model", "seed", "origin"]).actual
at_peak, at_trough = (
    daily_losses(test, error[by_day.transform(end) == test.actual])
    for end in ("max", "min")
)
extreme = daily_losses(test, 100.0 * (error > 8))
spread = daily_losses(test, error, statistic="std")
sweep = {length: daily_mape(run) for length, run in by_length.items()}
weekends = daily_mape(special_days["Weekends, test days"])
year_holidays = daily_mape(special_days["Holidays, 2007"])


def lead(losses, names, suffix=""):
    """By how much the combination is ahead of each of these models."""
    return {name + suffix: losses[name] - losses[COMBINED] for name in names}


def network_claim(*arguments, **bounds):
    return tested(*arguments, **bounds, full_training=epochs >= 100)


bp_svm_errors = percentage_error(during(test[test.model == "BP-SVM"], DAY))
claims = [
    network_claim(
        "The combination beats both of its parts.",
        "Each part's MAPE less the combination's, over all test days,",
        lead(mape, PARTS),
        above=0,
    ),
    network_claim(
        "The combination beats all three rival combinations.",
        "Each rival's MAPE less the combination's, over all test days,",
        lead(mape, RIVALS),
        above=0,
    ),
    network_claim(
        "The LSTM is best with 168 hours of input.",
        "Its MAPE at each other length less that at 168, over all test days,",
        {
            f"{length} h": sweep[length]["LSTM"] - sweep[168]["LSTM"]
            for length in (24, 72, 336)
        },
        above=0,
    ),
    tested(
        "LightGBM worsens slightly with longer inputs.",
        "Its MAPE with 336 lags less that with 24, over all test days and in points,",
        {"Rise": sweep[336]["LightGBM"] - sweep[24]["LightGBM"]},
        above=0,
        below=1,
        random=False,
    ),
    network_claim(
        "The LSTM's MAPE exceeds 4% on weekends.",
        "Its MAPE on the weekends among the test days",
        {"LSTM": weekends["LSTM"]},
        above=4,
    ),
    network_claim(
        "The LSTM's MAPE exceeds 4% on holidays.",
        "Its MAPE on the holidays of 2007",
        {"LSTM": year_holidays["LSTM"]},
        above=4,
    ),
    network_claim(
        "Combining cuts the LSTM's MAPE by 0.98 points on weekends.",
        "With a margin of half a point, the cut on the weekends among the test days",
        {"Cut": weekends["LSTM"] - weekends[COMBINED]},
        above=0.48,
    ),
    network_claim(
        "Combining cuts the LSTM's MAPE by 1.07 points on holidays.",
        "With a margin of half a point, the cut on the holidays of 2007",
        {"Cut": year_holidays["LSTM"] - year_holidays[COMBINED]},
        above=0.57,
    ),
    network_claim(
        "The combination errs less than its parts at peaks and troughs.",
        "Each part's percentage error less the combination's, at each test day's highest and "
        "lowest hour,",
        lead(at_peak, PARTS, " at peaks") | lead(at_trough, PARTS, " at troughs"),
        above=0,
    ),
    network_claim(
        "The combination has fewer extreme errors than its parts.",
        "Each part's percentage of test hours with an error over 8%, less the combination's,",
        lead(extreme, PARTS),
        above=0,
    ),
    network_claim(
        "The combination's errors are steadier than its rivals'.",
        "The standard deviation of a test day's hourly percentage errors, each rival's less the "
        "combination's,",
        lead(spread, RIVALS),
        above=0,
    ),
    network_claim(
        "BP-SVM is the worst of the six methods.",
        "Its MAPE less each other method's, over all test days,",
        {name: mape["BP-SVM"] - mape[name] for name in METHODS if name != "BP-SVM"},
        above=0,
    ),
    described(
        "BP-SVM's MAPE is 2.93% on the day and 4.26% in the week, with point errors near 8%.",
        f"{on_day.mape['BP-SVM']:.2f}% on the day (place {on_day.mape.rank()['BP-SVM']:.0f} of 6) "
        f"and {in_week.mape['BP-SVM']:.2f}% in the week (place {in_week.mape.rank()['BP-SVM']:.0f}). "
        f"Its largest error on the day is {bp_svm_errors.groupby(test.seed).max().mean():.1f}%.",
    ),
    described(
        "GBM-GP trails DBN-LightGBM on the day, and leads it in the week.",
        f"GBM-GP against DBN-LightGBM: {on_day.mape['GBM-GP']:.2f}% against "
        f"{on_day.mape['DBN-LightGBM']:.2f}% on the day, and {in_week.mape['GBM-GP']:.2f}% against "
        f"{in_week.mape['DBN-LightGBM']:.2f}% in the week.",
    ),
]
found = overall.mape
finding = (
    f"Over {TENTH} test days of the paper's own data, the combination's MAPE is "
    f"{found[COMBINED]:.2f}%. The LSTM alone has {found['LSTM']:.2f}%, LightGBM "
    f"{found['LightGBM']:.2f}%, and the best rival pair {found[RIVALS].min():.2f}%."
)
page.verdicts(claims, finding)

# %% [markdown]
# These verdicts are about our reading of the paper, on one zone, and mostly in one early summer. *Inconclusive*
# does not mean false: it means that these days cannot tell. And a verdict on the rivals is a verdict
# on the rivals that we built, since the paper gives none of their settings.
#
# ## Where the paper is silent
#
# | Point | What we chose |
# |---|---|
# | Which of the 11 stations | The one with LightGBM's least validation error (Table S2), for every model. |
# | Temperature forecasts | The data set has none, so we use observations. |
# | The split, 8:1:1 | Rounded to whole days, so that every forecast starts at midnight. |
# | 200 trees, or 3,000 iterations | Whichever is better on validation (Table S2). |
# | The LSTM's inputs | Our copy lacks the paragraph. We give it load, temperature, month, day, hour, weekday, weekend and holiday. |
# | Whether the LSTM sees the target day | Chosen on validation (Table S2). If it does, the calendar and a second temperature channel run 24 hours ahead of the load, so the architecture is unchanged. Table S4 shows the other reading. |
# | Batch size, and the distance between examples | Chosen on validation (Table S2). |
# | The LSTM's loss, and when to stop | Squared error. We train for the printed number of epochs, and keep the last. |
# | Which errors set the weights | Validation errors. Table S4 shows what test errors would give. |
# | Refitting before the test | None: the weights belong to the models that made the errors. |
# | The input lengths, and their meaning for LightGBM | 24, 72, 168 and 336; that many hourly lags. Outside Table 1 it has the paper's single lag. |
# | Which days Table 2 uses | All the weekends and holidays among the test days, and all those of 2007. |
# | The rivals' inputs | LightGBM's, scaled, with hour and season on a circle; 1 or 24 lags, chosen on validation. |
# | The rivals' settings | Four candidates each (Table S2). The Gaussian process uses a random subset of the rows, since its cost is cubic. |
# | How each rival pair is joined | By the same optimal weights. |

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: smaller trees
#
# The paper gives LightGBM 50 leaves. Try 5, 15 and 150 on the validation days. Why must you not try
# them on the test days?

# %% tags=["solution"]
for leaves in (5, 15, 50, 150):
    candidate = replace(singles["LightGBM"], leaves=leaves)
    known = series[: str(validation_days[-1].date())]
    found = score(backtest(known, {"": candidate}, test_days=TENTH))
    print(f"{leaves} leaves: MAPE {found.mape.item():.2f}%")
# The best of several tries is partly luck, so its score is too good. The test
# days give an honest score only if they took no part in the choice.

# %% [markdown]
# ### Exercise 2: the weight, by hand
#
# For two models with errors $a$ and $b$, show that the first one's optimal weight is $\sum b (b - a)
# / \sum (a - b)^2$. Check it against `optimal_weights`, on the first seed's validation errors in
# `forecasts`.

# %% tags=["solution"]
# The combined error is b + w (a - b). Set the derivative of its sum of squares
# to zero: sum(b (a - b)) + w sum((a - b)²) = 0.
first = forecasts.query("seed == 0 and period == 'validation'")
a, b = (
    (first.forecast - first.actual)[first.model == name].to_numpy()
    for name in ("LSTM", "LightGBM")
)
print(f"By hand: {np.sum(b * (b - a)) / np.sum((a - b) ** 2):.4f}")
print(f"Library: {optimal_weights(np.column_stack([a, b]))[0]:.4f}")

# %% [markdown]
# ### Exercise 3: a cheaper partner
#
# A combination gains most when its members' errors are unlike. Use `combine` to pair LightGBM with
# each other model. How does the pair's test error go with the correlation of their validation errors,
# and with the partner's own error?

# %% tags=["solution"]
held = forecasts.query("seed == 0 and period == 'validation'")
misses = held.assign(miss=held.forecast - held.actual)
misses = misses.pivot(index="time", columns="model", values="miss")
partners = [name for name in singles if name != "LightGBM"]
paired = combine(forecasts, [(name, "LightGBM") for name in partners])
found = score(paired, by=["model"]).mape
summary = {
    "correlation": misses.corr()["LightGBM"][partners],
    "MAPE alone": found[partners],
    "MAPE of the pair": {name: found[f"{name}-LightGBM"] for name in partners},
}
print(pd.DataFrame(summary).round(2))
# A partner must be both different and good: neither is enough alone.

# %% [markdown]
# ### Exercise 4: a project on weights that move
#
# The weights are fitted once, in spring, and used in summer. Refit them each day, from the errors of
# the last few weeks. Is the gain significant?
#
# Hints:
#
# - `forecasts` has all that you need, so no model is fitted again.
# - A day's weights may use only errors from before its origin.
# - Choose the number of weeks on the validation days, and judge with `diebold_mariano`.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
