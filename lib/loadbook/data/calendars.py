"""Public holidays by country."""

from collections.abc import Collection
from datetime import date

from loadbook.errors import LoadbookError


def public_holidays(code: str, years: Collection[int]) -> list[date]:
    """The holidays of a country (``US``) or of a part of one (``AU-VIC``).

    The next year's come too, since a forecast may reach it.
    """
    import holidays  # slow to import, and many series do not need it

    years = range(min(years), max(years) + 2)
    country, _, part = code.partition("-")
    try:
        parts = holidays.country_holidays(country.upper()).subdivisions
        part = {known.upper(): known for known in parts}.get(part.upper(), part)
        return list(holidays.country_holidays(country.upper(), part or None, years=years))
    except NotImplementedError:
        raise LoadbookError(
            f"No holidays are known for {code!r}: give a code such as US, DE or AU-VIC."
        ) from None
