"""Keras's LSTM layer with its gradient written out, which trains faster on a CPU.

Automatic differentiation adds to the weights' gradient at every step of the sequence. Here the
backward loop only passes the error along, and one large product gives that gradient at the end.
"""

from typing import Any

import keras
from keras import ops

Tensor = Any


class BackpropagatedLSTM(keras.layers.LSTM):
    """It has the weights of its parent, and gives the same values."""

    def call(self, sequences: Tensor, initial_state: None = None) -> Tensor:
        steps, cell = ops.transpose(sequences, (1, 0, 2)), self.cell
        with_bias = ops.concatenate([steps, ops.ones_like(steps[..., :1])], -1)
        weights = ops.concatenate([cell.kernel, cell.bias[None], cell.recurrent_kernel])
        outputs = _recur(with_bias, weights)
        return ops.transpose(outputs, (1, 0, 2)) if self.return_sequences else outputs[-1]


@ops.custom_gradient
def _recur(steps: Tensor, weights: Tensor) -> tuple[Tensor, Any]:
    """The outputs for ``steps`` of shape (length, batch, channels), and their gradient."""
    channels, (reads, sums) = steps.shape[-1], weights.shape
    no_state, no_read, no_sum = (
        ops.zeros((ops.shape(steps)[1], size)) for size in (sums // 4, reads, sums)
    )

    # On TensorFlow, a scan can keep only what it also carries to the next step.
    def forward(carried: Any, step: Tensor) -> Any:
        output, memory = carried[:2]
        read = ops.concatenate([step, output], -1)
        summed = read @ weights
        admit, keep, new, emit = _gates(summed)
        next_memory = keep * memory + admit * new
        return ((emit * ops.tanh(next_memory), next_memory, memory, summed, read),) * 2

    start = no_state, no_state, no_state, no_sum, no_read
    _, (outputs, _, memories, all_sums, all_reads) = ops.scan(forward, start, steps)

    def gradient(*given: Tensor, upstream: Tensor = None) -> tuple[Tensor, Tensor]:
        transposed = ops.transpose(weights)

        def backward(carried: Any, step: Any) -> Any:
            (d_read, d_memory, _), (d_output, memory, summed) = carried, step
            admit, keep, new, emit = _gates(summed)
            squashed = ops.tanh(keep * memory + admit * new)
            d_output = d_output + d_read[:, channels:]
            d_memory = d_memory + d_output * emit * (1 - ops.square(squashed))
            d_gates = [
                d_memory * new * admit * (1 - admit),
                d_memory * memory * keep * (1 - keep),
                d_memory * admit * (1 - ops.square(new)),
                d_output * squashed * emit * (1 - emit),
            ]
            d_sum = ops.concatenate(d_gates, -1)
            return ((d_sum @ transposed, d_memory * keep, d_sum),) * 2

        kept = given[0] if upstream is None else upstream, memories, all_sums
        _, (d_reads, _, d_sums) = ops.scan(
            backward, (no_read, no_state, no_sum), kept, reverse=True
        )
        d_weights = ops.reshape(all_reads, (-1, reads)), ops.reshape(d_sums, (-1, sums))
        return d_reads[..., :channels], ops.transpose(d_weights[0]) @ d_weights[1]

    return outputs, gradient


def _gates(summed: Tensor) -> tuple[Tensor, ...]:
    """The input gate, the forget gate, the new content and the output gate."""
    admit, keep, new, emit = ops.split(summed, 4, -1)
    return _sigmoid(admit), _sigmoid(keep), ops.tanh(new), _sigmoid(emit)


def _sigmoid(x: Tensor) -> Tensor:
    return 0.5 + 0.5 * ops.tanh(0.5 * x)  # XLA's tanh is quicker than its exponential
