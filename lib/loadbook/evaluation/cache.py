"""The disk cache. It is disposable: deleting its folder costs only time."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from loadbook.environment import digest, fingerprint
from loadbook.evaluation.job import Job, Result
from loadbook.files import CACHE_FOLDER, atomic


@dataclass(frozen=True)
class Cache:
    """Keeps results under a key of data, settings, seed, device, libraries and our own code."""

    folder: Path = CACHE_FOLDER

    def result(self, job: Job) -> Result:
        description = job.description()
        if description is None:
            return job.run()
        ends_on_an_eve = job.series.inputs["eve"][-1]  # a holiday that the data's hash cannot show
        path = self.folder / "fits" / f"{digest(description, ends_on_an_eve, fingerprint())}.npz"
        with suppress(OSError, EOFError, ValueError, BadZipFile), np.load(path) as kept:
            return Result(kept["forecasts"], float(kept["seconds"]), str(kept["device"]))
        result = job.run()
        # A full or read-only disk must not cost the result.
        with suppress(OSError), atomic(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **result._asdict())
        return result
