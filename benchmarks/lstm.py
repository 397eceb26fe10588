"""Train the paper's LSTM beside a plain Keras `fit`: same network, data, batches and epochs.

A short fit's error varies much with the seed, so its figures are means.
Each side runs in a process of its own, with its default settings. Compiling is timed: Keras does
it in every process, and Numba in the first alone.
"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import numpy as np
from timing import timed

from loadbook import environment, load
from loadbook.evaluation.metrics import mape
from loadbook.horizon import Horizon
from loadbook.models.lstm import LSTM
from loadbook.windows import examples

MODEL, VALIDATION_DAYS = LSTM(), 58


def ours(inputs, target, epochs, seed):
    from loadbook.algorithms.lstm import StackedLSTM

    network = StackedLSTM(MODEL.units, MODEL.learning_rate, epochs, MODEL.batch_size, seed)
    return timed(lambda: network.fit(inputs, target))[0], network.predict


def plain(inputs, target, epochs, seed):
    import keras

    keras.utils.set_random_seed(seed)
    layers = keras.layers
    network = keras.Sequential(
        [layers.LSTM(50, return_sequences=True), layers.LSTM(100), layers.Dense(24)]
    )
    network.compile(keras.optimizers.Adam(MODEL.learning_rate), "mse")
    seconds, _ = timed(lambda: network.fit(inputs, target, MODEL.batch_size, epochs, 0))
    return seconds, network.predict_on_batch


if sys.argv[1:]:
    series = load("gefcom-3", station=9)["2006-11-29":"2008-05-02"]  # without the paper's test days
    inputs, load_ahead = examples(series, Horizon(), Horizon().origins(series), 7, MODEL.sequences)
    train, check = np.s_[:-VALIDATION_DAYS], np.s_[-VALIDATION_DAYS:]
    low, span = inputs[train].min(axis=(0, 1)), np.ptp(inputs[train], axis=(0, 1))
    inputs = ((inputs - low) / span).astype("float32")
    target = ((load_ahead - low[0]) / span[0]).astype("float32")
    side, epochs, seeds = sys.argv[1], *map(int, sys.argv[2:])
    fit, runs = {"ours": ours, "plain": plain}[side], []
    for seed in range(seeds):
        seconds, predict = fit(inputs[train], target[train], epochs, seed)
        runs.append((seconds, mape(load_ahead[check], predict(inputs[check]) * span[0] + low[0])))
    seconds, errors = np.transpose(runs)
    spread = f" ({errors.min():.2f} to {errors.max():.2f})" * (seeds > 1)
    print(f"| {side} | {epochs} | {seeds} | {seconds.mean():.1f} | {errors.mean():.2f}{spread} |")
else:
    print(f"Commit {environment.commit()}, {environment.machine()}\n")
    print(
        "| Training | Epochs | Seeds | Seconds | Validation MAPE (%) |\n|---|--:|--:|--:|--:|",
        flush=True,
    )
    with TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        for task in ("ours 100 1", "plain 100 1", "ours 12 6", "plain 12 6"):
            subprocess.run([sys.executable, __file__, *task.split()], check=True)
