import re
import shlex
from pathlib import Path

import pytest

from scripts.doc_examples import PAGES, ROOT, STEP
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import printed

pytestmark = pytest.mark.usefixtures("few_samples", "plain_figures")


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_reports_and_exports_work_as_the_page_types_them(page, cli):
    """At a small size. scripts/doc_examples.py checks the other steps, and their output."""
    for command, _ in STEP.findall((ROOT / page).read_text(encoding="utf-8")):
        command = re.sub(r"--until \d+|--from \d+|--seeds \d+", "", command)
        words = shlex.split(command)
        if words[0] == "sweep":
            printed(cli(*words, "--seeds", 1, "--until", 12))
        elif "--out" in words and words[0] != "whatif":
            printed(cli(*words))
            assert Path(words[-1]).exists()
