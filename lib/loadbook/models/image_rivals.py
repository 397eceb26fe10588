"""The rivals of Shi et al. Each sees the same image and known inputs as their method."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.decomposition import PCA
from sklearn.svm import SVR

from loadbook.algorithms.forests import RANDOM, Forests
from loadbook.models.image_table import Table
from loadbook.models.images import SIDE, FromImage, Scene


@dataclass(kw_only=True)
class ImageForest:
    """A random forest on the pixels."""

    trees: int = 120
    max_rows: int = 6000
    known_share: float = 0.9

    def fit(self, scene: Scene, target: np.ndarray, seed: int) -> Self:
        table, random = Table(scene.pixels, scene), np.random.RandomState(seed)
        rows, values, _ = table.sample(target, self.max_rows, seed)
        self.forest_ = Forests([RANDOM], None, self.trees, min_samples_split=10)
        self.forest_.fit_predict(
            rows[:, None], values, None, random, table.repeats(self.known_share)
        )
        return self

    def predict(self, scene: Scene) -> np.ndarray:
        return Table(scene.pixels, scene).apply(lambda rows: self.forest_.predict(rows[:, None]))


@dataclass(kw_only=True)
class ImageSVM:
    """Support vector regression on the image's first principal components.

    A Gaussian kernel weighs a column by its variance, so ``known_share`` is here the known
    inputs' share of that.
    """

    components: int = 16
    cost: float = 1.0
    max_rows: int = 6000
    known_share: float = 0.9

    def fit(self, scene: Scene, target: np.ndarray, seed: int) -> Self:
        self.pca_ = PCA(min(self.components, len(target)), random_state=seed).fit(scene.pixels)
        wanted = scene.known.var(axis=(0, 1)).sum() * (1 / self.known_share - 1)
        self.scale_ = np.sqrt(wanted / (self.pca_.explained_variance_.sum() or 1))
        rows, values, _ = self._table(scene).sample(target, self.max_rows, seed)
        self.svm_ = SVR(C=self.cost).fit(rows, values)
        return self

    def predict(self, scene: Scene) -> np.ndarray:
        return self._table(scene).apply(self.svm_.predict)

    def _table(self, scene: Scene) -> Table:
        return Table(self.scale_ * self.pca_.transform(scene.pixels), scene)


@dataclass(kw_only=True)
class ImageLSTM:
    """Reads the image row by row, and then each step's known inputs, answering as it goes."""

    units: int = 32
    epochs: int = 20
    learning_rate: float = 0.01

    def fit(self, scene: Scene, target: np.ndarray, seed: int) -> Self:
        from loadbook.algorithms.lstm import StackedLSTM  # Numba is slow to import

        answers = np.pad(target, [(0, 0), (SIDE, 0)], constant_values=np.nan)[..., None]
        self.network_ = StackedLSTM((self.units,), self.learning_rate, self.epochs, 32, seed, 1.0)
        self.network_.fit(_sequences(scene), answers)
        return self

    def predict(self, scene: Scene) -> np.ndarray:
        return self.network_.predict(_sequences(scene))[:, SIDE:, 0]


def _sequences(scene: Scene) -> np.ndarray:
    """Pixels and known inputs have channels of their own, which are 0 outside their turn."""
    rows = np.pad(scene.images, [(0, 0), (0, 0), (0, scene.known.shape[2])])
    steps = np.pad(scene.known, [(0, 0), (0, 0), (SIDE, 0)])
    return np.concatenate([rows, steps], axis=1, dtype="float32")


def image_forest() -> FromImage:
    return FromImage(learner=ImageForest())


def image_svm() -> FromImage:
    return FromImage(learner=ImageSVM())


def image_lstm() -> FromImage:
    return FromImage(learner=ImageLSTM())
