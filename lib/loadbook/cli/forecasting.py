"""The commands that read load: inspect, backtest and forecast."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, Exit, Option

from loadbook.cli.options import with_reading_options
from loadbook.errors import LoadbookError
from loadbook.files import write_all
from loadbook.models import MODELS, by_name

DEFAULT_MODELS = ["blend", "naive-week", "vanilla", "lightgbm"]

Outcome = TypeVar("Outcome")
Sources = Annotated[
    list[str], Argument(help="Data sets such as gefcom-3, or CSV, Excel or Parquet files.")
]
Reach = Annotated[str, Option(help="Local days (1d) or elapsed time (24h, 30min).")]
IssueTime = Annotated[str | None, Option(help="Forecast tomorrow at this time, such as 10:00.")]
Seed = Annotated[int, Option(min=0, max=2**31, help="For models that are random.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask cluster to run on.")]


@with_reading_options
def inspect(
    sources: Sources,
    output: Annotated[Path | None, Option("--output", "-o", help="Write the clean series.")] = None,
    **options: Any,
) -> None:
    """Say how the files are understood, and what is masked."""
    from loadbook.data import read
    from loadbook.data.writer import as_csv

    _check_outputs([output] if output else [], sources, options)
    outcomes = read(*sources, **options)
    readings, tables = _sound(outcomes), []
    for name, reading in readings.items():
        print(name, *reading.notes, sep="\n  ")
        table = reading.clean()
        tables.append(table.assign(series=name)[["series", *table]] if len(outcomes) > 1 else table)
    if output:
        write_all({output: as_csv(tables)})
        print(f"Wrote {output}")
    raise Exit(len(readings) < len(outcomes))


@with_reading_options
def backtest(
    sources: Sources,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the results.")],
    model: Annotated[list[str], Option(help=f"Repeatable: {', '.join(MODELS)}.")] = DEFAULT_MODELS,
    test_days: Annotated[
        int | None, Option(help="The last days; by default a fifth of them, at most 364.")
    ] = None,
    horizon: Reach = "1d",
    issue_time: IssueTime = None,
    seed: Seed = 0,
    cache: Annotated[bool, Option(help="Keep fits in .loadbook-cache.")] = True,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Fit once, forecast the last days origin by origin, and score the forecasts."""
    import pandas as pd

    from loadbook.cli.tasks import backtest_one
    from loadbook.data import read
    from loadbook.data.writer import as_csv
    from loadbook.display.report import report
    from loadbook.evaluation.fleet import for_each
    from loadbook.horizon import Horizon

    models = {name: by_name(name).seeded(seed) for name in model}
    reach = Horizon.parse(horizon, issue_time=issue_time)
    paths = [output / name for name in ("forecasts.csv", "scores.csv", "report.html")]
    _check_outputs(paths, sources, options)
    task = partial(backtest_one, models, test_days, reach, cache)
    outcomes = for_each(task, read(*sources, **options), scheduler)

    forecasts, scores, sections = zip(*_sound(outcomes).values(), strict=True)
    failures = [str(error) for error in outcomes.values() if isinstance(error, LoadbookError)]
    contents = as_csv(forecasts), as_csv(scores), report(sections, failures).encode()
    write_all(dict(zip(paths, contents, strict=True)))
    shown = pd.concat(scores).drop(columns=["r2", "width", "pinball"])
    print(shown.to_string(index=False, float_format="{:.3f}".format, na_rep="undefined"))
    print(f"Wrote {paths[0]}, {paths[1]} and {paths[2]}")
    raise Exit(bool(failures))


@with_reading_options
def forecast(
    sources: Sources,
    output: Annotated[Path, Option("--output", "-o", help="The CSV file to write.")],
    model: Annotated[str, Option(help="Any of those of backtest.")] = DEFAULT_MODELS[0],
    horizon: Reach = "1d",
    issue_time: IssueTime = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Forecast on from the last observed load, with intervals."""
    from loadbook.cli.tasks import forecast_one
    from loadbook.data import read
    from loadbook.data.writer import as_csv
    from loadbook.evaluation.fleet import for_each
    from loadbook.horizon import Horizon

    Horizon.parse(horizon, issue_time=issue_time)
    _check_outputs([output], sources, options)
    task = partial(forecast_one, by_name(model).seeded(seed), horizon, issue_time)
    outcomes = for_each(task, read(*sources, **options), scheduler)

    done = _sound(outcomes)
    write_all({output: as_csv([table for table, _ in done.values()])})
    for name, (table, notes) in done.items():
        first, last = (time.isoformat() for time in table["time"].iloc[[0, -1]])
        print(f"{name}: forecast from {first} to {last}", *notes, sep="\n  ")
    print(f"Wrote {output}")
    raise Exit(len(done) < len(outcomes))


def _sound(outcomes: Mapping[str, Outcome | LoadbookError]) -> dict[str, Outcome]:
    """Report each failure. If nothing else is left, stop before any file is touched."""
    sound = {}
    for name, outcome in outcomes.items():
        if isinstance(outcome, LoadbookError):
            print(f"loadbook: {outcome}", file=sys.stderr)
        else:
            sound[name] = outcome
    if not sound:
        raise Exit(1)
    return sound


def _check_outputs(paths: Iterable[Path], sources: list[str], options: dict[str, Any]) -> None:
    """Fail now, rather than after the fits."""
    inputs = [Path(one) for one in (*sources, options["weather"], options["holidays"]) if one]
    for path in paths:
        if any(path.resolve() == one.resolve() or _same_file(path, one) for one in inputs):
            raise LoadbookError(f"{path} would overwrite an input: choose another -o.")
        if path.is_dir():
            raise LoadbookError(f"{path} is a folder, where a file is to be written.")
        if blocked := [folder for folder in path.parents if folder.is_file()]:
            raise LoadbookError(f"{blocked[0]} is a file, where a folder is needed.")


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
