"""The book's figure style, and the plots that chapters share."""

from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

STYLE = Path(__file__).with_name("loadbook.mplstyle")


def as_png(figure: Figure, dpi: int = 150) -> str:
    """Close the figure, and give it in Base64, for a page to hold."""
    png = BytesIO()
    figure.savefig(png, format="png", dpi=dpi)
    plt.close(figure)
    return b64encode(png.getvalue()).decode()


def curves(panels: Mapping[str, pd.DataFrame], ylabel: str) -> Figure:
    """One panel for each title, with a line for each column. ``Actual`` is drawn in black."""
    figure, axes = plt.subplots(len(panels), figsize=(8, 2.7 * len(panels) + 0.3), squeeze=False)
    for axis, (title, table) in zip(axes[:, 0], panels.items(), strict=True):
        for name, values in table.items():
            look = {"color": "black", "linestyle": "-", "zorder": 1.9} if name == "Actual" else {}
            axis.plot(values, label=name, **look)
        axis.set(title=title, ylabel=ylabel, xlabel="Start of the interval")
        axis.margins(x=0.01)
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


def trends(table: pd.DataFrame, xlabel: str, ylabel: str, log: bool = False) -> Figure:
    """A line for each column, over the index."""
    figure, axis = plt.subplots(figsize=(8, 3.6))
    for name, values in table.items():
        axis.plot(values, label=name, marker="o", markersize=3)
    axis.set(xlabel=xlabel, ylabel=ylabel)
    if log:
        axis.set_yscale("log")
        axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axis.yaxis.set_major_formatter("{x:g}")
        axis.minorticks_off()
    figure.legend(loc="outside upper center", ncols=min(table.shape[1], 6), columnspacing=1)
    return figure


def ranking(panels: Mapping[str, pd.DataFrame], xlabel: str) -> Figure:
    """One panel for each title, with a dot at each row's ``ratio``, from ``low`` to ``high``."""
    height = 0.27 * max(map(len, panels.values())) + 1
    figure, axes = plt.subplots(1, len(panels), figsize=(8, height), sharex=True, squeeze=False)
    for axis, (title, table) in zip(axes[0], panels.items(), strict=True):
        axis.hlines(table.index, table["low"], table["high"], color="#0072B2")
        axis.scatter(table["ratio"], table.index, color="#0072B2", s=16)
        for name, row in table.iterrows():
            look = {"textcoords": "offset points", "va": "center", "fontsize": 8}
            axis.annotate(f"{row['ratio']:.2f}", (row["high"], name), (5, 0), **look)
        axis.set(title=title, xlabel=xlabel)
        axis.margins(x=0.15)
        axis.invert_yaxis()
    return figure
