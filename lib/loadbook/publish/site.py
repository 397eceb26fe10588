"""Stage the book, build it, and only then replace the last good site."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
import yaml
from filelock import FileLock
from nbformat import NotebookNode

from loadbook.errors import LoadbookError
from loadbook.files import BUNDLED, sources
from loadbook.publish import notebooks
from loadbook.publish.verdicts import Paper, gather

NOT_RUN = "# {name}\n\nThis build did not run this chapter. `loadbook build {name}` runs it.\n"


def build(chapters: Sequence[str], profile: str, output: Path) -> Path:
    """Run these chapters, or all, and return the site's folder.

    A chapter that is not named gets a note in its place, unless its last run is up to date.
    """
    site, work = output / "html", output / ".loadbook-staging"
    if site.exists() and any(site.iterdir()) and not (site / "claims.json").exists():
        raise LoadbookError(f"{site} holds files that are not a Loadbook site: choose another -o.")
    found = {script.stem: notebooks.up_to_date(script, profile) for script in notebooks.scripts()}
    for script in notebooks.scripts(chapters):
        found[script.stem] = found[script.stem] or notebooks.execute_and_keep(script, profile)
    executed = {name: notebook for name, notebook in found.items() if notebook}
    papers = gather(executed, profile)

    output.mkdir(parents=True, exist_ok=True)
    with FileLock(output / ".lock"):
        shutil.rmtree(work, ignore_errors=True)
        for paper in papers:
            _open_with(executed[paper.name], paper.found())
        _stage(work, found)
        for name, part in {"verdicts": Paper.in_full, "findings": Paper.in_brief}.items():
            (work / "book" / f"{name}.part").write_text("".join(map(part, papers)), "utf-8")
        built = _jupyter_book(work)
        claims = [claim for paper in papers for claim in paper.claims]
        (built / "claims.json").write_text(json.dumps(claims, indent=1, sort_keys=True))
        if site.exists():
            site.rename(work / "previous")
        built.rename(site)
        shutil.rmtree(work)
    return site


def _stage(work: Path, chapters: Mapping[str, NotebookNode | None]) -> None:
    """Mirror the repository's layout, because links to a page's source copy its path."""
    shutil.copytree(sources() / "book", work / "book")
    (work / "data").mkdir()
    shutil.copyfile(BUNDLED / "data" / "README.md", work / "data" / "README.md")  # a manual page
    shutil.copyfile(sources() / "_toc.yml", work / "_toc.yml")
    config = yaml.safe_load((sources() / "_config.yml").read_text("utf-8"))
    if not config.get("repository", {}).get("url"):  # then a button would lead nowhere
        config["launch_buttons"] = {"binderhub_url": "", "colab_url": ""}
    (work / "_config.yml").write_text(yaml.safe_dump(config))
    (work / "notebooks").mkdir()
    for name, notebook in chapters.items():
        if notebook:
            nbformat.write(_folded(notebook), work / "notebooks" / f"{name}.ipynb")
        else:  # other pages link to it
            (work / "notebooks" / f"{name}.md").write_text(NOT_RUN.format(name=name), "utf-8")


def _open_with(notebook: NotebookNode, finding: str) -> None:
    """Put the finding, which is known only once the notebook has run, below its title."""
    opening = next(cell for cell in notebook.cells if cell.cell_type == "markdown")
    title, _, rest = opening.source.partition("\n")
    opening.source = f"{title}\n\n````{{admonition}} What we found\n{finding}````\n{rest}"


def _folded(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        if notebooks.SOLUTION in cell.metadata.tags:
            cell.metadata.tags.append("hide-cell")
            cell.metadata["mystnb"] = {
                f"code_prompt_{verb}": f"{verb.title()} the solution" for verb in ("show", "hide")
            }
    return notebook


def _jupyter_book(work: Path) -> Path:
    program = "from jupyter_book.cli.main import main; main()"
    strict = ["--quiet", "--nitpick", "--warningiserror", "--keep-going"]
    print("Building the site", file=sys.stderr)
    run = subprocess.run(
        [sys.executable, "-c", program, "build", work, *strict], capture_output=True, text=True
    )
    if run.returncode:
        print(run.stderr.partition("Traceback")[0] or run.stderr, file=sys.stderr)
        raise LoadbookError("jupyter-book failed, as shown above. The site was not replaced.")
    return work / "_build" / "html"
