"""Record a chapter's ``paper`` run."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jupytext

from loadbook.environment import digest, digest_files
from loadbook.errors import LoadbookError
from loadbook.evaluation.recording import Recording
from loadbook.files import BUNDLED, sources
from loadbook.publish.notebooks import data_files, execute, outputs


def record(script: Path, counts: Sequence[str] = ()) -> Path:
    """Run the ``paper`` profile, keeping each fit as it ends and then the tables and claims.

    Each of the ``counts``, such as ``"lstm_repeats=1"``, sets a parameter of the notebook.
    """
    if sources() == BUNDLED:
        raise LoadbookError("Record from the top folder of a clone, where data/results/ is kept.")
    parameters = dict(_count(script, text) for text in counts)
    recording = Recording(script.stem, counts=counts)
    stamp = {"experiment": experiment(script)}
    executed = execute(script, parameters | {"profile": "paper", "record": True})
    recording.summarise(stamp | outputs(executed))
    return recording.folder


def experiment(script: Path) -> str:
    """A hash of the bundled data and of the code in plain sight, without comments or layout."""
    cells = [cell for cell in jupytext.read(script).cells if cell.cell_type == "code"]
    shown = [cell.source for cell in cells if set(cell.metadata.get("tags", [])) <= {"parameters"}]
    return digest(re.sub(r"#.*|\s", "", "\n".join(shown)), digest_files(data_files()))


def _count(script: Path, text: str) -> tuple[str, Any]:
    cells = jupytext.read(script).cells
    source = "\n".join(
        cell.source for cell in cells if "parameters" in cell.metadata.get("tags", [])
    )
    known = re.findall(r"^(\w+) = \d+\b", source, re.MULTILINE)
    name, _, value = text.partition("=")
    if name not in known or not value.isdecimal() or int(value) < 1:
        raise LoadbookError(
            f"Cannot set {text!r}: write NAME=NUMBER, from 1 up. "
            f"The names in {script.stem} are: {', '.join(known) or 'none'}."
        )
    return name, int(value)
