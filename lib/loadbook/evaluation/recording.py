"""Long runs, kept under ``data/results/`` with where they came from."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from loadbook import environment
from loadbook.errors import LoadbookError
from loadbook.evaluation.job import Job, Result
from loadbook.evaluation.metrics import scores
from loadbook.files import atomic, sources
from loadbook.series import LoadSeries

FORMAT = 1
COMPACT = {
    "compression": "zstd",
    "use_dictionary": False,
    "column_encoding": {"time": "DELTA_BINARY_PACKED", "forecast": "BYTE_STREAM_SPLIT"},
}


class Recording:
    """One chapter's record: each fit's scores and forecasts, and a summary of the whole run."""

    def __init__(
        self, chapter: str, root: Path | None = None, counts: Sequence[str] = (), command: str = ""
    ) -> None:
        self.folder = (root or sources()) / "data" / "results" / chapter
        changes = f' SET="{" ".join(counts)}"' if counts else ""
        self._origin = {
            "format": FORMAT,
            "command": command or f"make record CHAPTER={chapter}{changes}",
            "commit": environment.commit(),
        }

    def fits(self) -> dict[str, dict[str, Any]]:
        """The recorded fits, by key."""
        path = self.folder / "fits.jsonl"
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        return {fit["key"]: fit for fit in map(_parse, lines)}

    def result(self, job: Job, settings: dict[str, Any] | None = None) -> Result:
        """The recorded result. If there is none yet, run the job and record it at once.

        A model from outside the library is known by the ``settings`` that come with it.
        """
        description = job.description(settings)
        if description is None:
            raise LoadbookError("Only a model that is defined in the library can be recorded.")
        key = environment.digest(description)
        path = self._path(key)
        if key not in self.fits() or not path.exists():
            result = job.run()
            table = job.table(result.forecasts.astype("float32"))
            with atomic(path) as scratch:
                table.filter(regex="time|forecast|own_").to_parquet(scratch, **COMPACT)
            self._add(
                {"key": key, **description, "seed": description["settings"].get("seed")}
                | {"scores": scores(table).to_dict(), "seconds": round(result.seconds, 2)}
                | self._provenance(result.device)
            )
        fit = self.fits()[key]
        forecasts = pd.read_parquet(path).drop(columns="time").to_numpy(float)
        return Result(forecasts, fit["seconds"], fit["device"])

    def forecasts(self, series: LoadSeries) -> dict[str, pd.DataFrame]:
        """Each model's recorded forecasts of the series with this name, and its actual load."""
        found = {}
        for key, fit in self.fits().items():
            if (
                fit["series"] == series.name
            ):  # a mean's last bit, and so the hash, varies with pandas
                table = pd.read_parquet(self._path(key))
                actual = series.frame["load"].reindex(table["time"]).to_numpy()
                found[fit["settings"]["model"]] = table.assign(series=series.name, actual=actual)
        return found

    def summary(self) -> dict[str, Any] | None:
        """The tables and claims of the last run that reached its end."""
        path = self.folder / "summary.json"
        return _parse(path.read_text("utf-8")) if path.exists() else None

    def summarise(self, outputs: dict[str, Any]) -> None:
        summary = (
            self._provenance((outputs["run"] or {}).get("device", environment.device())) | outputs
        )
        with atomic(self.folder / "summary.json") as scratch:
            scratch.write_text(json.dumps(summary, indent=1, ensure_ascii=False) + "\n", "utf-8")

    def _path(self, key: str) -> Path:
        return self.folder / "forecasts" / f"{key}.parquet"

    def _provenance(self, device: str) -> dict[str, Any]:
        finished = datetime.now(UTC).isoformat(timespec="seconds")
        details = {"device": device, "versions": environment.versions(), "finished": finished}
        return self._origin | details

    def _add(self, fit: dict[str, Any]) -> None:
        with FileLock(self.folder / ".lock"), atomic(self.folder / "fits.jsonl") as scratch:
            fits = self.fits() | {fit["key"]: fit}
            scratch.write_text("".join(f"{json.dumps(kept)}\n" for kept in fits.values()), "utf-8")


def _parse(text: str) -> dict[str, Any]:
    entry = json.loads(text)
    if entry["format"] > FORMAT:
        raise LoadbookError("The recorded results were written by a newer Loadbook: upgrade it.")
    return entry
