"""The options that say how to read files, which three commands share."""

from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

READING: dict[str, tuple[type, str]] = {
    "country": (str, "Public holidays, such as US or AU-VIC."),
    "holidays": (Path, "A file of further holidays, one date a row."),
    "timezone": (str, "The files' zone, such as Europe/Zurich."),
    "stamps": (str, "Whether a stamp is the 'start' or the 'end' of its interval."),
    "dates": (str, "'day-first' or 'month-first', where the dates leave it open."),
    "decimal": (str, "The decimal mark, '.' or ',', where the numbers leave it open."),
    "load_column": (str, "The column of observed load."),
    "temperature_column": (str, "The column of temperature, or 'none'."),
    "series_column": (str, "The column that names the series of a long file."),
    "weather": (Path, "A file of hourly or daily temperature."),
    "sheet": (str, "The sheet of a workbook."),
    "encoding": (str, "The files' encoding, if it is not UTF-8."),
    "keep_faults": (bool, "Mask no spike or stuck meter."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show them to Typer in place of the command's ``**options``."""
    own = list(signature(command).parameters.values())[:-1]
    added = []
    for name, (kind, text) in READING.items():
        option = Option(f"--{name.replace('_', '-')}", help=text)
        hint: Any = Annotated[kind if kind is bool else kind | None, option]
        default = False if kind is bool else None
        added.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=hint))
    command.__signature__ = signature(command).replace(parameters=own + added)  # type: ignore[attr-defined]
    return command
