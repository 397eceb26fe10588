"""Time each named model in Python and as a command, on a short and a long series: `make bench`."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import LOADBOOK, timed, whole_command

from loadbook import backtest, by_name, environment, load
from loadbook.models import MODELS

LONG = load("gefcom-15")
SHORT = LONG[-24 * 140 :]

print(f"Commit {environment.commit()}, {environment.machine()}\n")
print("| Model | Python, 20 weeks | Command, 20 weeks | Python, 4½ years |\n|---|--:|--:|--:|")
with TemporaryDirectory() as folder:
    path = Path(folder, "load.csv")
    SHORT.frame.drop(columns="holiday").to_csv(path)
    command = [*LOADBOOK, "backtest", path, "--no-cache", "-o", folder, "--model"]
    for name in sys.argv[1:] or [name for name in MODELS if name != "chronos-2"]:
        run = partial(backtest, models={name: by_name(name)}, store=None)
        short, _ = timed(partial(run, SHORT), repeats=2)  # the first has imports and compiling
        long, _ = timed(partial(run, LONG))
        whole = whole_command([*command, name])["seconds"]
        print(f"| `{name}` | {short:.2f} | {whole} | {long:.2f} |", flush=True)
