"""A LeNet-style image classifier, with Monte Carlo dropout."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, Self

import numpy as np
from joblib import cpu_count
from scipy.special import softmax
from threadpoolctl import ThreadpoolController

from loadbook.algorithms.adam import batches
from loadbook.algorithms.networks import keras

CHUNK = 64  # images in each call of the layers before the dropout
THREADS = ThreadpoolController()


class DropoutCNN:
    """C1, batch norm, P2, C3, P4, dropout, FC5 with this many ``units``, and a softmax."""

    def __init__(
        self,
        n_classes: int,
        units: int = 392,
        dropout: float = 0.5,
        epochs: int = 20,
        passes: int = 100,
        seed: int = 0,
    ) -> None:
        if not 0 <= dropout < 1 or passes < 1:
            raise ValueError("The dropout rate lies in [0, 1), and there is at least one pass.")
        self.n_classes = n_classes
        self.units = units
        self.dropout = dropout
        self.epochs = epochs
        self.passes = passes
        self.seed = seed

    def fit(self, images: np.ndarray, classes: np.ndarray) -> Self:
        """Learn from images (samples, height, width) and their classes, numbered from 0."""
        design = images.shape[1:], self.units, self.dropout, self.n_classes
        trainer, new_optimizer = _trainer(*design)
        keras.utils.set_random_seed(self.seed)
        self.network_ = _network(*design)
        _assign(trainer.variables, self.network_.variables)
        _assign(trainer.optimizer.variables, new_optimizer)
        inputs = images[..., None].astype("float32")
        for rows in batches(len(inputs), self.epochs, 32, self.seed, "CNN"):
            trainer.train_on_batch(inputs[rows], classes[rows])
        _assign(self.network_.variables, trainer.variables)
        self.trunk_, _, dense, output = self.network_.layers
        self.dense_, self.output_ = dense.get_weights(), output.get_weights()
        return self

    def features(self, images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of FC5 over the passes, each (samples, units)."""
        means, variances = self._over_passes(images, _moments).swapaxes(0, 1)
        return means, variances

    def probabilities(self, images: np.ndarray) -> np.ndarray:
        """The softmax of every pass, as (samples, passes, classes)."""
        weights, bias = self.output_
        return softmax(self._over_passes(images, lambda passes: passes @ weights + bias), axis=-1)

    def _over_passes(self, images: np.ndarray, summary: Callable[[np.ndarray], Any]) -> np.ndarray:
        """A summary of each image's FC5 (passes, units). All images meet the same dropout masks."""
        weights, bias = self.dense_
        draws = np.random.default_rng(self.seed).random((self.passes, len(weights)), "float32")
        masks = (draws >= self.dropout) * np.float32(1 / (1 - self.dropout))

        def one_image(pooled: np.ndarray) -> Any:
            active = np.flatnonzero(pooled)  # ReLU leaves many zeros
            passes = (masks[:, active] * pooled[active]) @ weights[active]
            passes += bias
            return summary(np.maximum(passes, 0, out=passes))

        # One image to a thread stays in the processor's cache, and rounds alike in any batch.
        with THREADS.limit(limits=1, user_api="blas"), ThreadPoolExecutor(cpu_count()) as pool:
            return np.array(list(pool.map(one_image, self._pooled(images))))

    def _pooled(self, images: np.ndarray) -> np.ndarray:
        """The layers before the dropout run once, with batch norm in inference mode."""
        padding = [(0, -len(images) % CHUNK), (0, 0), (0, 0)]
        chunks = np.pad(images.astype("float32"), padding).reshape(-1, CHUNK, *images.shape[1:], 1)
        pooled = [
            keras.ops.convert_to_numpy(self.trunk_(chunk, training=False)) for chunk in chunks
        ]
        return np.concatenate(pooled)[: len(images)]


def _moments(passes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = passes.mean(axis=0)
    passes -= mean
    return mean, np.einsum("pu,pu->u", passes, passes) / len(passes)


def _network(shape: tuple[int, ...], units: int, dropout: float, n_classes: int) -> keras.Model:
    layers = keras.layers
    trunk = keras.Sequential(
        [
            keras.Input((*shape, 1)),
            layers.Conv2D(6, 5, name="C1"),
            # Keras's 0.99 needs hundreds of batches to learn the mean, and we may have few.
            layers.BatchNormalization(momentum=0.9),
            layers.ReLU(),
            layers.MaxPooling2D(2, name="P2"),
            layers.Conv2D(16, 5, activation="relu", name="C3"),
            layers.MaxPooling2D(2, name="P4"),
            layers.Flatten(),
        ]
    )
    return keras.Sequential(
        [
            trunk,
            layers.Dropout(dropout),
            layers.Dense(units, activation="relu", name="FC5"),
            layers.Dense(n_classes, activation="softmax"),
        ]
    )


@lru_cache(maxsize=4)
def _trainer(*design: Any) -> tuple[keras.Model, list[np.ndarray]]:
    """A compiled network, and its optimiser's first state.

    Compiling takes longer than training, so fits of one design take turns in the same network.
    """
    network = _network(*design)
    network.compile("adam", "sparse_categorical_crossentropy", jit_compile=False)
    network.optimizer.build(network.trainable_variables)
    return network, [keras.ops.convert_to_numpy(part) for part in network.optimizer.variables]


def _assign(variables: list[Any], values: list[Any]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(keras.ops.convert_to_numpy(value))
