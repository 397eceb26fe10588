import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import make_frame
from distributed import LocalCluster

from loadbook import backtest, by_name, load, score


def loadbook(arguments):
    program = Path(sys.executable).with_name("loadbook")
    return subprocess.run([program, *arguments.split()], capture_output=True, text=True)


def test_backtest_writes_what_the_library_computes():
    make_frame(start="2021-02-20", tz="Europe/Zurich").to_csv("=feeder.csv")
    run = loadbook("backtest =feeder.csv gefcom-1 --model vanilla --test-days 5 -o out")
    assert run.returncode == 0, run.stderr
    forecasts, scores = pd.read_csv("out/forecasts.csv"), pd.read_csv("out/scores.csv")
    assert (
        " ".join(forecasts)
        == "series model origin time step actual forecast q05 q10 q25 q75 q90 q95"
    )
    assert forecasts.notna().all(axis=None)
    assert forecasts.time.iloc[[0, 118, -1]].tolist() == [
        "2021-03-27T00:00:00+01:00",
        "2021-03-31T23:00:00+02:00",
        "2008-06-29T23:00:00",
    ]
    assert list(scores.series) == ["'=feeder", "gefcom-1"]  # text in a spreadsheet
    assert list(scores.temperature) == ["ex post"] * 2
    expected = score(backtest(load("gefcom-1"), {"": by_name("vanilla")}, test_days=5, store=None))
    assert list(scores.loc[1, list(expected)]) == pytest.approx(list(expected.iloc[0]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("backtest gefcom-21 -o out", "'gefcom-21' is neither a file nor a data set"),
        ("backtest gefcom-1 --model arima -o out", "no model 'arima'"),
        (
            "backtest short.csv --test-days 5 -o out",
            "too short: it has load on 10 days, and needs 8 weeks",
        ),
        ("forecast short.csv -o out", "too short"),
        ("backtest short.csv --model naive-week --test-days 5 -o out", "naive-week needs 7 days"),
        ("backtest gefcom-1 --issue-time 25:00 -o out", "Cannot issue at"),
        ("inspect short.csv -o short.csv", "would overwrite an input"),
        ("forecast gefcom-1 --weather short.csv -o short.csv", "would overwrite an input"),
        ("backtest short.csv --model vanilla --test-days 50 -o out", "cannot test on 50 days"),
        ("backtest short.csv --model vanilla --test-days 0 -o out", "cannot test on 0 days"),
        ("backtest unnamed.csv -o out", "no column with numbers of observed load"),
        ("backtest gefcom-1 --horizon soon -o out", "horizon 'soon'"),
        ("backtest gefcom-1 --horizon 90min -o out", "not a whole number of steps"),
        ("backtest gefcom-1 --country XX -o out", "No holidays are known for 'XX'"),
        ("backtest short.csv --timezone Mars -o out", "no time zone 'Mars'"),
        ("backtest short.csv ./short.csv -o out", "same name"),
        ("backtest out/scores.csv -o out", "would overwrite an input"),
        ("backtest gefcom-1 -o short.csv", "is a file, where a folder"),
        ("build no-such-chapter -o out", "no chapter 'no-such-chapter'"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    make_frame(days=10).to_csv("short.csv")
    make_frame().drop(columns="load").to_csv("unnamed.csv")
    run = loadbook(arguments)
    assert run.returncode == 1
    (line,) = run.stderr.splitlines()
    assert cause in line
    assert not Path("out").exists()


def long_file():
    frames = {name: make_frame(days=60) * size for name, size in [("<b>=north", 1), ("=south", 2)]}
    frames["new"] = make_frame(days=10)
    pd.concat(frames, names=["site"]).to_csv("sites.csv")


def test_one_bad_series_does_not_lose_the_others_and_names_stay_text():
    long_file()
    before = Path("sites.csv").read_bytes()
    run = loadbook("backtest sites.csv --model blend --test-days 7 -o out")
    assert run.returncode == 1
    assert "new: the history is too short" in run.stderr
    scores = pd.read_csv("out/scores.csv", index_col="series")
    assert list(scores.index) == ["<b>=north", "'=south"]
    assert scores.mae.iloc[1] == pytest.approx(2 * scores.mae.iloc[0], rel=0.01)
    page = Path("out/report.html").read_text()
    assert "&lt;b&gt;=north" in page
    assert "new: the history is too short" in page
    assert not re.search(r"<b>|<script|https?:|href=", page)
    assert Path("sites.csv").read_bytes() == before


def test_dask_gives_the_forecasts_of_one_machine():
    long_file()
    alone = loadbook("forecast sites.csv -o alone.csv")
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        shared = loadbook(f"forecast sites.csv --scheduler {cluster.scheduler_address} -o dask.csv")
    assert alone.returncode == shared.returncode == 1  # the short series
    assert "trained without temperature" in shared.stdout
    assert len(pd.read_csv("alone.csv")) == 48
    pd.testing.assert_frame_equal(pd.read_csv("dask.csv"), pd.read_csv("alone.csv"), rtol=1e-9)


def test_inspect_writes_a_row_for_every_step():
    frame = make_frame(start="2021-02-20", tz="Europe/Zurich")
    frame.iloc[[0, 500], 0] = float("nan"), 99_999
    frame.drop(frame.index[300]).to_csv("feeder.csv")
    run = loadbook("inspect feeder.csv -o clean.csv")
    assert "Steps masked as a spike: 1, the first at 2021-03-12T20:00:00+01:00" in run.stdout
    clean = pd.read_csv("clean.csv")
    assert list(clean) == ["time", "load", "temperature"]
    assert list(clean.time) == [time.isoformat() for time in frame.index]
    assert list(clean.index[clean.load.isna()]) == [0, 300, 500]
    assert list(clean.load[501:]) == list(frame.load[501:])


def test_help_loads_no_heavy_library():
    program = "import sys, loadbook.cli; print({'numpy', 'pandas', 'keras'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
    assert "backtest" in loadbook("--help").stdout
