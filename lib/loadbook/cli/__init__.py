"""The ``loadbook`` command. Each subcommand imports what it needs, so that --help is quick."""

import sys

from typer import Typer

from loadbook.cli import book, forecasting
from loadbook.errors import LoadbookError

app = Typer(
    help="Reproduce and try methods of short-term electric load forecasting.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (forecasting.inspect, forecasting.backtest, forecasting.forecast):
    app.command()(command)
for command in (book.build, book.record, book.init, book.address):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (LoadbookError, OSError) as error:
        sys.exit(f"loadbook: {error}")
    except MemoryError:
        sys.exit("loadbook: there is not enough memory for so much data: split it by series.")
