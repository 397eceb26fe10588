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
# # A CNN, Monte Carlo dropout and a deep forest
#
# Four weeks of load, laid out a day to a row, make a picture: the daily wave runs across it, and
# weekends and cold spells are stripes. Shi, Zhang and Long {cite}`shi` let a convolutional network
# (CNN) read such a picture. They measure how unsure the network is of what it sees, and give both its
# features and its doubts to a *deep forest*, a stack of tree ensembles. They report that this beats an
# LSTM, a support vector machine (SVM) and a random forest, on workdays, at weekends and in summer.
#
# Their data is private, and they leave much of the method unstated. So this chapter tests **our
# reading of the method, on other data**. A claim that fails here is *not seen on this data*, and is
# not refuted. Each part below says what is the paper's and what is ours.
#
# For the outcome alone, go to [the verdicts](#verdicts). Exhibits carry the paper's numbers; those
# numbered S1, S2 … are our additions.

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
dataset = "bigdeal-2"  # or "vic-elec", which is downloaded
record = False  # `make record` sets this, to keep the results

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm
from scipy import stats

from loadbook import backtest, by_name, load, score
from loadbook.algorithms.scanning import patches
from loadbook.display.diagrams import diagram
from loadbook.display.page import Page
from loadbook.display.plots import curves
from loadbook.evaluation.claims import tested
from loadbook.evaluation.metrics import percentage_error
from loadbook.evaluation.significance import contrast, daily_losses, excess
from loadbook.horizon import Horizon
from loadbook.models.cnn_deep_forest import Chain
from loadbook.models.image_rivals import ImageForest, ImageLSTM, ImageSVM
from loadbook.models.images import WEEKENDS, WORKDAYS, FromImage, Regime
from loadbook.origins import fit_before, forecast_from, targets
from loadbook.windows import windows

page = Page("cnn-deep-forest", profile, record)

# %% [markdown]
# The paper gives no forest sizes. Those of the `paper` profile are ours, as are its epochs. The `quick`
# profile cuts them, and so cannot count against a claim about the models.

# %%
PROFILES = pd.DataFrame(
    {
        "Seeds of the method and its rivals": {"quick": 2, "paper": 5},
        "Seeds of each variant of the method": {"quick": 1, "paper": 3},
        "Epochs of the CNN and the LSTM": {"quick": 20, "paper": 60},
        "Trees in each of a layer's four forests": {"quick": 24, "paper": 100},
        "Most layers": {"quick": 3, "paper": 8},
        "Most training rows": {"quick": 4000, "paper": 12_000},
        "Settings tried for each model": {"quick": 2, "paper": 3},
    }
)
sizes = PROFILES.loc[profile].tolist()
runs, variant_runs, epochs, trees, layers, rows, tries = sizes
page.table(
    PROFILES.T.rename_axis("Setting"), "Table S1", "What the quick profile cuts."
)

# %% [markdown]
# ## The method
#
# The paper has four steps, in series. The first takes the training examples from *similar operating
# conditions*, which we call a *regime*. Each regime gets a model of its own.

# %% tags=["hide-input"]
boxes = {
    "load": (0.7, 1.9, "data", "past load"),
    "regime": (2.2, 1.9, "step", "1. days of the\nsame regime"),
    "image": (3.7, 1.9, "data", "load image\n28 × 28"),
    "cnn": (5.2, 1.9, "model", "2. CNN"),
    "dropout": (6.9, 1.9, "step", "3. Monte Carlo\ndropout"),
    "features": (6.9, 0.95, "data", "feature image: means\nand variances"),
    "forest": (4.6, 0.95, "model", "4. deep forest:\nscanning, cascade"),
    "classes": (2.5, 0.95, "data", "class\nprobabilities"),
    "out": (0.7, 0.95, "data", "forecast"),
    "known": (4.6, 0.2, "data", "step, calendar and temperature (our addition)"),
}
paths = [
    "load regime image cnn dropout features forest classes out",
    "known forest",
]
page.figure(
    diagram(boxes, paths, height=2.35),
    "Fig. 1",
    "The workflow.",
    alt="Past load from days of one regime becomes an image. A CNN with Monte Carlo dropout turns "
    "it into a feature image, and a deep forest turns that into class probabilities and a forecast.",
)

# %% [markdown]
# ### Load as an image, and as classes
#
# All of this part is ours. We forecast a day ahead, from midnight. The image has a row for each of the
# last 28 days. A row holds the day's 24 hours, after the last 4 of the day before, which makes it
# square. We subtract the image's mean, and divide by the standard deviation of the training load.
#
# The paper's models are classifiers. We cut the target into $C = 16$ classes of equal size, and let
# class $c$ stand for the mean $v_c$ of its training values. The target is the *change* from the same
# time on the last observed day, which lets a forecast leave the range of the training load.
#
# ### The CNN
#
# The network follows LeNet-5. A convolution slides small learned filters over the image, and pooling
# keeps the largest of each 2 × 2 responses. The order of the layers is the paper's; the sizes are ours.

# %% tags=["hide-input"]
boxes = {
    "image": (0.7, 1.45, "data", "load image\n28 × 28"),
    "c1": (2.2, 1.45, "model", "C1: 6 filters\n24 × 24 × 6"),
    "norm": (3.75, 1.45, "step", "batch\nnorm"),
    "p2": (5.2, 1.45, "step", "P2: pool\n12 × 12 × 6"),
    "c3": (7.0, 1.45, "model", "C3: 16 filters\n8 × 8 × 16"),
    "p4": (7.0, 0.45, "step", "P4: pool\n4 × 4 × 16"),
    "dropout": (5.2, 0.45, "step", "dropout\n$p = 0.5$"),
    "fc5": (3.4, 0.45, "model", "FC5: dense\n392 units"),
    "softmax": (1.5, 0.45, "model", "softmax\n$C$ classes"),
}
page.figure(
    diagram(boxes, [" ".join(boxes)], height=1.9),
    "Fig. 2",
    "The CNN, with the size of each layer's output. Its filters are 5 × 5.",
    alt="A chain: load image, convolution C1, batch norm, pool P2, convolution C3, pool P4, "
    "dropout, dense layer FC5 and softmax.",
)

# %% [markdown]
# ### Monte Carlo dropout
#
# In training, dropout silences each input of FC5 with probability $p$. If it stays on afterwards, one
# image gives different features $h^{(n)}$ in each of $N = 100$ passes. Their mean is the estimate, and
# their variance is read as its uncertainty:
#
# $$
# \mu = \frac1N \sum_{n=1}^N h^{(n)}, \qquad \sigma^2 = \frac1N \sum_{n=1}^N (h^{(n)} - \mu)^2.
# $$
#
# The layers before the dropout give the same output every time, so we run them once. Batch norm stays
# in inference mode, or an image's features would depend on the later images in its batch. We lay the
# 392 means above the 392 variances, to make the 28 × 28 *feature image*.
#
# ### The deep forest
#
# This is gcForest, and it has two stages. *Scanning* slides a 26 × 26 window over the feature image,
# which gives 9 patches. A random forest, whose trees take the best of a few splits, and a *completely
# random* forest, whose trees split blindly, each give $C$ probabilities for each patch: $9 \times 2
# \times C$ values in all.
#
# In the *cascade*, each layer has two forests of each kind. It reads those $P$ values and the $4C$
# probabilities of the layer before it. Layers are added while the cross-validated error falls. The last
# layer's four vectors are averaged into probabilities $q_c$, and the paper takes the largest class.
# We forecast the expected value $\sum_c q_c v_c$, and compare the two below.

# %% tags=["hide-input"]
boxes = {
    "image": (0.65, 2.6, "data", "feature\nimage"),
    "patches": (0.65, 1.5, "step", "9 patches,\n2 forests"),
    "scanned": (0.65, 0.4, "data", "$P$ scanned\nvalues"),
    "first": (3.55, 1.85, "data", "$4C$"),
    "joined": (3.55, 0.4, "data", "$4C + P$"),
    "mean": (7.1, 1.5, "step", "mean of\nthe four"),
    "out": (7.1, 0.4, "data", "$C$ class\nprobabilities"),
}
kinds = "random\nrandom\ncompletely random\ncompletely random"
boxes["layer1"] = (2.2, 1.85, "model", f"Layer 1\n\n{kinds}")
boxes["layer2"] = (5.3, 1.85, "model", f"Layer 2, 3, …\n\n{kinds}")
paths = [
    "image patches scanned layer1 first joined layer2 mean out",
    "scanned joined",
]
page.figure(
    diagram(boxes, paths, height=3),
    "Fig. 3",
    "Scanning, and the cascade of layers of four forests.",
    alt="Nine patches of the feature image become P scanned values. A layer of four forests "
    "turns them into 4C values, which join the P as the next layer's input. The last layer is averaged.",
)

# %% [markdown]
# Three more choices are ours.
#
# - **One cascade serves all 24 hours.** The paper gives an image one class. So the CNN and the scanning
#   forests learn the class of the day's *mean* change. The cascade has a row for each hour, with the
#   step, calendar and temperature appended. A tree draws its columns at random, and would seldom meet
#   these few *known inputs* among hundreds. So they get a fixed share of the draws.
# - **No stage learns from what an earlier one has seen.** A model is overconfident on its own training
#   examples, and the next stage would learn to trust it too much. So the CNN learns from a third of the
#   days and the forests from the rest, and each row's vectors come from trees that held it out.
# - **Folds are blocks of two weeks, with a day's gap.** Neighbouring hours are near copies, so a row
#   that is held out at random is not really unseen.
#
# ## The data
#
# The paper has 100 weeks of one city's workdays and weekends, and three summer months. We take a
# utility from the BigDEAL Challenge 2022. The last 52 weeks are the test, and the models learn from the
# 100 weeks before them. We make our choices on the same task a year earlier, with what history there
# is. Holidays count as weekend days. The temperature is observed, so the scores are *ex post*.

# %%
series = load(dataset)
unit = "MW" if dataset == "vic-elec" else "load units"  # BigDEAL states none
SUMMER = Regime(months=(12, 1, 2) if dataset == "vic-elec" else (6, 7, 8))
REGIMES = {"Workdays": WORKDAYS, "Weekends": WEEKENDS, "Summer": SUMMER}

YEAR, TRAINING = 364, 700 + 29  # in days; the first image takes 29
dates = series.dates.unique().strftime("%Y-%m-%d")
test = series[dates[-YEAR - TRAINING] :]
validation = series[: dates[-YEAR - 1]]
validation = validation[dates[max(len(dates) - 2 * YEAR - TRAINING, 0)] :]
training = test[dates[-YEAR - 700] : dates[-YEAR - 1]]

# %% tags=["hide-input"]
first_friday = training.dates[
    (training.inputs["weekday"] == 4) & SUMMER.holds(training.inputs)
][0]
two_days = training.frame.load.tz_localize(None).sort_index()[first_friday:]
two_days = two_days.iloc[: 2 * series.steps_per_day]
page.figure(
    curves({"": two_days.to_frame("Actual")}, f"Load ({unit})"),
    "Fig. 4",
    f"48 hours of load: the first Friday and Saturday of summer in the training weeks of {dataset}.",
    alt="A line of load over two days, with a trough each night and a peak each day.",
)

# %% [markdown]
# The paper ranks its regimes by variance. That may be the variance of the load or of its fluctuation,
# which we read as the change over one hour. Here are both.

# %%
hourly_change = training.frame.load.diff(series.steps_per_day // 24)
READINGS = {"load": training.frame.load, "hourly change": hourly_change}
squares = {}
for reading, values in READINGS.items():
    for name, regime in REGIMES.items():
        kept = values[regime.holds(training.inputs)]
        squares[reading, name] = (kept - kept.mean()) ** 2

variances = pd.Series({key: values.mean() for key, values in squares.items()})
page.table(
    variances.unstack(0, sort=False)
    .add_prefix("Variance of the ")
    .rename_axis("Regime"),
    "Table 1",
    f"Variance in each regime over the 100 training weeks ({unit}, squared).",
)

# %% [markdown]
# ## The experiment
#
# Our versions of the paper's rivals see the same image and known inputs as the method,
# and learn the same target, by regression. The random forest reads the pixels, and has as many trees as
# a layer of the cascade. The SVM reads the image's first 16 principal components. The LSTM reads the
# image row by row, and then each hour's known inputs.
#
# Every model gets the same small search, on the validation year. For the LSTM it is over the number of
# units. For the others it is over the share of the known inputs beside the image. We stop at 90%,
# beyond which a model would hardly read the image at all.


# %%
def forecast(learner, regimes, data=test, seeds=1):
    """The last year's forecasts in these regimes, each from its own model."""
    model = FromImage(
        learner=learner, regimes=tuple(REGIMES[name] for name in regimes)
    )
    table = backtest(data, {"": model}, test_days=YEAR, seeds=seeds, store=page)
    return by_regime(table, regimes)


def by_regime(table, regimes=REGIMES):
    origins = series.time.get_indexer(table.origin)
    return {
        name: table[REGIMES[name].holds(series.inputs)[origins]] for name in regimes
    }


def in_every_regime(learner, seeds):
    # Summer overlaps the other two regimes, so it needs a backtest of its own.
    week = forecast(learner, ["Workdays", "Weekends"], seeds=seeds)
    return week | forecast(learner, ["Summer"], seeds=seeds)


SHARES = [0.5, 0.9, 0.7][:tries]
method = Chain(epochs=epochs, trees=trees, max_layers=layers, max_rows=rows)
SEARCH = {
    "Random forest": (
        ImageForest(trees=4 * trees, max_rows=rows),
        "known_share",
        SHARES,
    ),
    "LSTM": (ImageLSTM(epochs=epochs), "units", [16, 32, 64][:tries]),
    "SVM": (ImageSVM(max_rows=rows), "known_share", SHARES),
    "Proposed": (method, "known_share", SHARES),
}
learners, searched = {}, {}
for name, (learner, setting, values) in SEARCH.items():
    errors = {}
    for value in sorted(values):
        found = forecast(
            replace(learner, **{setting: value}), ["Workdays"], validation
        )
        errors[value] = score(found["Workdays"]).rmse.item()
        searched[name, f"{setting} = {value}"] = errors[value]
    learners[name] = replace(learner, **{setting: min(errors, key=errors.get)})

results = {
    name: in_every_regime(learner, runs) for name, learner in learners.items()
}

# %% tags=["hide-input"]
RMSE = f"RMSE ({unit})"
page.table(
    pd.Series(searched).rename_axis(["Model", "Setting"]).to_frame(RMSE),
    "Table S2",
    "The search, on the validation year's workdays. Each model's lowest error wins.",
)

# %% [markdown]
# "Proposed" is the paper's method. We add two models from the first chapter as yardsticks: last week's load, and LightGBM, which learns
# from all days and sees no image. The paper's data is in other units, so compare the ratios.

# %% tags=["hide-input"]
for name in ("naive-week", "lightgbm"):
    table = backtest(test, {"": by_name(name)}, test_days=YEAR, seeds=1, store=page)
    results[name] = by_regime(table)

PRINTED = {
    "Weekends": {
        "Random forest": 17.3,
        "LSTM": 17.1,
        "SVM": 27.5,
        "Proposed": 14.8,
    },
    "Summer": {"Random forest": 27.8, "LSTM": 27.5, "SVM": 35.1, "Proposed": 18.3},
}
printed_ratios = pd.DataFrame(PRINTED) / pd.DataFrame(PRINTED).loc["Proposed"]


def mean_scores(forecasts):
    return score(forecasts, by=["seed"]).mean()


scores = {}
for number, regime in enumerate(REGIMES, start=2):
    found = pd.DataFrame(
        {name: mean_scores(run[regime]) for name, run in results.items()}
    ).T
    scores[regime] = found
    table = pd.DataFrame({RMSE: found.rmse, "MAPE (%)": found.mape})
    table["RMSE ÷ proposed"] = found.rmse / found.rmse["Proposed"]
    if regime in PRINTED:
        table["In the paper"] = printed_ratios[regime].map("{:.2f}".format)
    page.table(
        table.fillna("").rename_axis("Model"),
        f"Table {number}",
        f"{regime}: test error a day ahead, as the mean over seeds.",
    )

# %% [markdown]
# ## Inside the model
#
# To look at the stages we fit the method once more, with the first seed, and keep it.

# %%
horizon = Horizon()
start = test.dates.searchsorted(pd.Timestamp(dates[-YEAR]))
origins = horizon.origins(test, start)
model = FromImage(learner=learners["Proposed"], regimes=(WORKDAYS, WEEKENDS))
week_model = fit_before(model, test, horizon, start)
summer_model = fit_before(replace(model, regimes=(SUMMER,)), test, horizon, start)
chains = dict(
    zip(REGIMES, week_model.learners_ + summer_model.learners_, strict=True)
)

(test_windows,) = windows(test, horizon, origins, model.lookback_days)
scene = week_model.scene(test_windows)
workday = WORKDAYS.holds(test.inputs)[origins]
example = scene.at(np.flatnonzero(workday)[:1])
feature_image = chains["Workdays"].pixels(example).reshape(28, 28)
nine = patches(feature_image[None], window=26)[0].reshape(9, 26, 26)

# %% tags=["hide-input"]
brightness = PowerNorm(0.5, 0, feature_image.max())  # shows the small variances
figure = plt.figure(figsize=(8, 3.1))
left, middle, right = figure.subfigures(1, 3, width_ratios=[1.15, 1.1, 1])
for part, image, title, labels, scale in [
    (
        left,
        example.images[0],
        "Load image",
        ("Hour of the row", "Day"),
        "Standard deviations",
    ),
    (
        middle,
        feature_image,
        "Feature image",
        ("Column", "Row"),
        "Mean, or variance",
    ),
]:
    axis = part.subplots()
    norm = brightness if image is feature_image else None
    shown = axis.imshow(image, cmap="cividis", norm=norm)
    part.colorbar(shown, location="bottom", label=scale, shrink=0.7)
    axis.set(xlabel=labels[0], ylabel=labels[1])
    axis.grid(False)
    part.suptitle(title, fontsize=10)
for axis, patch in zip(right.subplots(3, 3).flat, nine, strict=True):
    axis.imshow(patch, cmap="cividis", norm=brightness)
    axis.set_axis_off()
right.suptitle("Its 9 patches", fontsize=10)
page.figure(
    figure,
    "Fig. S1",
    "What the stages see before the first test workday. In the feature image the top half holds "
    "means and the bottom half variances. Its neighbouring pixels are unrelated units, and its "
    "patches differ by a shift of at most two pixels.",
    alt="The load image shows vertical bands for the hours of the day. The feature image is a "
    "speckle, and its nine patches look nearly the same.",
)

figure, axis = plt.subplots(figsize=(8, 2.6))
for name, chain in chains.items():
    errors = np.sqrt(chain.cascade_.losses_) * week_model.spreads_["load"]
    (line,) = axis.plot(range(1, len(errors) + 1), errors, marker=".", label=name)
    depth = len(chain.cascade_.layers_)
    axis.plot(depth, errors[depth - 1], "*", color=line.get_color(), markersize=14)
axis.set(
    xlabel="Layer", ylabel=f"Held-out RMSE ({unit})", xticks=range(1, layers + 1)
)
figure.legend(loc="outside upper center", ncols=3)
page.figure(
    figure,
    "Fig. S2",
    "The cross-validated error at each layer. Growth stops at the first layer that does not help, "
    "and the star marks the depth that is kept.",
    alt="A short line of RMSE against layer for each regime. The depths kept are "
    + ", ".join(
        f"{name} {len(chain.cascade_.layers_)}" for name, chain in chains.items()
    )
    + ".",
)

# %% [markdown]
# ### From classes to a load
#
# The largest class throws away the other probabilities, and can give only $C$ different changes. We
# read the same cascade both ways, and also train one that regresses on the change itself. The last row
# is an oracle that always picks the true class: its error is what binning alone costs.

# %%
actual = targets(test, horizon, origins).assign(seed=0)
heads = {}
for head in ("largest class", "expected value"):
    for chain in chains.values():
        chain.head = head
    week, summer = (
        actual.assign(forecast=forecast_from(fitted, test, horizon, origins))
        for fitted in (week_model, summer_model)
    )
    heads[head] = by_regime(week) | by_regime(summer, ["Summer"])
heads["regression"] = in_every_regime(
    replace(learners["Proposed"], head="regression"), 1
)

day = test.time[origins].get_indexer(actual.origin)
base, spread = (
    test_windows.lagged_load(1)[day, actual.step - 1],
    week_model.spreads_["load"],
)
heads["true class (an oracle)"] = {}
for name, chain in chains.items():
    change = chain.bins_.values[
        chain.bins_.classes((actual.actual - base) / spread)
    ]
    oracle = actual.assign(forecast=base + change * spread)
    heads["true class (an oracle)"] |= by_regime(oracle, [name])


def rmse_table(arms, title):
    table = {
        name: {regime: mean_scores(run).rmse for regime, run in found.items()}
        for name, found in arms.items()
    }
    return pd.DataFrame(table).T.rename_axis(title)


page.table(rmse_table(heads, "Forecast"), "Table S3", f"Test {RMSE}, first seed.")

# %% [markdown]
# ### What does each part add?
#
# The paper credits the uncertainty features and the cascade, but never takes them out. We take out one
# part at a time. Without the uncertainty, the variances are set to 0. Without scanning, the cascade reads
# the feature image itself. Without the cascade there is one layer. Without the CNN, the load image is
# scanned, and the forests get back the third of the days that the CNN had used.
#
# The last row is another reading of the paper: scan the load image, and append the mean and variance of
# the CNN's class probabilities.

# %%
VARIANTS = {
    "the whole method": {},
    "without the uncertainty": {"uncertainty": False},
    "without scanning": {"scanning": False},
    "without the cascade": {"max_layers": 1},
    "without the CNN": {"cnn": False},
    "scanning the load image": {"scans_load": True},
}
variants = {
    name: in_every_regime(replace(learners["Proposed"], **changes), variant_runs)
    for name, changes in VARIANTS.items()
}
page.table(
    rmse_table(variants, "Variant"),
    "Table S4",
    f"Test {RMSE}, as the mean over seeds.",
)

# %% [markdown]
# ### Does dropout know when it is wrong?
#
# In each pass the CNN's softmax implies a mean change for the day. The standard deviation $s$ of that
# over the passes is the network's doubt, in units of load. If it is useful, days with a larger $s$ have
# larger errors. If it is *calibrated*, a normal interval of $\pm z s$ covers as often as it promises.
#
# Dropout measures doubt about the network's weights, and not the noise in the load, so we also give it
# a second chance. We scale $s$ to fit the errors of the first half of the test year, and compare that
# with a constant width that is fitted in the same way. All coverage is measured on the second half.

# %%
doubt = np.empty(len(origins))
for days, chain in [(workday, chains["Workdays"]), (~workday, chains["Weekends"])]:
    doubt[days] = spread * chain.doubt(scene.at(days)).ravel()

error = (week.forecast - week.actual).abs()
daily_rmse = np.sqrt((error**2).groupby(day).mean())
correlation = stats.spearmanr(doubt, daily_rmse, nan_policy="omit").statistic

LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95])
early, late = error.notna() & (day < YEAR // 2), error.notna() & (day >= YEAR // 2)
s = doubt[day, None]
half_widths = {
    "Dropout": s * stats.norm.ppf((1 + LEVELS) / 2),
    "Dropout, scaled": s * np.quantile((error / doubt[day])[early], LEVELS),
    "Constant width": np.ones_like(s) * np.quantile(error[early], LEVELS),
}
coverage = {
    name: 100 * (error.to_numpy()[:, None] <= reach)[late].mean(axis=0)
    for name, reach in half_widths.items()
}

# %% tags=["hide-input"]
figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.3))
left.plot(doubt, daily_rmse, ".", alpha=0.6)
left.set(
    xlabel=f"Dropout's standard deviation ({unit})", ylabel=f"The day's {RMSE}"
)
right.plot([0, 100], [0, 100], color="0.6", linewidth=0.8, linestyle="-")
for name, covered in coverage.items():
    right.plot(100 * LEVELS, covered, marker=".", label=name)
right.set(xlabel="Promised coverage (%)", ylabel="Observed coverage (%)")
right.legend()
page.figure(
    figure,
    "Fig. S3",
    f"Left: each test day's error against the doubt; their rank correlation is {correlation:.2f}. "
    "Right: how often the intervals hold the hourly load. Calibrated ones lie on the diagonal.",
    alt="A scatter of daily error against dropout's standard deviation, and three curves of "
    "observed against promised coverage. Table S5 gives their values at 90%.",
)
at_90 = LEVELS.tolist().index(0.9)
table = {
    "Coverage (%)": {name: covered[at_90] for name, covered in coverage.items()},
    f"Mean width ({unit})": {
        name: 2 * reach[late, at_90].mean() for name, reach in half_widths.items()
    },
}
page.table(
    pd.DataFrame(table).rename_axis("Interval"),
    "Table S5",
    "Intervals that promise 90%. At equal coverage, narrower is better.",
)

# %% [markdown]
# ## Verdicts
#
# Most rules use the *excess* of one model over another: how much larger its daily mean squared error is
# on the test days, in per cent of the other's mean. "Close" gets a margin of 20%, which is about 10% in
# RMSE, and a "gain" must be at least 1%. Each measurement is a mean over days and seeds, with its 95%
# interval in brackets. {doc}`/book/verdicts` gives the rules in full.

# %% tags=["hide-input"]
claim = partial(tested, own_data=False, full_training=profile == "paper")
RIVALS = ["Random forest", "LSTM", "SVM"]
arms = results | variants
mse = {
    (arm, regime): daily_losses(run, (run.forecast - run.actual) ** 2)[""]
    for arm, found in arms.items()
    for regime, run in found.items()
}
ape = {
    (arm, regime): daily_losses(run, percentage_error(run))[""]
    for arm, found in arms.items()
    for regime, run in found.items()
}


def over(arm, other, regime):
    return excess(mse[arm, regime], mse[other, regime])


def variance_claim(reading):
    daily = {
        regime: squares[reading, regime]
        .tz_localize(None)
        .resample("D")
        .mean()
        .dropna()
        .to_frame()
        * (100 / variances[reading, "Workdays"])
        for regime in REGIMES
    }
    return tested(
        f"The variance of the {reading} rises from weekends to workdays to summer.",
        "Each rise, in per cent of the workdays' variance,",
        {
            f"{lower} to {higher.lower()}": contrast(daily[higher], daily[lower])
            for lower, higher in [("Weekends", "Workdays"), ("Workdays", "Summer")]
        },
        above=0,
        own_data=False,
        random=False,
    )


claims = [variance_claim(reading) for reading in READINGS]
claims += [
    claim(
        f"{regime}: the proposed method is the best of the four.",
        "Each rival's excess over it, in squared and in percentage error,",
        {rival: over(rival, "Proposed", regime) for rival in RIVALS}
        | {
            f"{rival}, percentage": excess(
                ape[rival, regime], ape["Proposed", regime]
            )
            for rival in RIVALS
        },
        above=0,
    )
    for regime in REGIMES
]
claims += [
    claim(
        f"{regime}: its lead is of the size that the paper prints.",
        "Each rival's excess over it, in per cent of the excess that the printed RMSEs imply,",
        {
            rival: over(rival, "Proposed", regime)
            / (printed_ratios[regime][rival] ** 2 - 1)
            for rival in RIVALS
        },
        above=50,
    )
    for regime in PRINTED
]

hardest, *_, easiest = sorted(
    REGIMES, key=lambda regime: -scores[regime].mape["Proposed"]
)
gain = {
    regime: ape["without the uncertainty", regime] - ape["the whole method", regime]
    for regime in REGIMES
}
weekend_gap = {
    f"Over {other.lower()}": contrast(
        ape["Proposed", "Weekends"], ape["Proposed", other]
    )
    for other in ("Workdays", "Summer")
}
cascade_gain = {
    regime: over("without the cascade", "the whole method", regime)
    for regime in REGIMES
}
claims += [
    claim(
        "The random forest and the LSTM are close.",
        "In each regime, the forest's excess over the LSTM",
        {regime: over("Random forest", "LSTM", regime) for regime in REGIMES},
        above=-20,
        below=20,
    ),
    claim(
        "The SVM is the worst of the four.",
        "In each regime, its excess over each other model",
        {
            f"{regime}, over {other}": over("SVM", other, regime)
            for regime in REGIMES
            for other in ("Random forest", "LSTM", "Proposed")
        },
        above=0,
    ),
    claim(
        "The uncertainty features bring a gain.",
        "In each regime, the excess of the method without them",
        {
            regime: over("without the uncertainty", "the whole method", regime)
            for regime in REGIMES
        },
        above=1,
    ),
    claim(
        "The uncertainty features narrow the differences between regimes.",
        "The points of MAPE that they gain in the hardest regime, less those in the easiest,",
        {
            f"{hardest} less {easiest.lower()}": contrast(
                gain[hardest], gain[easiest]
            )
        },
        above=0,
    ),
    claim(
        "At weekends, where examples are few, the gain comes from the cascade's depth.",
        "At weekends, the excess of one layer over the chosen depth",
        {"One layer": cascade_gain["Weekends"]},
        above=1,
    ),
    claim(
        "Weekends are the hardest regime, as the paper says in one place.",
        "The method's MAPE at weekends, less that in each other regime,",
        weekend_gap,
        above=0,
    ),
    claim(
        "Weekends are the easiest regime, as it says in another.",
        "The method's MAPE at weekends, less that in each other regime,",
        weekend_gap,
        below=0,
    ),
]

rmse = scores["Workdays"].rmse
finding = (
    f"The paper's data is private and much of its method is unstated. In our reading of it, on the "
    f"workdays of {dataset}, the method has an RMSE of {rmse['Proposed']:.1f} {unit}, against "
    f"{rmse['Random forest']:.1f} for a random forest, {rmse['LSTM']:.1f} for an LSTM and "
    f"{rmse['SVM']:.1f} for an SVM. Dropout's 90% intervals cover "
    f"{coverage['Dropout'][at_90]:.0f}% of the hours."
)
page.verdicts(claims, finding)

# %% [markdown]
# These verdicts concern one reading of the paper. Two of our choices may weigh against the method. A day
# ahead, much depends on tomorrow's weather, which no image of past load shows; the paper's horizon may
# be shorter. And keeping the stages apart costs examples, which the rivals do not pay. Table S4 shows
# the method without that cost, as "without the CNN".
#
# ## Where the paper is silent
#
# | Point | What we chose |
# |---|---|
# | How load becomes an image | 28 days by 28 hours, of hourly means. |
# | The horizon | One day, from midnight. |
# | The target, and how a class becomes a load | The change from the last observed day, in 16 classes of equal size; the expected value. Table S3 has the others. |
# | The CNN's sizes and training | Those of Fig. 2. Adam at a rate of 0.001, in batches of 32. |
# | Dropout's rate and passes | 0.5 and 100. |
# | Which image is scanned | The feature image. Table S4 also scans the load image. |
# | The forests | Table S1 has their size. A node of under 10 rows is not split. There are three folds, which a forest's trees take in turn. |
# | The score that decides the depth | The held-out squared error of the expected value. |
# | The split | By time: the last 52 weeks are the test. |
# | One year of records, or "100 weeks" | 100 weeks. The summer model learns from the summer days among them. |
# | Whether weekends are hardest or easiest | We test both. |
# | Whether Table 1 is of the load or of its fluctuation | We show both. |
# | The rivals' inputs and settings | The method's inputs, and the search of Table S2. The SVM has a Gaussian kernel and a cost of 1. |

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: how many classes?
#
# Cut the test year's changes into 4, 16 and 64 classes with `Bins.of(values, count)`. What RMSE does
# binning alone cause? Why not use thousands?

# %% tags=["solution"]
from loadbook.models.cnn_deep_forest import Bins

changes = (actual.actual - base).dropna().to_numpy()
for count in (4, 16, 64):
    bins = Bins.of(changes, count)
    lost = changes - bins.values[bins.classes(changes)]
    print(f"{count} classes: RMSE {np.sqrt(np.mean(lost**2)):.1f}")
# A classifier does not know that classes are ordered, so it must learn each from
# its own examples. More classes leave fewer for each.

# %% [markdown]
# ### Exercise 2: how many passes?
#
# Take the workday CNN, `chains["Workdays"].cnn_`, and change its `passes` and `seed`. How far do the
# means of `example.images` move between two seeds, at 10, 100 and 1,000 passes?

# %% tags=["solution"]
from copy import copy

sampler = copy(chains["Workdays"].cnn_)
for passes in (10, 100, 1000):
    means = []
    for seed in (1, 2):
        sampler.passes, sampler.seed = passes, seed
        means.append(sampler.features(example.images)[0])
    print(f"{passes} passes: {np.std(means[0] - means[1]):.4f}")
# A mean of N draws errs as 1 / sqrt(N): ten times the passes, a third the noise.

# %% [markdown]
# ### Exercise 3: folds that flatter
#
# Give each of 200 days a random label and five random inputs, and repeat each day 24 times with a
# little noise. There is nothing to learn. What error rate does a `DeepForestClassifier` report in
# `losses_`, with out-of-bag vectors and with `BlockedFolds`?

# %% tags=["solution"]
from loadbook.algorithms.deep_forest import DeepForestClassifier
from loadbook.algorithms.folds import BlockedFolds

random = np.random.default_rng(0)
inputs = random.normal(size=(200, 5)).repeat(24, axis=0)
inputs += random.normal(0, 0.01, inputs.shape)
labels = random.integers(2, size=200).repeat(24)
folds = {"Out-of-bag": "oob", "Blocked": BlockedFolds(block=24 * 14, gap=24)}
for name, cv in folds.items():
    cascade = DeepForestClassifier(20, cv=cv, random_state=0).fit(inputs, labels)
    print(f"{name}: {cascade.losses_[0]:.0%} wrong")
# Chance is 50%. An out-of-bag hour has 23 twins, most of them in the bag.

# %% [markdown]
# ### Exercise 4: a project on the horizon
#
# The paper does not state its horizon, and an image of past load should matter more when it is short.
# Repeat Tables 2 and S4 one hour ahead. Does the ranking change?
#
# Hints:
#
# - Pass `horizon="1h"` to `backtest`. A shorter test period will do.
# - `FromImage` forecasts the change from yesterday. Is that still the best base?
# - Repeat the search on the validation year, for every model alike.

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
