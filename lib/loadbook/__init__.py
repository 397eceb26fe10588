"""Short-term electric load forecasting without look-ahead.

>>> import loadbook
>>> series = loadbook.load("gefcom-3")
>>> models = {"last week": loadbook.by_name("naive-week")}
>>> forecasts = loadbook.backtest(series, models, test_days=7, store=None)
>>> len(forecasts)
168
"""

from pkgutil import resolve_name
from typing import Any

_HOMES = {
    "Forecaster": "loadbook.forecaster",
    "LoadSeries": "loadbook.series",
    "LoadbookError": "loadbook.errors",
    "backtest": "loadbook.evaluation.backtest",
    "by_name": "loadbook.models",
    "forecast": "loadbook.evaluation.forecast",
    "load": "loadbook.data",
    "read": "loadbook.data",
    "score": "loadbook.evaluation.metrics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `loadbook --help` does not wait for pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'loadbook' has no attribute {name!r}")
    return resolve_name(f"{_HOMES[name]}:{name}")
