"""Rating, tuning and calibrating games that are not duels."""

from pathlib import Path
from random import Random
from statistics import fmean

import pytest

import eloworld
from eloworld.fitting.calibration import check, queue_world, trials
from eloworld.fitting.calibration.calibrating import fit_world
from eloworld.model.curve import log_loss

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(trials, "GAMES_TO_JUDGE", 30)
    monkeypatch.setattr(check, "GAMES", 30)
    monkeypatch.setattr(queue_world, "OPENNESSES", ())


def played(preset, db, until, **settings):
    return eloworld.run(eloworld.load_scenario(preset, settings, until=until), db=db, seed=1)


@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
@pytest.mark.parametrize(("preset", "until"), [("squads", 30), ("race", 8)])
def test_a_runs_own_system_scores_as_its_metrics_do(sqlite, preset, until, system):
    run = played(preset, sqlite, until, rating={"system": system})
    [row] = eloworld.rate(run, system=system, db=sqlite)
    assert row["games"] == run.totals.games > 50
    for name in ("log_loss", "brier_score"):
        rows = eloworld.metrics(run, metric=name, db=sqlite)
        final = [r for r in rows if (r["time"], r["cohort"], r["grade"]) == (until, None, None)]
        assert [each["value"] for each in final] == [pytest.approx(row[name])]


def test_tuning_a_race_finds_a_k_that_no_neighbour_beats(sqlite):
    run = played("race", sqlite, 25, rating={"k": 2})
    [row] = eloworld.rate(run, system="elo", tune=True, db=sqlite)
    assert row["games"] == run.totals.games - run.totals.games * 4 // 5
    assert row["log_loss"] < row["untuned_log_loss"] - 2 * row["standard_error"]
    assert list(row["settings"]) == ["rating.system", "rating.k"]  # a race has no first seat
    earlier, k = played("race", sqlite, 20), row["settings"]["rating.k"]
    less, fitted, more = eloworld.rate(
        earlier, system="elo", vary={"rating.k": [0.8 * k, k, 1.25 * k]}, db=sqlite
    )
    assert fitted["log_loss"] < min(less["log_loss"], more["log_loss"])


def test_a_season_of_races_is_enough_to_tune(sqlite):
    run = played("race", sqlite, 2)
    [row] = eloworld.rate(run, system="elo", tune=True, db=sqlite)
    assert (run.totals.games, row["games"]) == (24, 5)
    assert fit_world(sqlite, run).check.verdict == "too short"


def test_a_mixed_history_is_scored_whole_and_its_commonest_shape_is_played(sqlite):
    random, lines = Random(1), ["first,second,result"]
    for sizes in [(2, 2), (1, 1), (2, 2), (2, 1)] * 25:
        names = random.sample("abcdefghijkl", 4)
        lines.append(
            f"{'+'.join(names[: sizes[0]])},{'+'.join(names[-sizes[1] :])},{random.choice('01')}"
        )
    Path("games.csv").write_text("\n".join(lines))
    run = eloworld.import_games("games.csv", team_separator="+", db=sqlite)
    firsts = "select distinct seq, points, expected from seats where side = 1"
    losses = [log_loss(g["points"], g["expected"]) for g in eloworld.query(firsts, db=sqlite)]
    [row] = eloworld.rate(run, system="elo", db=sqlite)
    assert (row["games"], row["log_loss"]) == (100, pytest.approx(fmean(losses)))
    made = fit_world(sqlite, run)
    assert made.scenario.match.size == 2
    assert any("the commonest: 2 against 2, as in 50 of the last 100" in d for d in made.doubts)


def test_parties_are_found_and_play_on_together(sqlite):
    run = played("squads", sqlite, 150)
    eloworld.calibrate(run, out="mine.toml", db=sqlite)
    copy = eloworld.run("mine.toml", db=sqlite, until=30)
    assert (copy.settings.match.sides, copy.settings.match.size) == (2, 5)
    assert eloworld.verify(copy, db=sqlite) == []

    def parties(run):
        found = {}
        query = f"select party, name from agents where party is not null and run_id = {run.id}"
        for row in eloworld.query(query, db=sqlite):
            found.setdefault(row["party"], set()).add(row["name"])
        return set(map(frozenset, found.values()))

    assert parties(copy) == parties(run)


@pytest.mark.parametrize("balance", ["even", "random"])
def test_the_way_of_picking_sides_is_found(sqlite, balance):
    cohorts = {"duos": False, "fives": False, "solo": {"count": 60}}
    run = played("squads", sqlite, 400, cohorts=cohorts, queue={"balance": balance, "window": 999})
    assert fit_world(sqlite, run).scenario.queue.balance == balance


def test_random_sides_are_found_while_ratings_are_still_spreading(sqlite):
    keys = {"match": {"sides": 2, "size": 2}, "rating": {"k": 8}}
    run = played("race", sqlite, 80, cohorts={"racers": {"count": 20}}, **keys)
    assert fit_world(sqlite, run).scenario.queue.balance == "random"


def test_races_meet_in_a_queue_even_if_fixtures_are_asked_for(sqlite):
    made = fit_world(sqlite, played("race", sqlite, 10), "fixtures")
    assert made.scenario.queue and made.scenario.match.sides == 8
    assert any("only duels can be played as fixtures" in doubt for doubt in made.doubts)
