"""The commands that build, record and copy the book."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Chapters = Annotated[list[str] | None, Argument(help="Chapters to run; by default, all.")]


class Profile(StrEnum):
    quick = "quick"
    paper = "paper"


def build(
    chapters: Chapters = None,
    profile: Annotated[Profile, Option(help="'paper' uses the printed settings.")] = Profile.quick,
    output: Annotated[Path, Option("--output", "-o", help="The site goes in its html folder.")] = (
        Path("_build")
    ),
) -> None:
    """Run the notebooks that have changed, and build the site."""
    from loadbook.publish import site

    print(f"Open {site.build(chapters or [], profile.value, output) / 'index.html'}")


def record(
    chapters: Chapters = None,
    counts: Annotated[
        list[str] | None, Option("--set", help="Repeatable: a parameter, such as lstm_repeats=1.")
    ] = None,
) -> None:
    """Run the paper profile, and keep its scores under data/results."""
    from loadbook.publish import notebooks, records

    for script in notebooks.scripts(chapters or []):
        print(f"Recorded in {records.record(script, counts or [])}")


def init(
    folder: Annotated[Path, Argument(help="Where to write. No file there is replaced.")],
    student: Annotated[bool, Option("--student", help="Leave out the solutions.")] = False,
) -> None:
    """Copy the book's sources, to teach from or to change."""
    from loadbook.publish.sources import copy_book

    copy_book(folder, student)
    print(f"The notebooks are in {folder / 'notebooks'}")


def address(url: Annotated[str, Argument(help="https://github.com/OWNER/REPOSITORY")]) -> None:
    """Write the repository's address into the book, for Binder and Colab."""
    from loadbook.publish.sources import set_address

    set_address(url)
    print("Wrote the address into _config.yml and the notebooks.")
