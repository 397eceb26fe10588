"""Forecasters, and the table of their names."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from loadbook.errors import LoadbookError

if TYPE_CHECKING:
    from loadbook.forecaster import Forecaster

# Paths rather than classes, so that a model's libraries load only when it is used.
MODELS = {
    "blend": "blend:Blend",
    "naive-week": "baselines:NaiveWeek",
    "vanilla": "baselines:Vanilla",
    "lightgbm": "tabular:LightGBM",
    "lstm": "lstm:LSTM",
    "lstm-lightgbm": "lstm_lightgbm:lstm_lightgbm",
    "bp-svm": "lstm_lightgbm:bp_svm",
    "dbn-lightgbm": "lstm_lightgbm:dbn_lightgbm",
    "gbm-gp": "lstm_lightgbm:gbm_gp",
    "kelm": "kelm:Windowed",
    "mg-kelm": "mg_kelm:MultiGranular",
    "elm": "arms:elm",
    "mg-elm": "arms:mg_elm",
    "window-lstm": "arms:window_lstm",
    "mg-lstm": "arms:mg_lstm",
    "cnn-deep-forest": "cnn_deep_forest:cnn_deep_forest",
    "image-forest": "image_rivals:image_forest",
    "image-svm": "image_rivals:image_svm",
    "image-lstm": "image_rivals:image_lstm",
    "chronos-2": "chronos:Chronos2",
}


def by_name(name: str) -> "Forecaster":
    """A new model with its ``quick`` settings."""
    if name not in MODELS:
        raise LoadbookError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return resolve_name(f"{__name__}.{MODELS[name]}")()
