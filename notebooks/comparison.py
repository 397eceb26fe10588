# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% tags=["remove-cell"]
# On Colab, this installs Loadbook. Anywhere else it does nothing.
import subprocess
import sys
from importlib.metadata import version

ADDRESS = ""  # `make address` writes it

if "google.colab" in sys.modules:
    if not ADDRESS:
        raise RuntimeError("Set ADDRESS, above, to the git URL of this book.")
    keep = [f"{name}=={version(name)}" for name in ("numpy", "tensorflow")]
    pip = [sys.executable, "-m", "pip", "install", f"git+{ADDRESS}", *keep]
    install = subprocess.run(pip, capture_output=True, text=True)
    if install.returncode:
        raise RuntimeError(f"Loadbook did not install:\n{install.stderr}")

# %% [markdown]
# # All methods on equal terms

# %% tags=["parameters"]
profile = "quick"  # @param ["quick", "paper"]
record = False

# %%
from loadbook import backtest, by_name
from loadbook.data.comparison import DISTINCT, TEST_DAYS, WITH_PEERS, hourly
from loadbook.display.page import Page

page = Page("comparison", profile, record)
names = [
    "lstm-lightgbm",
    "lstm",
    "lightgbm",
    "mg-kelm",
    "kelm",
    "cnn-deep-forest",
    "image-forest",
]
models = {name: by_name(name) for name in [*names, "vanilla", "naive-week"]}
for name in dict.fromkeys([*WITH_PEERS, *DISTINCT]):
    backtest(hourly(name), models, test_days=TEST_DAYS, store=page)
