import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from conftest import EVERY_MODEL, make_frame, make_series, tiny

from loadbook import LoadSeries, backtest, by_name, load, score
from loadbook.algorithms.belief_network import BeliefNetwork
from loadbook.horizon import Horizon
from loadbook.models.combination import Combination
from loadbook.models.lstm import LSTM
from loadbook.windows import windows


def with_calendar(frame):
    time = frame.index
    return frame.assign(month=time.month, day=time.day, hour=time.hour, weekday=time.day_of_week)


@pytest.fixture(scope="module")
def paper_data():
    return load("gefcom-3")["2006-11-29":"2008-06-29"]


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_vanilla_matches_statsmodels(paper_data):
    table = with_calendar(paper_data.frame).assign(trend=np.linspace(0, 1, len(paper_data)))
    table["T"] = (table.temperature - 60) / 20
    formula = "load ~ trend + C(weekday) * C(hour) + (T + I(T**2) + I(T**3)) * (C(month) + C(hour))"
    expected = smf.ols(formula, table[: -58 * 24]).fit().predict(table[-58 * 24 :])
    found = backtest(paper_data, {"vanilla": by_name("vanilla")}, test_days=58)
    assert found.forecast.to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-6)


@pytest.mark.parametrize("days", [120, 240, 400])
def test_vanilla_stays_sane_in_seasons_that_it_has_not_seen(days):
    series = load("gefcom-3")[: days * 24]
    found = backtest(series, {"vanilla": by_name("vanilla")}, test_days=90)
    assert found.forecast.between(series.load.min() / 2, series.load.max() * 1.5).all()


def test_lightgbm_matches_the_papers_table_built_by_hand(paper_data):
    table = with_calendar(paper_data.frame)
    table = table.assign(weekend=table.weekday >= 5, lag=table.load.shift(24)).dropna()
    inputs = table[["temperature", "month", "day", "hour", "weekend", "holiday", "lag"]]
    printed = {"num_leaves": 50, "learning_rate": 0.06, "lambda_l1": 0.1, "lambda_l2": 0.9}
    training = lightgbm.Dataset(inputs[: -116 * 24], table.load[: -116 * 24])
    expected = lightgbm.train(printed | {"verbose": -1, "num_threads": 1}, training, 200).predict(
        inputs[-116 * 24 :]
    )
    found = backtest(paper_data, {"lightgbm": by_name("lightgbm")}, test_days=116)
    assert found.forecast.to_numpy() == pytest.approx(expected)


def test_a_lag_that_is_not_yet_observed_is_the_latest_for_that_time_of_day():
    series = make_series()
    (batch,) = windows(series, Horizon(3), np.array([240]), lookback_days=1)
    assert list(batch.lagged_load(days=1)[0]) == list(series.load[216:240]) * 3


@pytest.mark.parametrize(("sees", "last"), [(True, 263), (False, 239)])
def test_the_lstm_reads_the_target_days_weather_only_if_told_to(sees, last):
    series = make_series()
    (batch,) = windows(series, Horizon(), np.array([240]), lookback_days=7)
    (sequence,) = LSTM(sees_target_day=sees).sequences(batch)
    assert list(sequence[:, 0]) == list(series.load[72:240])
    assert list(sequence[:, -7]) == list(series.frame.temperature.iloc[last - 167 : last + 1])


def test_the_lstm_has_the_papers_layers():
    weights = LSTM(epochs=1).fit(make_series(), Horizon()).network_.weights_
    recurrent, dense = [weights[1].shape, weights[4].shape], weights[6].shape
    assert recurrent == [(50, 4 * 50), (100, 4 * 100)]
    assert dense == (100, 24)


@pytest.mark.parametrize("name", ["lstm", "bp-svm", "dbn-lightgbm", "gbm-gp"])
def test_models_learn_even_through_gaps(name):
    frame = make_frame(days=70)
    frame.loc[frame.sample(frac=0.1, random_state=0).index, "load"] = np.nan
    model = LSTM(length=24, epochs=60) if name == "lstm" else by_name(name)
    assert score(backtest(LoadSeries.from_frame(frame), {name: model}, test_days=7)).r2.item() > 0.8


def test_a_combination_takes_its_weights_from_the_last_ninth_of_the_history():
    series, members = make_series(days=50), {"a": tiny("vanilla"), "b": tiny("naive-week")}
    apart = backtest(series, members, test_days=10)
    a, b = (apart[apart.model == name].forecast.to_numpy() for name in members)
    gap, wanted = (a - b)[:120], (series.load[-240:] - b)[:120]
    weight = gap @ wanted / (gap @ gap)
    together = backtest(series, {"both": Combination(tuple(members.values()))}, test_days=5)
    assert together.forecast.to_numpy() == pytest.approx((weight * a + (1 - weight) * b)[120:])


def test_the_belief_network_starts_from_its_pretrained_machines():
    inputs = np.random.default_rng(0).uniform(size=(100, 5))
    network = BeliefNetwork(units=(4, 3), epochs=0).fit(inputs, inputs.sum(axis=1))
    first, second = network.machines_
    features = second.transform(first.transform(inputs))
    expected = features @ network.network_.coefs_[-1] + network.network_.intercepts_[-1]
    assert network.predict(inputs) == pytest.approx(expected.ravel())


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_the_seed_decides_the_result(name):
    series = make_series(days=max(by_name(name).min_history_days + 2, 40))
    first, again, other = (
        backtest(series, {name: tiny(name).seeded(seed)}, test_days=2, store=None)
        for seed in (1, 1, 2)
    )
    pd.testing.assert_frame_equal(first, again, check_exact=True)
    # On so few rows the ELMs use them all, so nothing in them is random.
    if any(part in name for part in ("lstm", "forest", "svm", "dbn", "gp")):
        assert first.forecast.to_numpy() != pytest.approx(other.forecast.to_numpy(), rel=1e-8)
