"""The default model."""

from loadbook.models.blend.kernel import Kernel
from loadbook.models.blend.model import Blend

__all__ = ["Blend", "Kernel"]
