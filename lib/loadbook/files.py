"""Where the book's files are, and how to write a file whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

PACKAGE = Path(__file__).parent
BUNDLED = PACKAGE / "_sources"
BOOK_PARTS = ("_config.yml", "_toc.yml", "book", "notebooks")
CACHE_FOLDER = Path(".loadbook-cache")  # in the working folder


def sources() -> Path:
    """The working folder if it holds a copy of the book, else the copy inside the package."""
    here = Path.cwd()
    return here if all((here / part).exists() for part in BOOK_PARTS) else BUNDLED


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes ``path`` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{path.name}.{uuid4().hex}.partial")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())  # or a power cut could leave the name without the bytes
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_all(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are written."""
    with ExitStack() as files:
        for path, content in contents.items():
            files.enter_context(atomic(path)).write_bytes(content)
