"""Keras networks. Only ``keras.*`` is used, so any backend will do."""

import os
from functools import lru_cache
from threading import get_ident
from typing import Any, Self

import numpy as np
from tqdm import tqdm

# Read when TensorFlow is imported. oneDNN prints notices and makes an LSTM no faster.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Without these a GPU adds up gradients in any order, and a seed does not repeat.
os.environ.setdefault("XLA_FLAGS", "--xla_gpu_deterministic_ops=true")
os.environ.setdefault("TF_CUDNN_DETERMINISTIC", "1")

import keras

from loadbook.algorithms.recurrence import BackpropagatedLSTM

WORTH_COMPILING = 25_000  # updates × length, from which XLA's seconds of compiling pay


class StackedLSTM:
    """LSTM layers, then a dense layer that gives every step of the forecast at once."""

    def __init__(
        self,
        units: tuple[int, ...],
        learning_rate: float,
        epochs: int,
        batch_size: int,
        seed: int,
        clip_norm: float | None = None,
    ) -> None:
        self.units = units
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.seed = seed
        self.clip_norm = clip_norm

    def fit(self, sequences: np.ndarray, targets: np.ndarray) -> Self:
        """Learn from sequences (samples, length, channels) and targets (samples, outputs).

        Targets of shape (samples, length, outputs) ask for an output at every position.
        """
        self.shape_ = self.units, sequences.shape[-1], targets.shape[-1], targets.ndim == 3
        work = self.epochs * len(sequences) / self.batch_size * sequences.shape[1]
        # A GPU has its own kernel for the plain layer.
        compiles = work >= WORTH_COMPILING and device() == "CPU"
        network, untrained = self._network(
            (self.batch_size, sequences.shape[1]) if compiles else ()
        )
        keras.utils.set_random_seed(self.seed)
        network.set_weights(_stack(*self.shape_).get_weights())
        network.optimizer.set_weights(untrained)
        train(network, sequences, targets, self.epochs, self.batch_size, self.seed, "LSTM")
        self.weights_ = network.get_weights()
        return self

    def predict(self, sequences: np.ndarray) -> np.ndarray:
        network, _ = self._network()
        network.set_weights(self.weights_)
        return network.predict_on_batch(sequences)

    def _network(self, xla: tuple[int, ...] = ()) -> tuple[keras.Model, list[np.ndarray]]:
        return _compiled(self.shape_, self.learning_rate, self.clip_norm, xla, get_ident())


def _stack(
    units: tuple[int, ...],
    channels: int,
    outputs: int,
    everywhere: bool,
    *,
    layer: Any = keras.layers.LSTM,
) -> keras.Model:
    return keras.Sequential(
        [
            keras.Input((None, channels)),
            *(layer(count, return_sequences=True) for count in units[:-1]),
            layer(units[-1], return_sequences=everywhere),
            keras.layers.Dense(outputs),
        ]
    )


@lru_cache(maxsize=8)
def _compiled(
    shape: tuple[Any, ...],
    learning_rate: float,
    clip_norm: float | None,
    xla: tuple[int, ...],
    thread: int,
) -> tuple[keras.Model, list[np.ndarray]]:
    """A compiled network, and its optimiser's first state.

    Compiling takes seconds, so a thread's models of one shape take turns in it, with their weights.
    ``xla`` is the one size of batch and of sequence to compile our own layer for, if any.
    """
    network = _stack(*shape, layer=BackpropagatedLSTM) if xla else _stack(*shape)
    adam = keras.optimizers.Adam(learning_rate, clipnorm=clip_norm)
    network.compile(adam, _squared_error, jit_compile=bool(xla) or "auto")
    network.optimizer.build(network.trainable_variables)
    return network, [variable.numpy() for variable in network.optimizer.variables]


def train(
    network: keras.Model,
    inputs: np.ndarray,
    targets: np.ndarray,
    epochs: int,
    batch_size: int,
    seed: int,
    name: str,
) -> None:
    random = np.random.default_rng(seed)
    for _ in tqdm(range(epochs), name, unit="epoch", leave=False, position=0):
        order = random.permutation(len(inputs))
        for batch in np.split(order, range(batch_size, len(order), batch_size)):
            weights = None
            if network.jit_compile:
                # XLA would compile again for a short last batch: fill it with rows of no weight.
                weights = (np.arange(batch_size) < len(batch)) * np.float32(batch_size / len(batch))
                batch = np.resize(batch, batch_size)
            network.train_on_batch(inputs[batch], targets[batch], weights)


def _squared_error(target: Any, output: Any) -> Any:
    """The mean squared error, to which a target of NaN adds nothing."""
    error = keras.ops.where(keras.ops.isnan(target), 0.0, target - output)
    return keras.ops.mean(keras.ops.square(error), axis=tuple(range(1, len(error.shape))))


def device() -> str:
    """Where Keras computes: ``CPU`` or ``GPU``."""
    place = str(keras.ops.zeros(1).device).lower()
    return "GPU" if "gpu" in place or "cuda" in place else "CPU"
