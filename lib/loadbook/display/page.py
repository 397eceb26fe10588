"""The frame of a chapter: its profile, captioned exhibits, verdicts and account of the run."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from loadbook import environment
from loadbook.display.markup import beside_recorded, render, table_data
from loadbook.display.plots import STYLE, as_png
from loadbook.errors import LoadbookError
from loadbook.evaluation.cache import Cache
from loadbook.evaluation.claims import Claim
from loadbook.evaluation.job import Job, Result, Store
from loadbook.evaluation.recording import Recording


class Page:
    """Pass it to ``backtest`` as the ``store``: it caches the fits or, if asked, records them.

    Recorded exhibits stand below the page's own, unless it is ``led_by_record``.
    Its fits may be recorded with those of another chapter, ``shares_fits_with``.
    """

    def __init__(
        self,
        chapter: str,
        profile: str,
        record: bool = False,
        *,
        led_by_record: bool = False,
        shares_fits_with: str = "",
    ) -> None:
        if profile not in ("quick", "paper") or (record and profile != "paper"):
            raise LoadbookError("The profile is 'quick' or 'paper', and only 'paper' is recorded.")
        self.profile = profile
        self._began = time.perf_counter()
        self._recording = Recording(chapter)
        self._summary = None if record else self._recording.summary()
        self._records, self._led_by_record = record, led_by_record
        command = f"make record CHAPTER={chapter}"
        shared = Recording(shares_fits_with or chapter, command=command)
        self._store: Store = shared if record else Cache()
        self._fit_seconds: dict[str, float] = {}
        self._devices: set[str] = set()  # a recorded run may resume on another machine
        plt.style.use(STYLE)

    def result(self, job: Job) -> Result:
        result = self._store.result(job)
        self._fit_seconds[repr(job.description() or job.model)] = result.seconds
        self._devices.add(result.device)
        return result

    def figure(self, figure: Figure, label: str, caption: str, *, alt: str) -> None:
        self._exhibit(render("figure", as_png(figure), label, caption, alt), label)

    def table(self, table: pd.DataFrame, label: str, caption: str) -> None:
        """Show the table and, below it, the recorded one with the same label if that differs."""
        data = table_data(table)
        if self._led_by_record:
            self._exhibit(render("plain_table", label, caption, data), label, tables={label: data})
        else:
            html = render("table", label, caption, data, self.profile, self._summary)
            _show(html, tables={label: data})

    def recorded(self, label: str) -> None:
        """Show an exhibit that this profile does not compute."""
        self._exhibit("", label)

    def finding(self, text: str) -> None:
        """Give the sentence or two that open a chapter without claims, and the landing page."""
        _show("", finding=text)

    def _exhibit(self, html: str, label: str, **data: object) -> None:
        recorded = (self._summary or {}).get("exhibits", {}).get(label)
        layout = "led_by_record" if self._led_by_record else "followed_by_record"
        shown = render(layout, html, recorded, self.profile, self._summary)
        _show(shown, exhibits={label: html} if self._records else {}, **data)

    def verdicts(self, claims: Sequence[Claim], finding: str) -> None:
        """Show the claims. The ``finding`` is a sentence or two for the landing page."""
        data = [asdict(claim) for claim in claims]
        html = render("verdicts", beside_recorded(data, self.profile, self._summary))
        _show(html, claims=data, finding=finding)

    def colophon(self) -> None:
        """State the profile, device, versions and run time, and list the recorded fits."""
        run = {
            "profile": self.profile,
            "device": " and ".join(sorted(self._devices)) or environment.device(),
            "versions": environment.versions(),
            "seconds": round(time.perf_counter() - self._began),
            "fits": len(self._fit_seconds),
            "fit_seconds": round(sum(self._fit_seconds.values())),
        }
        fits = [_row(fit) for fit in self._recording.fits().values()]
        listed = table_data(pd.DataFrame(fits).set_index(["Model", "Settings"])) if fits else None
        _show(render("colophon", run, listed), run=run)


def _row(fit: dict[str, Any]) -> dict[str, Any]:
    settings = {name: value for name, value in fit["settings"].items() if name != "model"}
    return {
        "Model": fit["settings"]["model"],
        "Settings": ", ".join(f"{name}={value}" for name, value in settings.items()),
        "First origin": fit["start"][:10],
        "Steps": int(fit["scores"]["n"]),
        "MAPE (%)": fit["scores"]["mape"],
        "Seconds": fit["seconds"],
        "Device": fit["device"].split()[0],
        "Commit": fit["commit"],
    }


def _show(html: str, **data: object) -> None:
    """The data rides along in the output's metadata, where the build gathers it."""
    display({"text/html": html}, raw=True, metadata={"loadbook": data})
