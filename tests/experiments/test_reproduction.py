"""Every claim from world to verdict: all in short worlds, and two at full size."""

import re
from pathlib import Path

import pytest

import eloworld
from tests.released.records import assert_as_released, rounded
from tests.released.worlds import shorten_worlds
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed

FINDINGS = Path(__file__).parents[2] / "docs" / "findings.md"
FIGURES = ("seeds", "value", "control_value", "difference", "low", "high", "verdict")


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


def test_every_claim_keeps_its_figures_and_verdict_under_every_condition(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=300, duels=500)
    rows = json_rows(cli, "reproduce", "--seeds", 2)
    # A seed counts only if both the measure and its control had something to measure.
    assert [row for row in rows if row["seeds"] < 2 or not row["value"]] == []
    assert {row["verdict"] for row in rows} == {"holds", "does not hold", "unclear"}
    found = {
        f"{row['claim']}, {row['condition']}": " ".join(str(rounded(row[n])) for n in FIGURES)
        for row in rows
    }
    assert_as_released("claims", "short worlds", found)


def test_the_findings_page_gives_the_real_figures_of_the_duel(cli):
    claims = ("duel", "maximum")  # they share their runs, which are among the cheapest
    output = printed(cli("reproduce", *(f"--claim={claim}" for claim in claims)))
    page = FINDINGS.read_text(encoding="utf-8")
    for claim, paragraph in zip(claims, output.split("\n\n")[:-1], strict=True):
        [line] = [line for line in page.splitlines() if f"(`{claim}`) |" in line]
        judged = re.findall(r"(?m)^ +price \S+ +(\S+) against +(\S+) +(.*\)) +(.+)$", paragraph)
        assert line.strip("| ").split(" | ")[3:] == [
            f"**{verdict}**<br>{value} against {control}<br>{difference}"
            for value, control, difference, verdict in judged
        ]


def test_the_table_has_a_paragraph_for_each_claim_with_the_verdicts_of_its_rows(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=10, duels=10)
    paragraphs = printed(cli("reproduce", "--seeds", 2)).split("\n\n")[:-1]
    shown = [
        (paragraph.splitlines()[0], *judged)
        for paragraph in paragraphs
        for judged in re.findall(r"(?m)^    (\S.*?) +\S+ against .*\) +(.+)$", paragraph)
    ]
    assert shown == [
        (f"{row['statement']} ({row['source']}: {row['claim']})", row["condition"], row["verdict"])
        for row in json_rows(cli, "reproduce", "--seeds", 2)
    ]


def test_kept_runs_are_a_sweep_and_give_the_value_that_was_judged(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=30, duels=30)
    result = cli("reproduce", "--seeds", 2, "--claim", "striving-pays", "--keep", "--format", "csv")
    [gain] = eloworld.query(
        "select avg(rating - initial_rating) as mean from agents join run_settings using (run_id)"
        " where key = 'world' and value = 'classic-mixed' and strategy = 'climber'"
    )
    assert float(result.stdout.splitlines()[1].split(",")[-6]) == pytest.approx(gain["mean"])
