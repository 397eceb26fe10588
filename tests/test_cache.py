import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pytest
from conftest import make_frame, make_series

from loadbook import backtest
from loadbook.evaluation.cache import Cache
from loadbook.evaluation.job import Job
from loadbook.files import PACKAGE, atomic
from loadbook.horizon import Horizon
from loadbook.models.baselines import NaiveWeek, Vanilla
from loadbook.models.combination import Combination
from loadbook.models.rivals import GBM

COMMAND = "backtest feeder.csv --model naive-week -o out"


def cached_fits():
    return len(list(Path(".loadbook-cache").rglob("*.npz")))


def run_command(preamble="", **variables):
    make_frame().to_csv("feeder.csv")
    program = f"{preamble}\nfrom loadbook.cli import main; main()"
    command = [sys.executable, "-B", "-c", program, *COMMAND.split()]
    return subprocess.run(command, env=os.environ | variables, capture_output=True).returncode


def test_a_cached_fit_is_not_rerun_and_keeps_its_time(monkeypatch):
    job = Job(Vanilla(), make_series(), Horizon(), 720)
    first = Cache().result(job)
    monkeypatch.delattr(Job, "run")
    again = Cache().result(job)
    assert (list(again.forecasts), again.seconds) == (list(first.forecasts), first.seconds)


def test_data_settings_seed_and_task_are_in_the_key():
    series = make_series()
    job = Job(GBM(trees=2), series, Horizon(), 720)
    changes = [
        {},
        {"model": GBM(trees=3)},
        {"model": GBM(trees=2, seed=1)},
        {"start": 744},
        {"horizon": Horizon(2)},
        {"series": replace(series, frame=series.frame.assign(load=series.load * 1e-9))},
        {"series": replace(series, frame=series.frame.assign(load=series.load * 1.001e-9))},
        {"series": replace(series, frame=series.frame.assign(temperature=1.0))},
        {"series": replace(series, frame=series.frame.assign(holiday=True))},
        {"series": replace(series, frame=series.frame.shift(freq="1D"))},
    ]
    for change in changes:
        Cache().result(replace(job, **change))
    assert cached_fits() == len(changes)


def test_a_model_from_outside_the_library_is_not_cached():
    @dataclass
    class Mine(NaiveWeek):
        pass

    backtest(make_series(), {"alone": Mine(), "inside": Combination((Mine(), Vanilla()))})
    assert cached_fits() == 0


def test_editing_a_helper_invalidates_the_cache():
    shutil.copytree(PACKAGE, "lib/loadbook", ignore=shutil.ignore_patterns("_sources", "*.pyc"))
    assert run_command(PYTHONPATH="lib") == run_command(PYTHONPATH="lib") == 0
    assert cached_fits() == 2  # the backtest, and its rehearsal for the intervals
    before = pd.read_csv("out/forecasts.csv").forecast

    helper = Path("lib/loadbook/windows.py")
    helper.write_text(helper.read_text().replace("return self.past[", "return 2 * self.past["))
    assert run_command(PYTHONPATH="lib") == 0
    assert list(pd.read_csv("out/forecasts.csv").forecast) == list(2 * before)


def test_a_run_killed_while_writing_leaves_nothing_that_is_read():
    die_halfway = (
        "import os, numpy\n"
        "numpy.savez = lambda file, **_: (file.write(b'PK'), file.flush(), os._exit(9))"
    )
    assert run_command(die_halfway) == 9
    assert cached_fits() == 0
    assert run_command() == 0
    assert cached_fits() == 2


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("kept_bytes", [0, 2, 500])
def test_a_damaged_entry_is_made_again(kept_bytes):
    job = Job(Vanilla(), make_series(), Horizon(), 720)
    first = Cache().result(job)
    (entry,) = Path(".loadbook-cache").rglob("*.npz")
    entry.write_bytes(entry.read_bytes()[:kept_bytes])
    assert list(Cache().result(job).forecasts) == list(first.forecasts)


def test_a_cache_that_cannot_be_written_does_not_lose_the_result():
    Path(".loadbook-cache").write_text("a file is in the way")
    assert len(backtest(make_series(), {"vanilla": Vanilla()}, test_days=1)) == 24


def test_a_failed_write_keeps_the_old_file():
    path = Path("kept.txt")
    path.write_text("old")
    with pytest.raises(RuntimeError), atomic(path) as scratch:
        scratch.write_text("half")
        raise RuntimeError
    assert [file.read_text() for file in Path().iterdir()] == ["old"]
