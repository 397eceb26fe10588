"""Keras, set up to be quiet and to repeat. Only ``keras.*`` is used, so any backend will do."""

import os
from typing import Any

# Read when TensorFlow is imported. oneDNN prints notices, and varies in its rounding.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Without these a GPU adds up gradients in any order, and a seed does not repeat.
os.environ.setdefault("XLA_FLAGS", "--xla_gpu_deterministic_ops=true")
os.environ.setdefault("TF_CUDNN_DETERMINISTIC", "1")

import keras


def squared_error(target: Any, output: Any) -> Any:
    """The mean squared error, to which a target of NaN adds nothing."""
    error = keras.ops.where(keras.ops.isnan(target), 0.0, target - output)
    return keras.ops.mean(keras.ops.square(error), axis=tuple(range(1, len(error.shape))))


def device() -> str:
    """Where Keras computes: ``CPU`` or ``GPU``."""
    place = str(keras.ops.zeros(1).device).lower()
    return "GPU" if "gpu" in place or "cuda" in place else "CPU"
