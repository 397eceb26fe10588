"""Builds of a small book, with the real configuration and real kernels."""

import json
import re
import shutil
from pathlib import Path

import pytest

from loadbook import LoadbookError
from loadbook.files import BUNDLED
from loadbook.publish import records, site
from loadbook.publish.sources import set_address

CHAPTER = """\
# %% [markdown]
# # A chapter

# %% tags=["parameters"]
profile = "quick"
record = False
longest = 3

# %%
import pandas as pd

from loadbook import backtest, by_name, load, score
from loadbook.display.page import Page
from loadbook.evaluation.claims import described

with open("runs.txt", "a") as runs:
    print(profile, file=runs)
page = Page("one", profile, record)
days = {"quick": 2, "paper": longest}[profile]
found = backtest(load("gefcom-1"), {"<b>": by_name("naive-week")}, test_days=days, store=page)
page.table(score(found), "Table 1", "Scores.")
page.verdicts([described("It runs.", f"{len(found)} hours")], f"Found {days} days.")
page.colophon()
"""
HEADER = (BUNDLED / "notebooks/first-steps.py").read_text().partition("# %%")[0]
EXERCISE = '# %% [markdown]\n# # One\n\n# %% tags=["solution"]\n6 * 7\n'
CONTENTS = """\
format: jb-book
root: book/index
parts:
  - chapters: [file: notebooks/one, file: notebooks/two, file: book/verdicts]
"""


@pytest.fixture(autouse=True)
def book(working_folder):
    shutil.copytree(BUNDLED / "book" / "_static", "book/_static")
    for name in ("_config.yml", "book/references.bib", "book/verdicts.md"):
        shutil.copyfile(BUNDLED / name, name)
    Path("book/index.md").write_text("# Book\n\n```{include} findings.part\n```\n")
    config = re.sub(r'url: ".*"', 'url: ""', Path("_config.yml").read_text())
    Path("_config.yml").write_text(config)
    Path("_toc.yml").write_text(CONTENTS)
    Path("notebooks").mkdir()
    Path("notebooks/one.py").write_text(CHAPTER)
    Path("notebooks/two.py").write_text("# %% [markdown]\n# # Two\n\n# %%\n1\n\n# %%\n1 / 0\n")


def build(*chapters):
    return site.build(chapters, "quick", Path("out"))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_recorded_run_with_a_changed_count_says_so():
    for wrong in ("profile=1", "shortest=1", "longest=0", "longest"):
        with pytest.raises(LoadbookError, match="The names in one are: longest"):
            records.record(Path("notebooks/one.py"), [wrong])
    folder = records.record(Path("notebooks/one.py"), ["longest=4"])
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["command"] == 'make record CHAPTER=one SET="longest=4"'
    assert summary["finding"] == "Found 4 days."


def test_a_build_shows_computed_and_recorded_results_and_reruns_only_changes():
    records.record(Path("notebooks/one.py"))
    build("one")
    html = build("one")
    assert Path("runs.txt").read_text().split() == ["paper", "quick"]

    (claim,) = json.loads((html / "claims.json").read_text())
    assert (claim["paper"], claim["claim"], claim["verdict"]) == ("one", "It runs.", "not testable")
    assert (claim["measured"], claim["recorded"]["measured"]) == ("48 hours", "72 hours")
    page = (html / "notebooks/one.html").read_text()
    assert page.index("<td>48</td>") < page.index("Recorded</strong>") < page.index("<td>72</td>")
    assert "&lt;b&gt;</th>" in page
    assert "# Parameters" not in page
    assert "Found 3 days." in (html / "book/index.html").read_text()
    assert "72 hours" in (html / "book/verdicts.html").read_text()

    Path("notebooks/one.py").write_text(CHAPTER.replace('"quick": 2', '"quick": 1'))
    assert json.loads((build("one") / "claims.json").read_text())[0]["measured"] == "24 hours"


def test_a_recorded_figure_is_folded_below_the_pages_own_if_it_differs():
    drawn = "\nimport matplotlib.pyplot as plt\n" + "".join(
        f"page.figure(plt.plot([0, {end}])[0].figure, '{label}', 'A line.', alt='')\n"
        for label, end in [("Fig. 1", "days"), ("Fig. 2", 1)]
    )
    Path("notebooks/one.py").write_text(CHAPTER + drawn)
    records.record(Path("notebooks/one.py"))
    page = (build("one") / "notebooks/one.html").read_text()
    assert (page.count("Fig. 1."), page.count("Fig. 2.")) == (2, 1)
    assert page.count("This figure in the recorded") == 1


def test_launch_buttons_need_an_address_and_lead_to_the_notebook():
    Path("notebooks/two.py").write_text('# %%\nADDRESS = ""\n')
    Path("notebooks/one.py").write_text(f'{HEADER}# %%\nADDRESS = ""\n\n{EXERCISE}')
    before = (build("one") / "notebooks/one.html").read_text()
    assert "mybinder" not in before and "colab.research" not in before
    assert "Show the solution" in before
    assert "did not run" in Path("out/html/notebooks/two.html").read_text()

    set_address("https://github.com/owner/book")
    after = (build("one") / "notebooks/one.html").read_text()
    assert "mybinder.org/v2/gh/owner/book/main?urlpath=lab/tree/notebooks/one.ipynb" in after
    assert "colab.research.google.com/github/owner/book/blob/main/notebooks/one.ipynb" in after


def test_a_failure_leaves_the_last_good_site():
    html = build("one")
    good = files(html)
    with pytest.raises(LoadbookError, match=r"two.py failed in cell 3 \(1 / 0\): ZeroDivision"):
        build()
    Path("book/index.md").write_text("# Book\n\n{doc}`nowhere`\n")
    with pytest.raises(LoadbookError, match="jupyter-book failed"):
        build("one")
    assert files(html) == good


def test_a_dead_kernel_is_reported_with_its_cell():
    Path("notebooks/two.py").write_text("# %%\n1\n\n# %%\nimport os\nos._exit(1)\n")
    with pytest.raises(LoadbookError, match=r"two.py failed in cell 2 \(import os\): .*kernel"):
        build("two")


def test_a_folder_of_other_files_is_not_replaced():
    Path("out/html").mkdir(parents=True)
    Path("out/html/thesis.html").write_text("mine")
    with pytest.raises(LoadbookError, match="not a Loadbook site"):
        build("one")
    assert files(Path("out")) == {Path("out/html/thesis.html"): b"mine"}


def test_a_page_led_by_its_record_opens_with_it_and_folds_its_own_exhibits():
    led = CHAPTER.replace("profile, record)", "profile, record, led_by_record=True)")
    led = re.sub(r"page.verdicts.*", 'page.finding(f"Found <{days}> days.")', led)
    Path("notebooks/one.py").write_text(led)
    records.record(Path("notebooks/one.py"))
    html = site.build(["one"], "quick", Path("out"))
    page = (html / "notebooks/one.html").read_text()
    places = ["Found &lt;3&gt; days.", "<td>72</td>", "As computed for this page", "<td>48</td>"]
    assert sorted(places, key=page.index) == places
    assert "Found &lt;3&gt; days." in (html / "book/index.html").read_text()
    assert json.loads((html / "claims.json").read_text()) == []
