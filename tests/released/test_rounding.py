"""Release 0.1.0 used sum() for spite values, and it rounds otherwise from Python 3.12 on."""

from math import fsum

import eloworld
from eloworld.model import resources

MEAN = {"spite.estimate": "mean", "spite.weights": {"fresh": 0.1, "hurt": 0.2, "equipped": 0.3}}


def spite_values(run):
    rows = eloworld.query(f"select spite_value from items where run_id = {run.id} order by id")
    return [row["spite_value"] for row in rows]


def test_every_python_gives_the_values_of_3_11():
    run = eloworld.run(eloworld.load_scenario("duel", MEAN), seed=1, until=1)
    assert spite_values(run)[::2] == [
        0.23789190253486647,
        0.3802500255413185,
        0.26219122733891026,
        0.05295576952789803,
        0.6050054807543985,
    ]


def test_a_run_begun_with_the_other_rounding_resumes_and_verifies(cli, monkeypatch):
    scenario = eloworld.load_scenario("duel", MEAN, until=200)
    with monkeypatch.context() as patch:
        patch.setattr(resources, "reduce", lambda _, terms: fsum(terms))
        other = eloworld.run(scenario, seed=1)
    assert spite_values(other) != spite_values(eloworld.run(scenario, seed=1))
    assert eloworld.resume(other, until=400).totals.pickups > other.totals.pickups > 0
    assert cli("verify", other.id).returncode == 0
