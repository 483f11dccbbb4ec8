import re
import shlex
from pathlib import Path

import pytest

from scripts.doc_examples import DOCS, PAGES, STEP
from tests.released.worlds import shorten_worlds
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_reports_and_exports_work_as_the_page_types_them(page, cli):
    """At a small size. scripts/doc_examples.py checks the other steps, and their output."""
    for command, _ in STEP.findall((DOCS / page).read_text(encoding="utf-8")):
        command = re.sub(r"--until \d+|--from \d+|--seeds \d+", "", command)
        words = shlex.split(command)
        if words[0] == "sweep":
            printed(cli(*words, "--seeds", 1, "--until", 12))
        elif "--out" in words:
            printed(cli(*words))
            assert Path(words[-1]).exists()


@pytest.mark.slow
def test_the_findings_page_states_each_claim_as_it_is_tested(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=5, duels=5)
    page = (DOCS / "findings.md").read_text(encoding="utf-8")
    stated = re.findall(r"(?m)^\| (.+) \(`(.+)`\) \| (.+); \*(.+?)\* \| (.+?) \|", page)
    columns = ("statement", "claim", "measure", "control", "prediction")
    tested = [tuple(map(row.get, columns)) for row in json_rows(cli, "reproduce", "--seeds", 2)]
    assert stated == list(dict.fromkeys(tested))
