"""Time each model's whole command beside the peers', and record it: `make bench-costs`.

A command reads one series, fits, and backtests a year. Run nothing else meanwhile.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import LOADBOOK, whole_command

from loadbook import environment
from loadbook.evaluation.recording import FORMAT, Recording

SERIES = "bigdeal-1"
MODELS = ["blend", "naive-week", "vanilla", "lightgbm", "lstm-lightgbm", "mg-kelm"]
MODELS += ["cnn-deep-forest", "chronos-2"]
PEER = Path(__file__).with_name("tuned_mlforecast.py")


def peer_python():
    """The interpreter of the script's own environment, made first so as not to be timed."""
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "sync", "--quiet", "--script", PEER], check=True)
    return subprocess.check_output([*uv, "python", "find", "--script", PEER], text=True).strip()


with TemporaryDirectory() as folder:
    task = [*LOADBOOK, "backtest", SERIES, "--test-days", "364", "--no-cache", "-o", folder]
    commands = {name: [*task, "--model", name] for name in MODELS}
    commands["mlforecast"] = [peer_python(), PEER, SERIES]
    costs = {name: whole_command(command) for name, command in commands.items()}

origin = {"command": "make bench-costs", "commit": environment.commit()}
record = {"format": FORMAT, **origin, "device": environment.device(), "series": SERIES}
text = json.dumps(record | {"commands": costs}, indent=1)
(Recording("peers").folder / "costs.json").write_text(f"{text}\n")

print("| Model | Seconds | Times the blend's | Peak MB |\n|---|--:|--:|--:|")
for name, cost in costs.items():
    ratio = cost["seconds"] / costs["blend"]["seconds"]
    print(f"| `{name}` | {cost['seconds']} | {ratio:.1f} | {cost['megabytes']:,} |")
