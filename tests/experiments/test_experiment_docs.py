import re
import shlex
from pathlib import Path

import pytest

from tests.released.worlds import shorten_worlds
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed

DOCS = Path(__file__).parents[2] / "docs"
# The page leaves out this last paragraph of `compare`.
LEGEND = (
    "\nEach mean over seeds is given ± its 95% interval (Student's t). A difference is from the"
    " first setting, paired by seed; * marks one whose interval excludes 0, as 1 in 20 will by"
    " chance alone.\n"
)


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


def tutorial_steps():
    """Each command, with the output that the page shows for it."""
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    steps = re.findall(r'(?m)^\$ eloworld ((?:"[^"]*"|.)*)\n((?:(?!\$|```).*\n)*)', page)
    assert len(steps) == page.count("$ eloworld") > 0
    return steps


def test_the_tutorials_commands_work_at_a_small_size(cli):
    for command, shown in tutorial_steps():
        output = printed(cli(*shlex.split(command.replace("--seeds 20", "--seeds 2 --until 40"))))
        assert set(re.findall(r"[a-z_]+", shown)) <= set(re.findall(r"[a-z_]+", output))
    assert Path("farming.html").exists() and Path("farming/metrics.csv").exists()


@pytest.mark.slow
def test_the_tutorial_shows_its_real_output(cli):
    # To save time: no figure on the page needs the moves, and the export and report show nothing.
    for command, shown in tutorial_steps():
        if shown:
            cheaper = command.replace("--seeds 20", "--seeds 20 --set record.moves=false")
            assert printed(cli(*shlex.split(cheaper))).removesuffix(LEGEND) == shown


def test_the_findings_page_states_each_claim_as_it_is_tested(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=5, duels=5)
    page = (DOCS / "findings.md").read_text(encoding="utf-8")
    stated = re.findall(r"(?m)^\| (.+) \(`(.+)`\) \| (.+); \*(.+?)\* \| (.+?) \|", page)
    columns = ("statement", "claim", "measure", "control", "prediction")
    tested = [tuple(map(row.get, columns)) for row in json_rows(cli, "reproduce", "--seeds", 2)]
    assert stated == list(dict.fromkeys(tested))
