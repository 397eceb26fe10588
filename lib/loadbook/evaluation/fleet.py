"""One task for each of many series: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from threading import Lock
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from loadbook.errors import LoadbookError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_ONE_AT_A_TIME = Lock()  # Keras's seed is global, so the threads of one worker take turns


def for_each(
    task: Callable[[Item], Outcome],
    items: Mapping[str, Item | LoadbookError],
    scheduler: str | None = None,
) -> dict[str, Outcome | LoadbookError]:
    """Each item's outcome, or the error that stopped it. One that is an error already stays so."""
    sound = {name: item for name, item in items.items() if not isinstance(item, LoadbookError)}
    if scheduler:
        outcomes = _on_cluster(task, sound, scheduler)
    else:
        workers = Parallel(max(min(len(sound), cpu_count()), 1), max_nbytes=None)
        outcomes = workers(delayed(_guarded)(task, name, item) for name, item in sound.items())
    failed = {name: item for name, item in items.items() if isinstance(item, LoadbookError)}
    return dict(zip(sound, outcomes, strict=True)) | failed


def _on_cluster(task: Callable[[Any], Any], items: Mapping[str, Any], address: str) -> list[Any]:
    if not find_spec("distributed"):
        raise LoadbookError('--scheduler needs its extra: in a clone, run pip install ".[dask]".')
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError):
        raise LoadbookError(f"No Dask scheduler answers at {address}.") from None
    with client:
        futures = [client.submit(_guarded, task, *item, pure=False) for item in items.items()]
        outcomes = []
        for name, future in zip(items, futures, strict=True):
            try:
                outcomes.append(future.result())
            except KilledWorker:
                outcomes.append(
                    LoadbookError(f"{name}: its worker died, perhaps for lack of memory.")
                )
        return outcomes


def _guarded(task: Callable[[Item], Outcome], name: str, item: Item) -> Outcome | LoadbookError:
    with _ONE_AT_A_TIME:
        try:
            return task(item)
        except LoadbookError as error:
            return error.about(name)
        except Exception as error:  # whatever went wrong, the other series must not be lost
            return LoadbookError(f"{name}: {type(error).__name__}: {error}")
