from math import log
from statistics import fmean

import pytest
from scipy.stats import spearmanr

import eloworld
from eloworld.engine.recount import Recount
from eloworld.fitting.quick import QuickRecount
from eloworld.fitting.rerating import rate
from eloworld.scenario.loading import build_scenario
from tests.fitting.histories import SEASONS, imported, invented, recorded
from tests.support.terminal import json_rows, printed

SCORES = ["games", "log_loss", "brier_score", "skill_correlation"]


def stored_loss(database, run):
    games = eloworld.query(f"select * from game_log where run_id = {run.id}", db=database)
    pairs = [(game["result"], game["expected"]) for game in games]
    return fmean(-s * log(e) - (1 - s) * log(1 - e) for s, e in pairs)


@pytest.mark.slow
@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
def test_a_runs_own_system_gives_its_own_forecasts_and_ratings(system, sqlite):
    settings = {"rating": {"system": system, "floor": 950}}
    run = eloworld.run(eloworld.load_scenario("inflation", settings, until=50), db=sqlite, seed=1)
    games = eloworld.query("select result, expected from game_log", db=sqlite)
    players = eloworld.query("select skill, rating from agents where games > 0", db=sqlite)
    [row] = rate(sqlite, run, systems=[system])
    assert row == pytest.approx(
        {
            "system": system,
            "games": run.totals.games,
            "log_loss": stored_loss(sqlite, run),
            "brier_score": fmean((game["result"] - game["expected"]) ** 2 for game in games),
            "skill_correlation": spearmanr([[p["skill"], p["rating"]] for p in players])[0],
        }
    )


def test_ratings_that_never_move_forecast_like_a_coin(sqlite):
    run = eloworld.run("flat", db=sqlite, seed=1, until=40)
    frozen, live = rate(sqlite, run, systems=["elo"], vary={"rating.k": [0, 32]})
    assert (frozen["log_loss"], frozen["skill_correlation"]) == (pytest.approx(log(2)), None)
    assert live["log_loss"] < frozen["log_loss"]


def test_a_run_without_games_has_no_scores(sqlite):
    run = eloworld.run(eloworld.load_scenario(agents=1, until=5), db=sqlite)
    [row] = rate(sqlite, run, systems=["elo"])
    assert [row[name] for name in SCORES] == [0, None, None, None]


@pytest.mark.slow
def test_each_row_scores_as_an_import_with_its_values_does(database, location):
    games = invented(200)
    run = imported(games, SEASONS, db=location)
    vary = {"rating.advantage": [70], "changes.season.reset.keep": [0, 1]}
    rows = rate(database, run, systems=["elo"], vary=vary)
    for row in rows:
        again = imported(games, SEASONS, *(f"{key}={row[key]}" for key in vary), db=location)
        assert row["log_loss"] == pytest.approx(stored_loss(database, again), abs=1e-12)
    assert rows[0]["log_loss"] != rows[1]["log_loss"]


def test_a_varied_key_holds_through_the_runs_changes(sqlite):
    games = invented(100)
    changed = imported(games, "changes.later={at=10,set.rating.k=99}")
    [row] = rate(sqlite, changed, systems=["elo"], vary={"rating.k": [20]})
    assert row["log_loss"] == pytest.approx(stored_loss(sqlite, imported(games)))


def test_a_system_has_no_rows_for_a_key_that_it_ignores(cli):
    imported(invented(60))
    rows = json_rows(cli, "rate", "--vary", "rating.k=10,20,20.0", "--vary", "rating.tau=0.3,1")
    assert list(rows[0]) == ["system", "rating.k", "rating.tau", *SCORES]
    assert [tuple(row.values())[:3] for row in rows] == [
        *(("elo", 10, None), ("elo", 20, None)),
        *(("glicko2", None, 0.3), ("glicko2", None, 1)),
        ("weng-lin", None, None),
    ]


def test_a_key_that_does_nothing_is_named(cli):
    imported([game._replace(neutral=True) for game in invented(60)])
    result = cli(
        *("rate", "--system", "elo"), "--vary=rating.advantage=0,90", "--vary=rating.tau=1,2"
    )
    assert len(printed(result).splitlines()) == 2 + 2
    assert "rating.advantage makes no difference to elo" in result.stderr
    assert "rating.tau has no effect" in result.stderr


def test_refusals(sqlite):
    run = imported(invented(10))
    for cause, arguments in {
        "world.width: only rating": {"settings": {"world.width": 3}},
        "timing.game: only rating": {"vary": {"changes.x.set.timing.game": [1, 2]}},
        "with --system": {"vary": {"changes.x.set.rating.system": ["elo"]}},
        "both varied and fixed": {"vary": {"rating.k": [1]}, "settings": {"rating.k": 3}},
        "given twice": {"vary": {"rating.k": [1, 2], "rating": [{"k": 3}]}},
        "must be a number": {"vary": {"rating.k": [1, "fast"]}},
        "needs a list": {"vary": {"rating.k": "10,20"}},
        "differs from --system": {"systems": ["elo"], "settings": {"rating.system": "glicko2"}},
        "did you mean 'elo'": {"systems": ["eloo"]},
        "at least 50 games": {"tune": True},
    }.items():
        with pytest.raises(eloworld.InputError, match=cause):
            rate(sqlite, run, **arguments)


def test_verify_says_that_an_import_is_only_audited(cli):
    imported(invented(10))
    result = cli("verify")
    assert printed(result).endswith(": 10 events obey the rules.\n")
    assert "imported: it is only audited" in result.stderr


@pytest.mark.parametrize(
    "rules",
    [
        {"system": "elo", "floor": 980},
        {"system": "elo", "provisional_games": 10, "provisional_k": 50},
        {"system": "glicko2", "volatility": 0.2, "max_volatility": 0.4},
        {"system": "glicko2", "period": 3, "deviation": 200},
        {"system": "weng-lin", "scale": 300},
    ],
)
def test_the_quick_recount_forecasts_as_the_engine_does(rules, sqlite):
    run = imported(invented(400), SEASONS, "changes.later={at=30,set.rating.advantage=60}")
    record, scenario = recorded(sqlite, run), build_scenario(run.settings, {"rating": rules})
    exact = record.rerate(Recount(scenario)).forecasts
    assert record.rerate(QuickRecount(scenario)).forecasts == pytest.approx(exact, abs=1e-9)
    rough = record.rerate(QuickRecount(scenario, may_approximate=True)).forecasts
    assert rough == pytest.approx(exact, abs=1e-5)
