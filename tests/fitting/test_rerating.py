from math import log
from statistics import fmean

import pytest
from eloworld.fitting.rerating import rate
from scipy.stats import spearmanr

import eloworld


@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
def test_a_runs_own_system_gives_its_own_forecasts_and_ratings(system, sqlite):
    settings = {"rating": {"system": system, "floor": 950}}
    run = eloworld.run(eloworld.load_scenario("inflation", settings, until=50), db=sqlite, seed=1)
    games = eloworld.query(
        "select points, expected from rating_changes where reason = 'game'", db=sqlite
    )
    players = eloworld.query("select skill, rating from agents where games > 0", db=sqlite)
    pairs = [(game["points"], game["expected"]) for game in games]
    (score,) = rerate(sqlite, run, [system])
    assert score == pytest.approx(
        (
            system,
            run.totals.games,
            fmean(-s * log(e) - (1 - s) * log(1 - e) for s, e in pairs),
            fmean((s - e) ** 2 for s, e in pairs),
            spearmanr([p["skill"] for p in players], [p["rating"] for p in players])[0],
        )
    )


def test_ratings_that_never_move_forecast_like_a_coin(sqlite):
    run = eloworld.run("flat", db=sqlite, seed=1, until=40)
    (frozen,), (live,) = rerate(sqlite, run, ["elo"], {"rating.k": 0}), rerate(sqlite, run, ["elo"])
    assert (frozen.log_loss, frozen.skill_correlation) == (pytest.approx(log(2)), None)
    assert live.log_loss < frozen.log_loss
    with pytest.raises(eloworld.InputError, match="only rating"):
        rerate(sqlite, run, ["elo"], {"world.width": 3})


def test_a_run_without_games_has_no_scores(sqlite):
    run = eloworld.run(eloworld.load_scenario(agents=1, until=5), db=sqlite)
    assert rerate(sqlite, run, ["elo"]) == [("elo", 0, None, None, None)]
