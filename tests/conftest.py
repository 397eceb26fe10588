from dataclasses import fields, replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from loadbook import LoadSeries, by_name, load
from loadbook.models import MODELS
from loadbook.models.combination import Combination

TINY = {
    "epochs": 2,
    "trees": 10,
    "updates": 20,
    "context": 200,
    "length": 24,
    "max_rows": 200,
    "max_examples": 64,
}

NO_CHRONOS = pytest.mark.skipif(not find_spec("chronos"), reason="needs the chronos extra")
EVERY_MODEL = [pytest.param(name, marks=[NO_CHRONOS] * (name == "chronos-2")) for name in MODELS]


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """Each test has its own working folder, and so its own cache."""
    monkeypatch.chdir(tmp_path)


def make_frame(days=40, start="2021-01-04", step="1h", tz=None):
    time = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(days=days), freq=step, tz=tz)[
        :-1
    ]
    random = np.random.default_rng(1)
    hour = np.asarray(time.hour + time.minute / 60)
    season = np.cos(2 * np.pi * np.asarray(time.day_of_year) / 365)
    temperature = 12 - 10 * season + 4 * np.sin(hour / 4) + random.normal(0, 2, len(time))
    load = 1000 + 200 * np.sin(hour * np.pi / 12) - 100 * (time.day_of_week >= 5)
    load += (temperature - 15) ** 2 + random.normal(0, 10, len(time))
    return pd.DataFrame({"load": load, "temperature": temperature}, time.rename("time")).round(2)


def make_series(**options):
    return LoadSeries.from_frame(make_frame(**options))


def read(text, **options):
    """The series in a file with this text."""
    Path("feeder.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load("feeder.csv", **options)


def tiny(model):
    """The model of that name, cut down to train in a moment."""
    model = by_name(model) if isinstance(model, str) else model
    if isinstance(model, Combination):
        return replace(model, members=tuple(map(tiny, model.members)))
    if hasattr(model, "learner"):
        return replace(model, learner=tiny(model.learner))
    return replace(model, **{f.name: TINY[f.name] for f in fields(model) if f.name in TINY})
