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
# # Your own data
#
# Which of these methods works on *your* feeder, and what does tomorrow look like? Set `file` to a CSV, Excel
# or Parquet file, just as your operator exports it, and run all cells. On Colab, leave it empty and you are
# asked to upload one. It needs eight weeks of load or more; temperature is optional.
#
# Without a file, this page makes an example. A terminal does the same with
# {doc}`three commands </book/reference/commands>`: `inspect`, `backtest` and `forecast`.

# %% tags=["parameters"]
file = ""  # @param {type: "string"}
country = ""  # for public holidays, such as "US" or "AU-VIC"
timezone = ""  # such as "Europe/Zurich", if the file's clock changes
options = {}  # if the reader asks for one, such as {"load_column": "ND"}
profile = "quick"  # both profiles are the same here
record = False

# %% tags=["hide-input"]
from pathlib import Path
from tempfile import mkdtemp

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import loadbook
from loadbook.data.writer import as_csv
from loadbook.display import report
from loadbook.display.page import Page

page = Page("own-data", profile, record)

if not file and "google.colab" in sys.modules:
    from google.colab import files

    file = next(iter(files.upload()), "")  # cancel, for the example

# A new folder for the results, so that nothing of yours is replaced.
folder = Path(mkdtemp(prefix="loadbook-", dir="." if file else None))

# %% [markdown]
# ## An untidy file
#
# The example is 14 months of `bigdeal-2`, saved as a European spreadsheet might save it: with a title,
# semicolons, decimal commas, the day first, and hours numbered by their end. We also plant a spike, a
# dead meter and a gap. The last day has its temperature, but no load yet.

# %% tags=["hide-input"]
example = not file
if example:
    frame = loadbook.load("bigdeal-2")["2017-05-01":"2018-06-29"].frame.copy()
    frame.loc["2017-09-12 14:00", "load"] = 9999
    frame.loc["2018-02-06 09:00":"2018-02-08 16:00", "load"] = 0
    frame.loc["2018-06-29", "load"] = np.nan
    frame = frame.drop(frame.loc["2018-05-15 03:00":"2018-05-15 08:00"].index)
    export = {
        "Date": frame.index.strftime("%d.%m.%Y"),
        "Hour ending": frame.index.hour + 1,
        "Demand": frame.load,
        "Temp (F)": frame.temperature.round(1),
    }
    text = pd.DataFrame(export).to_csv(sep=";", decimal=",", index=False)
    file, country = folder / "feeder.csv", "US"
    file.write_text(f"Feeder export\n\n{text}")
    print(*file.read_text().splitlines()[:6], sep="\n")

# %% [markdown]
# ## What was understood
#
# Read this before any score. A wrong column or a clock that is an hour off will not stop a model: it will
# only make it wrong. Where a file can be read in two ways, the reader stops and names the option that
# settles it.

# %%
settings = {"country": country or None, "timezone": timezone or None, **options}
readings = loadbook.read(file, **settings)
name, reading = next(iter(readings.items()))  # a long file has several series
if isinstance(reading, loadbook.LoadbookError):
    raise reading
series = reading.series
print(f"{name}, one of {len(readings)} series", *reading.notes, sep="\n  ")

# %% tags=["hide-input"]
figure, axis = plt.subplots()
axis.plot(series.frame.load, color="#0072B2", linewidth=0.4)
for start in reading.faults.start[:200]:
    axis.axvline(start, color="#D55E00", linewidth=0.8)
axis.set(ylabel="Load", xlabel="Start of the interval")
page.figure(
    figure,
    "Fig. 1",
    "The clean load. An orange line marks the start of a gap or a masked fault, which is never scored.",
    alt="The load over time, with a vertical line at each fault.",
)

# %% [markdown]
# ## Which model works here?
#
# Each model is fitted once, and forecasts each day of the last fifth of the history. Add `lstm-lightgbm`,
# `mg-kelm` or `cnn-deep-forest` to the list to try the papers' whole methods: they are slower.

# %%
names = ["blend", "kelm", "lightgbm", "vanilla", "naive-week"]
models = {name: loadbook.by_name(name) for name in names}
forecasts = loadbook.backtest(series, models, intervals=True, store=page)
ranking = report.ranking(series, forecasts)

section = report.section(series, forecasts, reading.notes, reading.faults)
_ = (folder / "report.html").write_text(report.report([section]), "utf-8")

# %% tags=["hide-input"]
page.table(
    ranking.rename_axis("Model"),
    "Table 1",
    "The ranking, by mean absolute error. If the file has temperature, the models knew each day's, so "
    "with a weather forecast they would do worse.",
)

# %% [markdown]
# ## Tomorrow
#
# The best model is fitted again, on everything. It takes the coming temperature from the rows after the
# last load. If there are none, it is trained without temperature, and says so.

# %%
best = ranking.index[0]
tomorrow = loadbook.forecast(series, models[best])
for note in tomorrow.attrs["notes"]:
    print(note)
_ = (folder / "forecast.csv").write_bytes(as_csv([tomorrow]))

# %% tags=["hide-input"]
figure, axis = plt.subplots()
recent = series.frame.load[: tomorrow.time.iloc[0]].tail(4 * series.steps_per_day)
axis.plot(recent, color="black", linewidth=1, label="Observed")
axis.plot(tomorrow.time, tomorrow.forecast, label=f"Forecast by {best}")
axis.fill_between(
    tomorrow.time, tomorrow.q05, tomorrow.q95, alpha=0.25, label="90% interval"
)
axis.set(ylabel="Load", xlabel="Start of the interval")
figure.legend(loc="outside upper center", ncols=3)
page.figure(
    figure,
    "Fig. 2",
    "The last days, and the forecast for the next.",
    alt="Four days of load, continued by a day's forecast in a band.",
)
page.finding(
    f"In {'an untidy example file' if example else name}, {len(reading.faults)} gaps or faults "
    f"were masked, and the best of {len(names)} models was {best}."
)
if not example:
    print(f"report.html and forecast.csv are in the folder {folder.name}")

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: the real day-ahead task
#
# A market wants tomorrow's forecast this morning. What does `issue_time="10:00"` cost the blend?

# %% tags=["solution"]
early = loadbook.backtest(series, {"blend": models["blend"]}, issue_time="10:00")
print(
    f"MAE {loadbook.score(early).mae.item():.1f}, from {ranking.MAE['blend']:.1f}"
)

# %% [markdown]
# ### Exercise 2: what is the weather worth?
#
# Backtest `lightgbm` on the load alone.

# %% tags=["solution"]
blind = loadbook.LoadSeries.from_frame(
    series.frame[["load"]], name, series.holidays
)
scores = loadbook.score(loadbook.backtest(blind, {"": models["lightgbm"]}))
print(f"MAE {scores.mae.item():.1f}, from {ranking.MAE['lightgbm']:.1f}")

# %% [markdown]
# ### Exercise 3: what is the cleaning worth?
#
# Read the file with `keep_faults=True`, and backtest `kelm`.

# %% tags=["solution"]
raw = loadbook.read(file, **settings, keep_faults=True)[name].series
scores = loadbook.score(loadbook.backtest(raw, {"": models["kelm"]}))
print(f"MAE {scores.mae.item():.1f}, from {ranking.MAE['kelm']:.1f}")

# %% [markdown]
# ### Exercise 4: a project on many feeders
#
# Is it better to forecast a total, or to add up the forecasts of its parts?
#
# Hints:
#
# - Write five GEFCom zones and their sum to one long file, with a column `series`.
# - `loadbook backtest` runs them side by side. Can you add up their intervals too?

# %% [markdown]
# ## About this run

# %% tags=["remove-input"]
page.colophon()
