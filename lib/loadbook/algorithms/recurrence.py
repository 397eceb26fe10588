"""One LSTM layer's loops through time, forwards and backwards, compiled by Numba.

Arrays are float32, of shape (length, batch, ...). A layer of n units has 4n gates, in Keras's
order: those that admit, those that keep, the new content, and those that emit.
"""

import numpy as np
from numba import njit
from numpy import float32

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
ZERO, HALF, ONE = float32(0), float32(0.5), float32(1)  # plain numbers would make it all float64


@compiled
def forward(
    gates: np.ndarray,
    recurrent: np.ndarray,
    bias: np.ndarray,
    outputs: np.ndarray,
    memory: np.ndarray,
) -> None:
    """Fill in ``outputs`` and ``memory``, whose first row is the state before the sequence.

    ``gates`` arrives as the input's share of each gate's sum, and leaves as the gates' values.
    """
    n, transposed = len(recurrent), recurrent.T.copy()
    scale = np.full(4 * n, HALF)  # a sigmoid is a tanh at half the scale
    scale[2 * n : 3 * n] = ONE
    for t in range(len(gates)):
        fed_back = transposed @ outputs[t].T  # BLAS is much quicker with the weights on the left
        for row in range(gates.shape[1]):
            gate = gates[t, row]
            for i in range(4 * n):
                gate[i] += fed_back[i, row]
            for i in range(4 * n):
                gate[i] = ONE - scale[i] + scale[i] * _tanh(scale[i] * (gate[i] + bias[i]))
            admit, keep, new, emit = gate[:n], gate[n : 2 * n], gate[2 * n : 3 * n], gate[3 * n :]
            for i in range(n):
                memory[t + 1, row, i] = keep[i] * memory[t, row, i] + admit[i] * new[i]
            for i in range(n):
                outputs[t + 1, row, i] = emit[i] * _tanh(memory[t + 1, row, i])


@compiled
def backward(
    gates: np.ndarray, recurrent: np.ndarray, memory: np.ndarray, d_outputs: np.ndarray
) -> None:
    """Overwrite each gate's value with the gradient of the loss with respect to its sum."""
    batch, n = d_outputs.shape[1:]
    d_later, d_memory = np.zeros((batch, n), float32), np.zeros((batch, n), float32)
    for t in range(len(gates) - 1, -1, -1):
        for row in range(batch):
            gate = gates[t, row]
            admit, keep, new, emit = gate[:n], gate[n : 2 * n], gate[2 * n : 3 * n], gate[3 * n :]
            for i in range(n):
                d_output = _unless_faded(d_outputs[t, row, i] + d_later[row, i])
                squashed = _tanh(memory[t + 1, row, i])
                d_memory[row, i] += d_output * emit[i] * (ONE - squashed * squashed)
                emit[i] = d_output * squashed * emit[i] * (ONE - emit[i])
            for i in range(n):
                d, a, k, c = _unless_faded(d_memory[row, i]), admit[i], keep[i], new[i]
                admit[i] = d * c * a * (ONE - a)
                keep[i] = d * memory[t, row, i] * k * (ONE - k)
                new[i] = d * a * (ONE - c * c)
                d_memory[row, i] = d * k
        d_later = (recurrent @ gates[t].T).T.copy()


@compiled
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, x / (1 + x² / (3 + x² / (5 + …))), good to 1e-6.

    Unlike a call of the library's tanh, it compiles to vector instructions.
    """
    x = min(max(x, float32(-8)), float32(8))
    top, bottom = float32(27), ONE
    for odd in range(25, 0, -2):
        top, bottom = float32(odd) * top + x * x * bottom, top
    return x * bottom / top


@compiled
def _unless_faded(error: np.float32) -> np.float32:
    """Zero for an error too small to matter, since processors are slow at the tiniest numbers."""
    return ZERO if abs(error) < float32(1e-18) else error
