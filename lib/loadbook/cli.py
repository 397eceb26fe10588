"""The ``loadbook`` command. Each subcommand imports what it needs, so that --help is quick."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from loadbook.errors import LoadbookError
from loadbook.models import MODELS, by_name

DEFAULT_MODELS = ["blend", "naive-week", "vanilla", "lightgbm"]

app = Typer(
    help="Reproduce and try methods of short-term electric load forecasting.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Chapters = Annotated[list[str] | None, Argument(help="Chapters to run; by default, all.")]


class Profile(StrEnum):
    quick = "quick"
    paper = "paper"


@app.command()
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


@app.command()
def record(
    chapters: Chapters = None,
    counts: Annotated[
        list[str] | None, Option("--set", help="Repeatable: a parameter, such as lstm_repeats=1.")
    ] = None,
) -> None:
    """Run the paper profile, and keep its scores under data/results."""
    from loadbook.publish import notebooks

    for script in notebooks.scripts(chapters or []):
        print(f"Recorded in {notebooks.record(script, counts or [])}")


@app.command()
def init(
    folder: Annotated[Path, Argument(help="Where to write. No file there is replaced.")],
    student: Annotated[bool, Option("--student", help="Leave out the solutions.")] = False,
) -> None:
    """Copy the book's sources, to teach from or to change."""
    from loadbook.publish.sources import copy_book

    copy_book(folder, student)
    print(f"The notebooks are in {folder / 'notebooks'}")


@app.command()
def address(url: Annotated[str, Argument(help="https://github.com/OWNER/REPOSITORY")]) -> None:
    """Write the repository's address into the book, for Binder and Colab."""
    from loadbook.publish.sources import set_address

    set_address(url)
    print("Wrote the address into _config.yml and the notebooks.")


@app.command()
def backtest(
    sources: Annotated[
        list[str], Argument(help="Data sets such as gefcom-3, or CSVs of time,load,temperature.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the results.")],
    model: Annotated[list[str], Option(help=f"Repeatable: {', '.join(MODELS)}.")] = DEFAULT_MODELS,
    test_days: Annotated[
        int | None, Option(help="The last days; by default a fifth of them, at most 364.")
    ] = None,
    horizon: Annotated[str, Option(help="Local days (1d) or elapsed time (24h, 30min).")] = "1d",
    country: Annotated[str | None, Option(help="Public holidays, such as US or AU-VIC.")] = None,
    timezone: Annotated[str | None, Option(help="The files' zone, such as Europe/Zurich.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31, help="For models that are random.")] = 0,
    cache: Annotated[bool, Option(help="Keep fits in .loadbook-cache.")] = True,
) -> None:
    """Fit once, forecast the last days origin by origin, and score the forecasts."""
    from loadbook.data import load
    from loadbook.data.writer import write_csv
    from loadbook.evaluation.backtest import DEFAULT_STORE, plan, run
    from loadbook.evaluation.metrics import score
    from loadbook.horizon import Horizon

    models = {name: by_name(name).seeded(seed) for name in model}
    reach = Horizon.parse(horizon)
    results = [output / "forecasts.csv", output / "scores.csv"]
    if {path.resolve() for path in results} & {Path(source).resolve() for source in sources}:
        raise LoadbookError(
            f"The results would overwrite an input: choose another -o than {output}."
        )
    loaded = [load(source, country=country, timezone=timezone) for source in sources]
    weather = {one.name: "ex post" if "temperature" in one.frame else "none" for one in loaded}
    if len(weather) < len(loaded):
        raise LoadbookError("Two sources have the same name: rename one.")
    jobs = {key: job for one in loaded for key, job in plan(one, models, test_days, reach).items()}
    output.mkdir(parents=True, exist_ok=True)  # fails now rather than after the fits

    forecasts = run(jobs, DEFAULT_STORE if cache else None, intervals=True)
    scores = score(forecasts).reset_index()
    scores["temperature"] = scores["series"].map(weather)
    for table, path in zip([forecasts, scores], results, strict=True):
        write_csv(table, path)
    print(scores.to_string(index=False, float_format="{:.3f}".format, na_rep="undefined"))
    print(f"Wrote {results[0]} and {results[1]}")


def main() -> None:
    try:
        app()
    except (LoadbookError, OSError) as error:
        sys.exit(f"loadbook: {error}")
