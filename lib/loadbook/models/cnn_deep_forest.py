"""The method of Shi et al.: a CNN, Monte Carlo dropout, scanning and a cascade, in series."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.stats import norm

from loadbook.algorithms.deep_forest import DeepForestClassifier, DeepForestRegressor
from loadbook.algorithms.folds import BlockedFolds
from loadbook.algorithms.scanning import Scanner
from loadbook.forecaster import QUANTILES
from loadbook.models.image_table import Table
from loadbook.models.images import SIDE, FromImage, Scene
from loadbook.windows import Windows

WINDOW = 26


class Bins(NamedTuple):
    """Classes of about equal size, each standing for the mean of its values."""

    edges: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, count: int) -> "Bins":
        count = int(np.clip(len(values) // 3, 1, count))  # a class needs a few members
        # Edges that are data points, and above the least, leave no class empty.
        edges = np.unique(np.quantile(values, np.arange(count) / count, method="higher"))[1:]
        classes = np.digitize(values, edges)
        return cls(edges, np.bincount(classes, values) / np.bincount(classes))

    def classes(self, values: np.ndarray) -> np.ndarray:
        return np.digitize(values, self.edges)


@dataclass(kw_only=True)
class Chain:
    """The CNN learns from a third of the days and the forests from the rest, in blocked folds.

    So no forest trains on what an earlier stage has seen. The CNN and the scanning forests give
    an image one class, that of its mean target; the cascade gives each step its own.
    """

    classes: int = 16
    epochs: int = 20
    dropout: float = 0.5
    passes: int = 100
    trees: int = 30
    max_layers: int = 3
    max_rows: int = 6000
    known_share: float = 0.9
    head: Literal["expected value", "largest class", "regression"] = "expected value"
    # For ablations. Without the CNN, or with `scans_load`, the load image is what is scanned.
    cnn: bool = True
    uncertainty: bool = True
    scanning: bool = True
    scans_load: bool = False

    def fit(self, scene: Scene, target: np.ndarray, seed: int) -> Self:
        folds = _folds(scene)
        if self.cnn:
            from loadbook.algorithms.cnn import DropoutCNN  # Keras takes seconds to import

            rest, third = next(folds.split(scene.days, groups=scene.days))
            mean_target = np.nanmean(target[third], axis=1)
            self.cnn_bins_ = Bins.of(mean_target, self.classes)
            self.cnn_ = DropoutCNN(
                len(self.cnn_bins_.values),
                SIDE**2 // 2,
                self.dropout,
                self.epochs,
                self.passes,
                seed,
            ).fit(scene.images[third], self.cnn_bins_.classes(mean_target))
            scene, target = scene.at(rest), target[rest]
            folds = _folds(scene)

        forests: dict[str, Any] = {"n_trees": self.trees, "min_samples_split": 10, "cv": folds}
        described = self.pixels(scene)
        if self.scanning:
            mean_target = np.nanmean(target, axis=1)
            classes = Bins.of(mean_target, self.classes).classes(mean_target)
            self.scanner_ = Scanner((SIDE, SIDE), [WINDOW], **forests, random_state=seed)
            described = self.scanner_.fit_transform(described, classes, scene.days)

        table = self._table(described, scene)
        rows, values, days = table.sample(target, self.max_rows, seed)
        repeats = table.repeats(self.known_share)
        self.bins_ = Bins.of(values, self.classes)
        cascade = {"max_layers": self.max_layers, "random_state": seed, **forests}
        if self.head == "regression":
            self.cascade_ = DeepForestRegressor(**cascade).fit(rows, values, days, repeats)
        else:
            self.cascade_ = DeepForestClassifier(**cascade, loss=partial(self._loss, values))
            self.cascade_.fit(rows, self.bins_.classes(values), days, repeats)
        return self

    def predict(self, scene: Scene) -> np.ndarray:
        pixels = self.pixels(scene)
        described = self.scanner_.transform(pixels) if self.scanning else pixels
        return self._table(described, scene).apply(self._value)

    def doubt(self, scene: Scene) -> np.ndarray:
        """How the mean target that the CNN implies varies over the dropout passes, as a column."""
        implied = self.cnn_.probabilities(scene.images) @ self.cnn_bins_.values
        return implied.std(axis=1, keepdims=True)

    def pixels(self, scene: Scene) -> np.ndarray:
        """The image to scan, flattened: FC5's 392 means, and then its 392 variances."""
        if self.scans_load or not self.cnn:
            return scene.pixels
        means, variances = self.cnn_.features(scene.images)
        return np.hstack([means, variances * self.uncertainty])

    def _table(self, described: np.ndarray, scene: Scene) -> Table:
        if self.scans_load and self.cnn:
            passes = self.cnn_.probabilities(scene.images)
            described = np.hstack([described, passes.mean(1), passes.var(1) * self.uncertainty])
        return Table(described, scene)

    def _value(self, rows: np.ndarray) -> np.ndarray:
        if self.head == "regression":
            return self.cascade_.predict(rows)
        if self.head == "largest class":
            return self.bins_.values[self.cascade_.predict(rows)]
        return self.cascade_.predict_proba(rows) @ self.bins_.values

    def _loss(self, values: np.ndarray, _: np.ndarray, probabilities: np.ndarray) -> float:
        """Depth is chosen by the error of the expected value, since near misses matter."""
        return np.mean((probabilities @ self.bins_.values - values) ** 2)


def _folds(scene: Scene) -> BlockedFolds:
    """Blocks of two weeks, with a gap of one horizon. A short history gets smaller ones."""
    horizon = max(scene.ends[0] - scene.days[0], 1)
    block = min(max(14, 4 * horizon), len(np.unique(scene.days.round())) / 9)
    return BlockedFolds(3, block, gap=min(horizon, block / 4))


@dataclass(kw_only=True)
class WithDropoutIntervals(FromImage):
    """Adds the quantiles of a normal curve whose standard deviation is the chain's doubt."""

    def predict_with_quantiles(self, windows: Windows) -> np.ndarray:
        reach = norm.ppf([0.5, *QUANTILES.values()])
        return self.predict(windows)[..., None] + self.ask(windows, Chain.doubt)[..., None] * reach


def cnn_deep_forest() -> FromImage:
    return FromImage(learner=Chain())
