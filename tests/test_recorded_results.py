"""The committed record, which every later version must still open."""

from base64 import b64encode
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_percentage_error

from loadbook import by_name, load
from loadbook.data.comparison import TEST_DAYS, hourly
from loadbook.environment import digest
from loadbook.evaluation.backtest import plan
from loadbook.evaluation.recording import Recording
from loadbook.files import BUNDLED
from loadbook.horizon import Horizon
from loadbook.models import lstm, rivals, tabular
from loadbook.publish.records import experiment

RECORD = Recording("lstm-lightgbm", BUNDLED)


@pytest.mark.parametrize(
    ("chapter", "series"),
    [("lstm-lightgbm", "gefcom-3"), ("mg-kelm", "bigdeal-1"), ("cnn-deep-forest", "bigdeal-2")],
)
def test_recorded_scores_follow_from_recorded_forecasts_and_todays_data(chapter, series):
    actual, record = load(series).frame.load, Recording(chapter, BUNDLED)
    assert record.fits()
    assert record.summary()["claims"]
    for key, fit in record.fits().items():
        table = pd.read_parquet(record.folder / "forecasts" / f"{key}.parquet")
        mape = 100 * mean_absolute_percentage_error(actual[table.time], table.forecast)
        assert fit["scores"]["mape"] == pytest.approx(mape)


@pytest.mark.parametrize(
    "chapter", sorted(p.parent.name for p in BUNDLED.glob("data/results/*/summary.json"))
)
def test_a_record_is_of_todays_notebook_and_data(chapter):
    """If not, run `make record CHAPTER=...`. It repeats only the fits that have changed."""
    script = BUNDLED / "notebooks" / f"{chapter}.py"
    assert Recording(chapter, BUNDLED).summary()["experiment"] == experiment(script)


def test_a_changed_setting_is_noticed_and_a_changed_comment_is_not():
    script, copy = BUNDLED / "notebooks" / "mg-kelm.py", Path("copy.py")
    for old, new, same in [('"paper": 150', '"paper": 140', False), ("# under", "# in", True)]:
        assert old in script.read_text()
        copy.write_text(script.read_text().replace(old, new))
        assert (experiment(copy) == experiment(script)) == same


@pytest.mark.parametrize("name", ["blend", "lstm-lightgbm", "mg-kelm", "cnn-deep-forest", "kelm"])
def test_the_leaderboard_is_of_todays_named_models(name):
    (job,) = plan(hourly("gefcom-1"), {name: by_name(name)}, TEST_DAYS, Horizon()).values()
    assert digest(job.description()) in Recording("comparison", BUNDLED).fits()


def test_the_readmes_figure_is_the_recorded_leaderboard():
    png = (BUNDLED / "book/_static/leaderboard.png").read_bytes()
    assert (
        b64encode(png).decode() in Recording("comparison", BUNDLED).summary()["exhibits"]["Fig. 1"]
    )


def test_the_peers_scores_follow_from_todays_data():
    peers = Recording("peers", BUNDLED)
    fits = [fit for fit in peers.fits().values() if fit["series"] == "bigdeal-3"]
    assert len(fits) == 2
    for fit in fits:
        table = peers.forecasts(hourly("bigdeal-3"))[fit["settings"]["model"]]
        mape = 100 * mean_absolute_percentage_error(table.actual, table.forecast)
        assert fit["scores"]["mape"] == pytest.approx(mape)


def test_todays_data_has_the_hash_that_was_recorded():
    """If not, `make record` would repeat every fit. This series averages several stations."""
    hashes = {fit["data"] for fit in Recording("cnn-deep-forest", BUNDLED).fits().values()}
    assert load("bigdeal-2")[-24 * (364 + 729) :].digest in hashes  # the test and training days


def test_the_defaults_are_the_winners_of_the_recorded_search():
    """The chapter says so, and its quick profile relies on it."""
    classes = vars(lstm) | vars(rivals) | vars(tabular)
    rows = RECORD.summary()["tables"]["Table S2"]["rows"]
    winners = {model: label for model, label, _, won in rows if won and model != "Station"}
    assert len(winners) == 7
    for name, label in winners.items():
        # By default the LSTM's examples start at each origin, which is every 24 hours here.
        defaults = vars(classes[name]()) | {"stride_hours": 24}
        settings = [f"{key}={value}" for key, value in defaults.items() if f"{key}=" in label]
        assert len(settings) == label.count("=")
        assert all(f"{setting}," in f"{label}," for setting in settings), (name, label)
