from datetime import date
from math import hypot, log, sqrt

import pytest
from openskill.models import PlackettLuce

import eloworld
from eloworld.store import schema
from tests.fitting.histories import Played, imported

GAMES = [
    Played(date(2020, 1, 1), "Ann", "Bo", 1, True),
    Played(date(2020, 4, 9), "Cy", "Di", 1, True),
]


def deviations(run):
    rows = eloworld.query(f"select deviation from agents where run_id = {run.id} order by id")
    return [row["deviation"] for row in rows]


def test_elo_has_none():
    assert deviations(imported(GAMES)) == [None] * 4


def test_glicko2s_is_glickmans_and_grows_up_to_the_runs_end():
    assert deviations(imported(GAMES, "rating.system=glicko2")) == pytest.approx([290.23] * 4, 1e-4)
    ann, _, cy, _ = deviations(imported(GAMES, "rating.system=glicko2", "rating.period=1"))
    assert ann == pytest.approx(hypot(cy, 400 / log(10) * 0.06 * sqrt(99)), 1e-4)


def test_weng_lins_is_openskills_sigma_in_points():
    model = PlackettLuce()
    [winner], _ = model.rate([[model.rating()], [model.rating()]])
    found = deviations(imported(GAMES, "rating.system=weng-lin"))
    assert found == pytest.approx([29.48 * winner.sigma] * 4, 1e-3)


@pytest.mark.parametrize("kind", ["simulated", "imported"])
def test_verify_checks_it_unless_an_older_release_left_it_null(kind, sqlite):
    if kind == "imported":
        run = imported(GAMES, "rating.system=glicko2", "rating.period=1", db=sqlite)
    else:
        settings = {"rating.system": "glicko2", "rating.period": 2, "cohorts.players.lifetime": 25}
        run = eloworld.run("flat", settings=settings, agents=8, until=12, seed=1, db=sqlite)
        run = eloworld.resume(run, until=26, settings={"rating.period": 5})
    assert not eloworld.query("select id from agents where deviation is null", db=sqlite)
    assert eloworld.verify(run) == []
    for value, verifies in ((77, False), (None, True)):
        with sqlite.write() as connection:
            connection.execute(schema.agents.update(), {"deviation": value})
        assert (eloworld.verify(run) == []) == verifies
