import tracemalloc
from datetime import date
from math import log

import choix
import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

import eloworld
from eloworld.fitting import bradley_terry
from eloworld.fitting.bradley_terry import LEAST_PRECISION, Contests, fit_strengths, intervals
from tests.fitting.histories import Played, imported, invented, ladder
from tests.support.terminal import json_rows, printed

COLUMNS = ["rank", "rank_low", "rank_high", "name", "rating", "low", "high", "games"]
UNIT = 400 / log(10)
DAY = date(2020, 1, 1)


def by_name(rows, column="rating"):
    return {row["name"]: row[column] for row in rows}


def series(first, second, wins, losses, neutral=True):
    return [Played(DAY, first, second, result, neutral) for result in [1] * wins + [0] * losses]


def test_the_ratings_are_those_of_choix_with_a_draw_as_half_a_win(location):
    games, names = invented(400), list(ladder())
    board = eloworld.leaderboard(imported(games, db=location))
    twice = []
    for game in games:
        pair, halves = (names.index(game.first), names.index(game.second)), int(2 * game.result)
        twice += [pair] * halves + [pair[::-1]] * (2 - halves)
    for alpha, within in ((LEAST_PRECISION, 0.01), (1e-9, 0.5)):
        theirs = 1000 + UNIT * choix.opt_pairwise(len(names), twice, alpha=alpha, tol=1e-9)
        assert by_name(board) == pytest.approx(dict(zip(names, theirs, strict=True)), abs=within)
    assert list(board[0]) == COLUMNS
    assert [row["rank"] for row in board] == list(range(1, 13))
    assert sum(by_name(board, "games").values()) == 800
    assert board.caveats == []


def test_two_players_have_the_interval_of_a_proportion():
    first, second = eloworld.leaderboard(imported(series("Ann", "Bo", 700, 300)))
    lead, error = UNIT * log(7 / 3), UNIT / (1000 * 0.7 * 0.3) ** 0.5
    assert first["rating"] - second["rating"] == pytest.approx(lead, abs=0.1)
    assert first["high"] - second["low"] == pytest.approx(lead + 1.96 * error, abs=1)
    assert first["low"] - second["high"] == pytest.approx(lead - 1.96 * error, abs=1.5)
    assert (first["rank_high"], second["rank_low"]) == (1, 2)


def test_the_advantage_applies_as_it_stood_and_not_on_neutral_ground():
    games = series("Ann", "Bo", 300, 100, neutral=False) + series("Ann", "Bo", 50, 50)
    later = [each._replace(date=date(2020, 2, 1)) for each in series("Ann", "Bo", 20, 20, False)]
    rules = f"rating.advantage={UNIT * log(3)}", "changes.fair={at=10,set={rating={advantage=0}}}"
    board = eloworld.leaderboard(imported(games + later, *rules))
    assert by_name(board) == pytest.approx({"Ann": 1000, "Bo": 1000})
    assert [row["rank"] for row in board] == [1, 1]


def test_the_order_of_games_is_ignored_and_a_span_is_a_file_of_its_games(cli):
    games = invented(140)
    whole, part = imported(games), imported([each._replace(date=DAY) for each in games[69:34:-1]])
    rows = json_rows(cli, "leaderboard", whole.id, "--from", "2020-01-06", "--to", "2020-01-11")
    for column in ("rating", "low", "high", "rank_low", "games"):
        expected = by_name(eloworld.leaderboard(part), column)
        assert by_name(rows, column) == pytest.approx(expected, abs=0.1)
    wide = eloworld.leaderboard(whole, start=date(1990, 1, 1), end=date(2090, 1, 1))
    assert wide == eloworld.leaderboard(whole)
    assert printed(cli("leaderboard")).split()[:8] == COLUMNS


def test_groups_that_never_met_are_named_and_not_ranked_against_each_other():
    games = series("a", "b", 90, 10) + series("b", "c", 90, 10) + series("x", "y", 90, 10)
    board = eloworld.leaderboard(imported(games))
    assert by_name(board, "group") == {"a": 1, "b": 1, "c": 1, "x": 2, "y": 2}
    assert by_name(board)["x"] + by_name(board)["y"] == pytest.approx(2000)
    ranks = {row["name"]: (row["rank_low"], row["rank_high"]) for row in board}
    assert ranks == {"a": (1, 3), "b": (2, 4), "c": (3, 5), "x": (1, 4), "y": (2, 5)}
    [caveat] = board.caveats
    assert "2 groups that never met, of 3, 2 players" in caveat


def test_the_unbeaten_stay_finite_and_can_be_left_off_the_list():
    run = imported(invented(400) + series("new", "p1", 10, 0))
    top, *_ = board = eloworld.leaderboard(run)
    assert top["name"] == "new"
    assert by_name(board)["p1"] < top["low"] < top["rating"] < top["high"] < 5000
    assert "1 player won every game" in board.caveats[0]
    regulars = eloworld.leaderboard(run, min_games=11)
    assert (len(regulars), regulars[0]["rank"], regulars.caveats) == (12, 1, [])
    assert max(by_name(regulars, "rank_high").values()) == 12
    with pytest.raises(eloworld.InputError, match="nobody in run 1 played 999 games or more"):
        eloworld.leaderboard(run, min_games=999)


@pytest.mark.parametrize("games", [series("a", "b", 1, 0), [Played(DAY, "a", "b", 0.5, True)] * 3])
def test_the_least_of_histories_tells_nobody_apart(games):
    for row in eloworld.leaderboard(imported(games)):
        assert (row["rank_low"], row["rank_high"]) == (1, 2)
        assert row["low"] < row["rating"] < row["high"]


ROUNDS = {"game.dice": "logistic", "cohorts.players.skill": [0.4, 0.6], "timing.game": 0.5}
WORLDS = {
    "random rounds": ("flat", ROUNDS | {"schedule.pairing": "random"}, 100),
    "many draws": ("flat", ROUNDS | {"schedule.pairing": "random", "game.draw_rate": 0.5}, 100),
    "a short Swiss": ("flat", ROUNDS | {"schedule.pairing": "swiss"}, 7),
    "a queue": ("queue", {}, 300),
    "teams": ("squads", {"game.party_bonus": 0, "cohorts.fives": False}, 1500),
    "races": ("race", {}, 60),
}


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_the_intervals_cover_the_truth(world, sqlite):
    preset, settings, until = WORLDS[world]
    of_ratings, of_ranks = [], []
    for seed in range(4):
        run = eloworld.run(preset, settings=settings, until=until, agents=100, seed=seed, db=sqlite)
        board = eloworld.leaderboard(run)
        known = eloworld.query(f"select * from agents where run_id = {run.id}", db=sqlite)
        truth = np.array([*map(by_name(known, "true_rating").get, by_name(board))])
        for row, true in zip(board, truth, strict=True):
            of_ratings.append(row["low"] <= 1000 + true - truth.mean() <= row["high"])
            of_ranks.append(row["rank_low"] <= 1 + (truth > true).sum() <= row["rank_high"])
    assert 0.93 <= np.mean(of_ratings) <= 0.995
    assert np.mean(of_ranks) >= 0.95


def random_duels(players, games):
    random = np.random.default_rng(1)
    truth, ones = random.normal(size=players), random.integers(players, size=games)
    others = (ones + random.integers(1, players, size=games)) % players
    everybody = sparse.eye_array(players, format="csr")
    design = everybody[ones] - everybody[others]
    points = 1.0 * (random.random(games) < expit(design @ truth))
    return Contests(design, np.zeros(games), points, np.ones(games)), truth


def fitted_intervals(contests):
    strengths = fit_strengths(contests)
    return intervals(contests, strengths, np.zeros(len(strengths), int))


def test_a_crowds_drawn_intervals_are_near_the_exact_ones(monkeypatch):
    contests, _ = random_duels(100, 1000)
    exact = np.subtract(*fitted_intervals(contests))
    monkeypatch.setattr(bradley_terry, "MOST_EXACT_PLAYERS", 0)
    assert np.subtract(*fitted_intervals(contests)) == pytest.approx(exact, rel=0.04)


@pytest.mark.exhaustive
def test_a_hundred_thousand_players_take_memory_by_the_game():
    contests, truth = random_duels(100_000, 500_000)
    tracemalloc.start()
    lows, highs = fitted_intervals(contests)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 400 * len(contests.points)
    assert np.mean((lows <= truth) & (truth <= highs)) >= 0.95
