"""Run the chapters' scripts as notebooks."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from loadbook.environment import digest, digest_files, fingerprint
from loadbook.errors import LoadbookError
from loadbook.evaluation.recording import Recording
from loadbook.files import BUNDLED, CACHE_FOLDER, PACKAGE, atomic, sources

INJECTED = "injected-parameters"  # the tag of the cell that papermill adds
SOLUTION = "solution"  # the tag of a cell that answers an exercise


def scripts(chapters: Sequence[str] = ()) -> list[Path]:
    """The scripts of these chapters, or of all."""
    known = {path.stem: path for path in sorted((sources() / "notebooks").glob("*.py"))}
    for chapter in chapters:
        if chapter not in known:
            raise LoadbookError(
                f"There is no chapter {chapter!r}. Choose from: {', '.join(known)}."
            )
    return [known[chapter] for chapter in chapters or known]


def up_to_date(script: Path, profile: str) -> NotebookNode | None:
    """The executed notebook, if one is cached and nothing that it reads has changed."""
    with suppress(OSError, ValueError):
        return nbformat.read(_cache_path(script, profile), 4)
    return None


def execute_and_keep(script: Path, profile: str) -> NotebookNode:
    path = _cache_path(script, profile)
    notebook = execute(script, {"profile": profile})
    with atomic(path) as scratch:
        nbformat.write(notebook, scratch)
    return notebook


def _cache_path(script: Path, profile: str) -> Path:
    recorded = [
        p for name in (script.stem, "peers") for p in Recording(name).folder.glob("*.json*")
    ]
    looks = [*PACKAGE.glob("display/templates/*"), *PACKAGE.glob("display/*.mplstyle")]
    key = digest(digest_files([script, *data_files(), *recorded, *looks]), fingerprint())
    return CACHE_FOLDER / "notebooks" / f"{script.stem}-{profile}-{key}.ipynb"


def data_files() -> list[Path]:
    return [*BUNDLED.glob("data/*.parquet"), *BUNDLED.glob("data/*.csv")]


def execute(script: Path, parameters: dict[str, Any]) -> NotebookNode:
    """Run the script in a fresh kernel, in the working folder."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we report failures ourselves
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{script.stem}.ipynb")  # papermill cannot read a script
        nbformat.write(jupytext.read(script), path)
        try:
            notebook = papermill.execute_notebook(
                path,
                path,
                parameters,
                kernel_name="python3",
                language="python",
                progress_bar={"desc": script.stem},
                extra_arguments=["--log-level=ERROR"],
            )
        except papermill.PapermillExecutionError as error:
            raise _failure(script, path, f"{error.ename}: {error.evalue}") from error
        except DeadKernelError as error:
            raise _failure(script, path, "the kernel died, perhaps for lack of memory.") from error
    # Left in, it would override the parameters that a reader sets in the downloaded notebook.
    notebook.cells = [cell for cell in notebook.cells if INJECTED not in cell.metadata.tags]
    return notebook


def _failure(script: Path, executed: Path, cause: str) -> LoadbookError:
    started = [
        cell.source.strip().partition("\n")[0]
        for cell in nbformat.read(executed, 4).cells
        if cell.metadata.get("papermill", {}).get("start_time")
        and INJECTED not in cell.metadata.tags
    ]
    place = f"in cell {len(started)} ({started[-1]})" if started else "at its start"
    return LoadbookError(f"notebooks/{script.name} failed {place}: {' '.join(cause.split())}")


def outputs(notebook: NotebookNode) -> dict[str, Any]:
    """The tables, claims, finding and account of the run that an executed notebook's cells gave."""
    gathered: dict[str, Any] = {
        "run": None,
        "finding": "",
        "claims": [],
        "tables": {},
        "exhibits": {},
    }
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("metadata", {}).get("loadbook", {})
            gathered |= {name: data[name] for name in ("run", "finding") if name in data}
            gathered["claims"] += data.get("claims", [])
            for kind in ("tables", "exhibits"):
                gathered[kind] |= data.get(kind, {})
    return gathered
