import re
import shlex
from pathlib import Path

from eloworld.experiments.claims import CLAIMS
from tests.support.sweeps import run_jobs_inline

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tutorials_commands_work_at_a_small_size(cli, monkeypatch):
    run_jobs_inline(monkeypatch)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    steps = re.findall(r'(?m)^\$ eloworld ((?:"[^"]*"|.)*)\n((?:(?!\$|```).*\n)*)', page)
    assert len(steps) == page.count("$ eloworld") > 0
    for command, shown in steps:
        smaller = command.replace("--seeds 20", "--seeds 2 --until 40")
        result = cli(*shlex.split(smaller))
        assert result.returncode == 0, result.stderr
        assert set(re.findall(r"[a-z_]+", shown)) <= set(re.findall(r"[a-z_]+", result.stdout))
    assert Path("farming.html").exists() and Path("farming/metrics.csv").exists()


def test_the_findings_page_states_each_claim_as_it_is_tested():
    page = (DOCS / "findings.md").read_text(encoding="utf-8")
    for claim in CLAIMS.values():
        terms = f"{claim.measure}; *{claim.control}* | {claim.prediction}"
        assert f"| {claim.statement} (`{claim.name}`) | {terms} |" in page
