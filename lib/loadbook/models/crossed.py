"""One paper's idea in another paper's model."""

from dataclasses import dataclass

import numpy as np

from loadbook.algorithms.vmd import vmd
from loadbook.models.tabular import LightGBM
from loadbook.windows import Windows


@dataclass(kw_only=True)
class LightGBMWithModes(LightGBM):
    """Also reads the last load and the trailing modes: at the origin, and a day before each step.

    With no ``modes`` it is the control, which tells their use from that of a recent value.
    """

    modes: int = 3

    @property
    def lookback_days(self) -> int:
        return 14

    def columns(self, windows: Windows) -> dict[str, np.ndarray]:
        load, day = windows.past["load"], windows.steps_per_day
        added = {"last_load": load[:, -1:]}
        if self.modes:
            yesterday = np.arange(windows.shape[1]) % day - day
            modes = vmd(load - load.mean(axis=1, keepdims=True), self.modes).modes
            for k, mode in enumerate(modes.swapaxes(0, 1)):
                added |= {f"mode_{k}_last": mode[:, -1:], f"mode_{k}_yesterday": mode[:, yesterday]}
        shaped = {name: np.broadcast_to(values, windows.shape) for name, values in added.items()}
        return super().columns(windows) | shaped
