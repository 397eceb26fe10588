"""Gather every chapter's claims: for the verdict page, the landing page and ``claims.json``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode

from loadbook.display.markup import beside_recorded, render
from loadbook.evaluation.claims import Verdict
from loadbook.evaluation.recording import Recording
from loadbook.files import sources
from loadbook.publish.notebooks import outputs


@dataclass(frozen=True)
class Paper:
    """What one chapter found, in this build and in its recorded run."""

    name: str
    title: str
    claims: list[dict[str, Any]]
    finding: str
    recorded: dict[str, Any] | None
    profile: str

    def in_full(self) -> str:
        """Every claim with its rule and measurement, as Markdown."""
        return f"## {self._link()}\n\n{_raw(render('verdicts', self.claims))}" * bool(self.claims)

    def in_brief(self) -> str:
        return f"## {self._link()}\n\n{self.found()}"

    def found(self) -> str:
        """The finding and claims by verdict. The recorded run speaks if it judged them all."""
        recorded = self.recorded if all(claim["recorded"] for claim in self.claims) else None
        groups: dict[str, list[str]] = {verdict: [] for verdict in Verdict}
        for claim in self.claims:
            groups[(claim["recorded"] if recorded else claim)["verdict"]].append(claim["claim"])
        finding = recorded["finding"] if recorded else self.finding
        return _raw(render("findings", finding, groups, recorded, self.profile))

    def _link(self) -> str:
        return f"{{doc}}`{self.title} </notebooks/{self.name}>`"


def gather(notebooks: Mapping[str, NotebookNode], profile: str) -> list[Paper]:
    """The chapters that have claims or a finding: the papers, other recorded ones, the rest."""
    contents = (sources() / "_toc.yml").read_text("utf-8")
    papers = []
    for name in sorted(notebooks, key=lambda name: contents.find(f"notebooks/{name}")):
        notebook = notebooks[name]
        found, recorded = outputs(notebook), Recording(name).summary()
        claims = beside_recorded(found["claims"], profile, recorded)
        if claims or found["finding"]:
            claims = [{"paper": name, **claim} for claim in claims]
            papers.append(
                Paper(name, _title(notebook), claims, found["finding"], recorded, profile)
            )
    return sorted(papers, key=lambda paper: (not paper.claims, not paper.recorded))


def _title(notebook: NotebookNode) -> str:
    opening = next(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return opening.partition("\n")[0].lstrip("# ")


def _raw(html: str) -> str:
    return f"```{{raw}} html\n{html}\n```\n\n"
