"""What a user can say about their files, where the files do not say it."""

from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from loadbook.errors import LoadbookError

CHOICES = {"stamps": ("start", "end"), "dates": ("day-first", "month-first"), "decimal": (".", ",")}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is also an option of the commands: ``load_column`` is ``--load-column``."""

    country: str | None = None
    holidays: Path | None = None
    timezone: str | None = None
    stamps: str | None = None
    dates: str | None = None
    decimal: str | None = None
    load_column: str | None = None
    temperature_column: str | None = None
    series_column: str | None = None
    weather: Path | None = None
    sheet: str | None = None
    encoding: str | None = None
    keep_faults: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise LoadbookError(f"--{name} is either {choices[0]!r} or {choices[1]!r}.")
        try:
            ZoneInfo(self.timezone or "UTC")
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise LoadbookError(
                f"There is no time zone {self.timezone!r}; name one like Europe/Zurich."
            ) from None
