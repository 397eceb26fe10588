"""Record Chronos-2's forecasts and quantiles for the comparison: `make record-chronos`."""

from loadbook import by_name
from loadbook.data.comparison import TEST_DAYS, WITH_PEERS, hourly
from loadbook.evaluation.backtest import backtest
from loadbook.evaluation.recording import Recording

recording = Recording("peers", command="make record-chronos")
for name in WITH_PEERS:
    models = {"chronos-2": by_name("chronos-2")}
    backtest(hourly(name), models, test_days=TEST_DAYS, store=recording)
