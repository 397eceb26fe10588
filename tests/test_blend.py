from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, make_series, tiny
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from loadbook import LoadSeries, backtest, by_name, load, score
from loadbook.algorithms import robust_kernel
from loadbook.algorithms.perceptron import Perceptron
from loadbook.algorithms.robust_kernel import RobustKernel
from loadbook.data.comparison import ex_ante
from loadbook.horizon import Horizon
from loadbook.windows import windows

X = np.random.default_rng(0).normal(size=(40, 2))
Y = np.sin(X[:, :1]) + 0.1 * np.random.default_rng(1).normal(size=(40, 1))
GRAM, RIDGE = RBF()(X), np.full(40, 0.1)


def process(rows, mean):
    fitted = GaussianProcessRegressor(RBF(), alpha=0.1, optimizer=None).fit(X[rows], Y[rows] - mean)
    return mean + fitted.predict(X)


def test_leave_one_out_errors_are_those_of_a_refit():
    errors = RobustKernel().fit(GRAM, Y, RIDGE).errors_
    assert errors[0, 0] == pytest.approx(Y[0, 0] - process(slice(1, None), Y.mean())[0])


def test_a_correction_is_what_learning_those_rows_would_have_given(monkeypatch):
    monkeypatch.setattr(robust_kernel, "HUBER", np.inf)
    solver = RobustKernel().fit(GRAM[:30, :30], Y[:30], RIDGE[:30])
    forecasts = solver.predict(GRAM[30:, :30])
    errors = (Y[30:] - forecasts)[:9]
    errors[8] = np.nan
    covariance = solver.covariance(GRAM[30:, :30], GRAM[30:, 30:])
    correction = solver.correction(covariance, np.array([[9, *range(9)]]), errors[None], RIDGE)
    assert (forecasts[9] + correction).item() == pytest.approx(
        process(slice(38), Y[:30].mean())[39]
    )


def test_an_outlier_loses_its_pull():
    spoilt = Y + 10 * (np.arange(40) == 3)[:, None]
    robust = RobustKernel().fit(GRAM, spoilt, RIDGE).predict(GRAM)
    plain = GRAM @ np.linalg.solve(GRAM + np.diag(RIDGE), spoilt)
    assert abs(robust - Y).mean() < abs(plain - Y).mean() / 2


def test_the_networks_gradient_is_the_slope_of_its_loss():
    network = Perceptron(units=(5,), updates=1).fit(X, Y)
    network.layers_ = [layer.astype(float) for layer in network.layers_]
    for layer, slopes in zip(network.layers_, network.gradients(X, Y), strict=True):
        for place in np.ndindex(layer.shape):
            before = abs(network.predict(X) - Y).mean()
            layer[place] += 1e-7
            slope = (abs(network.predict(X) - Y).mean() - before) / 1e-7
            assert slopes[place] == pytest.approx(slope, abs=1e-5)


def mae(series, model, **options):
    return score(backtest(series, {"": model}, **options)).mae.item()


def test_it_beats_the_papers_trees_on_a_zone_that_it_was_not_tuned_on():
    series = load("gefcom-14")["2007-01-01":"2007-12-31"]
    assert mae(series, by_name("blend")) < 0.7 * mae(series, by_name("lightgbm"))


def test_recent_errors_let_it_follow_a_new_habit():
    frame = make_frame(days=100)
    frame.loc["2021-03-10":, "load"] += 150 * (frame.index[65 * 24 :].hour == 18)
    series, model = LoadSeries.from_frame(frame), tiny("blend")
    fixed = replace(model, feedback_days=0)
    assert mae(series, model, test_days=35) < 0.9 * mae(series, fixed, test_days=35)


def test_the_units_do_not_matter():
    frame, models = make_frame(), {"": replace(by_name("blend"), updates=0, trees=0)}
    other = frame.assign(load=frame.load / 1000, temperature=32 + 1.8 * frame.temperature)
    first, second = (backtest(LoadSeries.from_frame(one), models) for one in (frame, other))
    np.testing.assert_allclose(first.forecast, 1000 * second.forecast, rtol=1e-6)


@pytest.mark.parametrize("level", [0, -5, 7])
def test_a_constant_load_is_forecast_as_it_is(level):
    series = LoadSeries.from_frame(make_frame().assign(load=level))
    assert mae(series, tiny("blend")) < 1e-3


def test_earlier_windows_keep_to_the_clock():
    series = make_series(start="2021-03-01", tz="Europe/Zurich")
    origins = series.position(pd.to_datetime(["2021-03-25", "2021-03-30"]))
    (batch,) = windows(series, Horizon(24, "h"), origins[1:], 10)
    (expected,) = windows(series, Horizon(24, "h"), origins[:1], 2)
    found = batch.earlier(np.array([0]), batch.steps_back(np.array([5]))[0], 2)
    np.testing.assert_equal(vars(found), vars(expected))


def test_ex_ante_models_see_forecasts_ahead_and_observations_behind():
    series = ex_ante("bigdeal-1")
    (batch,) = windows(series, Horizon(), series.position(pd.to_datetime(["2018-06-02"])), 1)
    assert list(batch.past["temperature"][0]) == list(series.frame.temperature["2018-06-01"])
    assert list(batch.future["temperature"][0]) == list(
        series.frame.forecast_temperature["2018-06-02"]
    )
