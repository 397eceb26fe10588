"""HTML for tables and verdicts. All text is escaped."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("loadbook.display"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


def render(macro: str, *values: object, file: str = "parts.html") -> str:
    """Call one macro of a file in ``templates``."""
    return str(getattr(_TEMPLATES.get_template(file).module, macro)(*values))


def as_text(value: object) -> str:
    """A table's cell: whole numbers from 1,000 up, two decimals below.

    >>> as_text(3.14159), as_text(12345.6), as_text(float("nan"))
    ('3.14', '12,346', '')
    """
    if not isinstance(value, float):
        return str(value)
    if pd.isna(value):
        return ""
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.2f}").replace("-", "−")


def table_data(table: pd.DataFrame, write: Callable[[object], str] = as_text) -> dict[str, Any]:
    """A table as plain lists of text, which JSON can hold. Its index becomes ``labels`` columns."""
    flat = table.reset_index()
    rows = [[write(cell) for cell in row] for row in flat.itertuples(index=False)]
    return {"columns": list(map(str, flat.columns)), "labels": table.index.nlevels, "rows": rows}


def beside_recorded(
    claims: Sequence[Mapping[str, Any]], profile: str, summary: Mapping[str, Any] | None
) -> list[dict[str, Any]]:
    """Each claim with what the recorded run found, if that judged it by the same rule."""
    recorded = {}
    if summary:
        origin = {name: summary[name] for name in ("command", "commit", "device", "finished")}
        for claim in summary["claims"]:
            found = {"verdict": claim["verdict"], "measured": claim["measured"], **origin}
            recorded[claim["claim"], claim["rule"]] = found
    return [
        {**claim, "profile": profile, "recorded": recorded.get((claim["claim"], claim["rule"]))}
        for claim in claims
    ]
