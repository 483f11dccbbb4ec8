"""Every claim from world to verdict, in short worlds."""

import json
import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import eloworld
from eloworld.analysis.intervals import Interval
from eloworld.claims import reproduction
from eloworld.claims.claims import CLAIMS
from tests.released.records import rounded
from tests.released.worlds import shorten_worlds
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows, printed

FINDINGS = Path(__file__).parents[2] / "docs" / "findings.md"
PINNED = Path(__file__).with_name("short_worlds.json")  # ELOWORLD_RECORD=1 renews it
FIGURES = ("seeds", "value", "control_value", "difference", "low", "high", "verdict")


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


@pytest.mark.slow
def test_every_claim_keeps_its_figures_verdict_and_wording_wherever_it_is_shown(cli, monkeypatch):
    measured, run_trials = [], reproduction.run_trials

    def once(pool, trials):
        measured[:] = measured or run_trials(pool, trials)
        return measured

    monkeypatch.setattr(reproduction, "run_trials", once)
    monkeypatch.setattr("eloworld.claims.claims.TIME_PRICES", ("0.15",))  # the default
    shorten_worlds(monkeypatch, crowds=40, duels=100)
    rows = json_rows(cli, "reproduce", "--seeds", 2)
    # A seed counts only if both the measure and its control had something to measure.
    assert {row["claim"] for row in rows if row["seeds"] == 2 and row["value"]} == set(CLAIMS)
    assert {row["verdict"] for row in rows} == {"holds", "does not hold", "unclear"}
    found = {
        f"{row['claim']}, {row['condition']}": " ".join(str(rounded(row[n])) for n in FIGURES)
        for row in rows
    }
    if os.environ.get("ELOWORLD_RECORD") == "1":
        PINNED.write_text(json.dumps(found, indent=1) + "\n", encoding="utf-8")
        pytest.skip("recorded, not compared")
    assert found == json.loads(PINNED.read_text(encoding="utf-8"))

    paragraphs = printed(cli("reproduce", "--seeds", 2)).split("\n\n")[:-1]
    shown = [
        (paragraph.splitlines()[0], *judged)
        for paragraph in paragraphs
        for judged in re.findall(r"(?m)^    (\S.*?) +\S+ against .*\) +(.+)$", paragraph)
    ]
    assert shown == [
        (f"{row['statement']} ({row['source']}: {row['claim']})", row["condition"], row["verdict"])
        for row in rows
    ]

    page = FINDINGS.read_text(encoding="utf-8")
    stated = re.findall(r"(?m)^\| (.+) \(`(.+)`\) \| (.+); \*(.+?)\* \| (.+?) \|", page)
    columns = ("statement", "claim", "measure", "control", "prediction")
    assert stated == list(dict.fromkeys(tuple(map(row.get, columns)) for row in rows))


def test_the_findings_pages_verdicts_and_tally_follow_from_its_intervals():
    page, tally = FINDINGS.read_text(encoding="utf-8"), Counter()
    for name, claim in CLAIMS.items():
        [line] = [line for line in page.splitlines() if f"(`{name}`) |" in line]
        cells = re.findall(r"\*\*(.+?)\*\*<br>.+?<br>(\S+) \((\S+) to (\S+)\)", line)
        assert len(cells) == len(claim.conditions)
        for verdict, *figures in cells:
            assert claim.prediction.verdict(Interval(claim.seeds, *map(float, figures))) == verdict
            tally[verdict] += 1
    stated = "{holds} hold, {does not hold} do not hold and {unclear} are unclear"
    assert stated.format_map(tally) in " ".join(page.split())


def test_a_claim_has_its_own_seeds_whatever_shares_its_runs():
    claims = CLAIMS["few-opponents"], CLAIMS["duel"], CLAIMS["crowd"]
    for given, expected in ((None, [20, 40, 20]), (30, [30, 30, 30])):
        trials = reproduction.plan_trials(claims, given)
        measured = [(trial, dict.fromkeys(trial.readings, trial.seed)) for trial in trials]
        findings = reproduction.conclude(claims, reversed(measured), given)
        assert [each.result.value for each in findings[::3]] == [(1 + n) / 2 for n in expected]
        kept = [(seed, each.labels["world"]) for seed, each in reproduction.as_grid(trials)]
        assert kept == [(trial.seed, trial.world.name) for trial in trials]
        assert len(kept) == 3 * (expected[1] + expected[2])


@pytest.mark.slow
def test_kept_runs_are_a_sweep_and_give_the_value_that_was_judged(cli, monkeypatch):
    shorten_worlds(monkeypatch, crowds=10, duels=10)
    monkeypatch.setitem(CLAIMS, "striving-pays", replace(CLAIMS["striving-pays"], seeds=1))
    rows = json_rows(cli, "reproduce", "--claim=striving-pays", "--keep")
    [gain] = eloworld.query(
        "select avg(rating - initial_rating) as mean from agents join run_settings using (run_id)"
        " where key = 'world' and value = 'classic-mixed' and strategy = 'climber'"
    )
    assert rows[0]["value"] == pytest.approx(gain["mean"])
