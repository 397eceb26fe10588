"""The stopwatch that the benchmarks share."""

import os
import subprocess
import sys
import time

LOADBOOK = [sys.executable, "-c", "from loadbook.cli import main; main()"]


def timed(task, repeats=1):
    """The best time of a few runs, and the result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = task()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def whole_command(command):
    """Its time, and the peak memory of its largest process."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    seconds = time.perf_counter() - began
    return {"seconds": round(seconds, 1), "megabytes": usage.ru_maxrss // 1024}  # Linux gives KB
