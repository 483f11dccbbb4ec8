"""Every claim from world to verdict, in runs too short to mean anything."""

import re

import pytest

import eloworld
from eloworld.experiments.claims import CLAIMS
from eloworld.experiments.worlds import World
from tests.support.sweeps import run_jobs_inline


@pytest.fixture(autouse=True)
def short_worlds(monkeypatch):
    whole = World.scenario
    monkeypatch.setattr(World, "scenario", lambda it: eloworld.load_scenario(whole(it), until=30))
    run_jobs_inline(monkeypatch)


def test_every_claim_gets_a_verdict_under_every_condition(cli):
    printed = cli("reproduce", "--seeds", 2).stdout
    for paragraph, claim in zip(printed.split("\n\n")[:-1], CLAIMS.values(), strict=True):
        assert paragraph.startswith(claim.statement)
        judged = re.findall(r"(\S+) +\S+ against .* (?:holds|does not hold|unclear)\n?", paragraph)
        assert tuple(judged[-len(claim.conditions) :]) == claim.conditions


def test_kept_runs_are_a_sweep_and_give_the_value_that_was_judged(cli):
    result = cli("reproduce", "--seeds", 2, "--claim", "striving-pays", "--keep", "--format", "csv")
    [gain] = eloworld.query(
        "select avg(rating - initial_rating) as mean from agents join run_settings using (run_id)"
        " where key = 'world' and value = 'classic-mixed' and strategy = 'climber'"
    )
    assert float(result.stdout.splitlines()[1].split(",")[-6]) == pytest.approx(gain["mean"])
