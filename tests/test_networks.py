"""These hold on any Keras backend: `make test-jax` runs them on JAX, and `make gpu` on a GPU."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from conftest import make_frame, make_series

from loadbook import backtest, by_name, environment, load, score
from loadbook.algorithms import networks
from loadbook.models.lstm import LSTM


def test_keras_uses_the_backend_that_was_asked_for():
    asked = os.environ.get("KERAS_BACKEND", "tensorflow")
    assert networks.keras.backend.backend() == asked
    assert f"{asked} {sys.modules[asked].__version__}" in environment.versions()


@pytest.mark.parametrize("model", [LSTM(length=24, epochs=40), by_name("image-lstm")])
def test_the_recurrent_networks_learn(model):
    forecasts = backtest(make_series(days=120), {"": model}, test_days=14)
    assert score(forecasts).r2.item() > 0.9


def test_networks_of_one_shape_leave_no_trace_in_each_other():
    inputs = np.random.default_rng(0).random((32, 6, 2), dtype="float32")

    def fitted(seed):
        network = networks.StackedLSTM((4,), 0.01, epochs=2, batch_size=8, seed=seed)
        return network.fit(inputs, inputs[:, -1])

    first = fitted(seed=0)
    expected = first.predict(inputs)
    assert not np.allclose(fitted(seed=1).predict(inputs), expected)
    np.testing.assert_array_equal(first.predict(inputs), expected)
    np.testing.assert_array_equal(fitted(seed=0).predict(inputs), expected)


@pytest.mark.skipif(networks.device() != "CPU", reason="A GPU trains the plain layer")
@pytest.mark.parametrize("target", [np.s_[:, -1], np.s_[:]])
def test_our_gradient_trains_the_weights_that_automatic_differentiation_does(target, monkeypatch):
    inputs = np.random.default_rng(0).random((21, 6, 2), dtype="float32")  # a short last batch
    plain = networks.StackedLSTM((3, 4), 0.01, epochs=3, batch_size=8, seed=0)
    expected = plain.fit(inputs, inputs[target]).weights_
    monkeypatch.setattr(networks, "WORTH_COMPILING", 0)
    for found, wanted in zip(plain.fit(inputs, inputs[target]).weights_, expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=2e-5)
    shorter = inputs[:, :4]  # another length needs another compiled network
    assert np.isfinite(plain.fit(shorter, shorter[target]).predict(shorter)).all()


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
