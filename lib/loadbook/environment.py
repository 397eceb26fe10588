"""What a result depends on besides its data and settings: code, libraries and machine."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from loadbook.files import BUNDLED, PACKAGE

SHOWN_LIBRARIES = ("loadbook", "lightgbm", "scikit-learn", "numpy", "pandas", "keras")
PEERS = {"chronos": "chronos-forecasting", "torch": "torch", "mlforecast": "mlforecast"}
DEVICE_VARIABLES = ("KERAS_BACKEND", "CUDA_VISIBLE_DEVICES")


def digest(*parts: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def digest_files(paths: Iterable[Path]) -> str:
    return digest([(p.name, hashlib.sha256(p.read_bytes()).hexdigest()) for p in sorted(paths)])


def fingerprint() -> str:
    """Changes with any of our own modules, any installed library, or the device."""
    # After an edit, a running kernel may hold the old code or the new, so both are in the hash.
    return digest(_CODE_AT_IMPORT, _code(), _surroundings())


def _code() -> str:
    return digest_files(path for path in PACKAGE.rglob("*.py") if BUNDLED not in path.parents)


_CODE_AT_IMPORT = _code()


@cache
def _surroundings() -> list[object]:
    libraries = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    choices = [os.environ.get(name) for name in DEVICE_VARIABLES]
    return [sorted(libraries), platform.python_version(), machine(), _gpus(), choices]


@cache
def _gpus() -> str:
    names = _output("nvidia-smi", "--query-gpu=name", "--format=csv,noheader")
    return ", ".join(names.splitlines())


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"


def device() -> str:
    """Where the networks ran, if any did, and on what machine."""
    networks = sys.modules.get("loadbook.algorithms.networks")
    if networks and networks.device() == "GPU":
        return f"GPU ({_gpus()} through {_backend()}; {machine()})"
    return f"CPU ({machine()})"


def _backend() -> str:
    keras = sys.modules.get("keras")
    return keras.backend.backend() if keras else os.environ.get("KERAS_BACKEND", "tensorflow")


def versions() -> str:
    peers = [name for module, name in PEERS.items() if module in sys.modules]
    libraries = (f"{name} {version(name)}" for name in (*SHOWN_LIBRARIES, _backend(), *peers))
    return ", ".join([f"Python {platform.python_version()}", *libraries])


def commit() -> str:
    """The working folder's commit, marked if the code differs from it."""
    head = _output("git", "rev-parse", "--short=10", "HEAD") or "unknown"
    edited = _output("git", "status", "--porcelain", "--", "lib", "notebooks")
    return f"{head}-edited" if edited else head


def _output(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()
