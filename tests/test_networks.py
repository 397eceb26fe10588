"""These hold on any Keras backend: `make test-jax` runs them on JAX, and `make gpu` on a GPU."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, make_series

from loadbook import backtest, by_name, environment, load, score
from loadbook.algorithms import lstm, networks
from loadbook.models.lstm import LSTM


def test_keras_uses_the_backend_that_was_asked_for():
    asked = os.environ.get("KERAS_BACKEND", "tensorflow")
    assert networks.keras.backend.backend() == asked
    assert f"{asked} {sys.modules[asked].__version__}" in environment.versions()


@pytest.mark.parametrize("model", [LSTM(length=24, epochs=40), by_name("image-lstm")])
def test_the_recurrent_networks_learn(model):
    forecasts = backtest(make_series(days=120), {"": model}, test_days=14)
    assert score(forecasts).r2.item() > 0.9


def test_a_seed_repeats_and_another_differs():
    inputs = np.random.default_rng(0).random((32, 6, 2))

    def forecasts(seed):
        network = lstm.StackedLSTM((4,), 0.01, epochs=2, batch_size=8, seed=seed)
        return network.fit(inputs, inputs[:, -1]).predict(inputs)

    np.testing.assert_array_equal(forecasts(0), forecasts(0))
    assert not np.allclose(forecasts(0), forecasts(1))


@pytest.mark.parametrize("target, clip_norm", [(np.s_[:, -1], None), (np.s_[:], 0.05)])
def test_our_loops_train_the_weights_that_keras_does(target, clip_norm, monkeypatch):
    inputs = np.random.default_rng(0).random((17, 6, 2))  # the last batch is one row
    answers = np.where(inputs > 0.9, np.nan, inputs)[target]
    trained = []
    for in_keras in (True, False):
        monkeypatch.setattr(lstm, "_has_gpu", lambda answer=in_keras: answer)
        network = lstm.StackedLSTM((3, 9), 0.01, 3, 8, seed=0, clip_norm=clip_norm)
        trained.append(network.fit(inputs, answers).weights_)
    tolerance = 2e-5 if networks.device() == "CPU" else 2e-3  # a GPU multiplies with fewer digits
    for expected, found in zip(*trained, strict=True):
        np.testing.assert_allclose(found, expected, atol=tolerance)


def test_a_missing_input_is_refused():
    inputs = np.ones((4, 3, 1))
    network = lstm.StackedLSTM((2,), 0.01, epochs=1, batch_size=4, seed=0).fit(inputs, inputs)
    inputs[0, 1] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        network.predict(inputs)


def test_our_loops_give_the_outputs_that_keras_does_even_when_saturated():
    inputs = np.random.default_rng(0).normal(size=(70, 30, 2)) * np.geomspace(0.1, 100, 30)[:, None]
    ours = lstm.StackedLSTM((11,), 0.01, epochs=0, batch_size=8, seed=0).fit(inputs, inputs)
    layers = networks.keras.layers
    theirs = networks.keras.Sequential(
        [layers.Input((30, 2)), layers.LSTM(11, return_sequences=True), layers.Dense(2)]
    )
    theirs.set_weights(ours.weights_)
    tolerance = 2e-5 if networks.device() == "CPU" else 5e-2
    np.testing.assert_allclose(
        ours.predict(inputs), theirs.predict_on_batch(inputs), atol=tolerance
    )


@pytest.mark.skipif(networks.device() != "GPU", reason="Keras sees no GPU")
@pytest.mark.parametrize("name", ["lstm", "cnn-deep-forest"])
def test_the_gpu_agrees_with_the_cpu(name):
    """Training magnifies rounding, so the tolerance is 2% of the load."""
    make_frame(days=120).to_csv("load.csv")
    program = [sys.executable, "-c", "from loadbook.cli import main; main()"]
    task = f"backtest load.csv --model {name} --test-days 14 --no-cache -o cpu".split()
    no_gpu = os.environ | {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu"}
    subprocess.run([*program, *task], env=no_gpu, check=True)
    on_cpu = pd.read_csv("cpu/forecasts.csv").forecast
    on_gpu = backtest(load("load.csv"), {"": by_name(name)}, test_days=14, store=None).forecast
    gap = np.mean(np.abs(on_gpu / on_cpu - 1))
    print(f"{name}: {environment.device()} is {gap:.2%} from the CPU")
    assert gap < 0.02
