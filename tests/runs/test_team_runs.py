"""Stored runs of teams, as every reader sees them."""

import re
from math import log, sqrt
from pathlib import Path
from statistics import fmean, pstdev

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.runs.verification.verify import verify_run

TEAM_ELO = """
import eloworld

@eloworld.register_rating_system("duels-only")
class Plain(eloworld.RatingSystem):
    def update(self, player, opponent, points, expected):
        return player.rating + 32 * (points - expected), None

@eloworld.register_rating_system("teams-too")
class Teams(Plain):
    def rate(self, sides):
        return [
            [(each.rating + 32 * (side.points - side.expected), None) for each in side.players]
            for side in sides
        ]

@eloworld.register_rating_system("forgetful")
class Forgetful(Teams):
    def rate(self, sides):
        return super().rate(sides)[1:]
"""


def final_metrics(run, *names):
    rows = eloworld.metrics(run, metric=names)
    return {
        row["name"]: row["value"]
        for row in rows
        if (row["time"], row["cohort"], row["grade"]) == (run.time, None, None)
    }


def sides_of(database):
    """By game and side, its seats."""
    query = "select s.*, a.true_rating from seats s join agents a on a.id = s.agent_id"
    games = {}
    for seat in eloworld.query(query, db=database):
        games.setdefault(seat["seq"], {}).setdefault(seat["side"], []).append(seat)
    return [list(game.values()) for game in games.values()]


def test_the_metrics_of_sides_follow_from_the_seats(sqlite):
    run = eloworld.run("squads", db=sqlite, seed=1, until=40, settings={"game.carry": 0.25})
    games = sides_of(sqlite)

    def strength(side):
        helped = [seat["true_rating"] + 60 * bool(seat["party"]) for seat in side]
        return 0.75 * fmean(helped) + 0.25 * max(helped)

    def gap(column):
        means = [[fmean(seat[column] for seat in side) for side in game] for game in games]
        return fmean(abs(one - other) for one, other in means)

    spreads = [pstdev(seat["true_rating"] for seat in side) for game in games for side in game]
    due = {
        "games": len(games),
        "side_gap": fmean(abs(strength(one) - strength(other)) for one, other in games),
        "side_spread": fmean(spreads),
        "rating_gap": gap("rating_before"),
        "true_rating_gap": gap("true_rating"),
    }
    assert final_metrics(run, *due) == pytest.approx(due)


def test_a_races_forecasts_are_scored_for_each_pair(sqlite):
    run = eloworld.run("race", db=sqlite, seed=1, until=10)
    chances = [
        1 / (1 + 10 ** ((loser["rating_before"] - winner["rating_before"]) / 400))
        for game in sides_of(sqlite)
        for [winner] in game
        for [loser] in game
        if winner["rank"] < loser["rank"]
    ]
    due = {
        "log_loss": fmean(-log(chance) for chance in chances),
        "brier_score": fmean((1 - chance) ** 2 for chance in chances),
        "points_per_game": 0.5,
    }
    assert final_metrics(run, *due) == pytest.approx(due)


def test_how_far_true_ratings_have_drifted(sqlite):
    run = eloworld.run("league", db=sqlite, seed=1, until=50)
    changes = eloworld.query("select 2400 * (skill - initial_skill) as d from agents", db=sqlite)
    due = sqrt(fmean(row["d"] ** 2 for row in changes))
    assert final_metrics(run, "true_rating_change") == pytest.approx({"true_rating_change": due})
    assert due > 10


@pytest.mark.parametrize(
    ("preset", "told"),
    [
        ("squads", r"played with solo-\d+, .* against .*, and (won|lost)"),
        ("race", r"played against racers-\d+, .* and placed \d of 8"),
    ],
)
def test_a_career_says_with_and_against(preset, told, cli):
    cli("run", preset, "--seed", 1, "--until", 20)
    assert re.search(told, cli("career", 1).stdout)
    assert ("Teammates" in cli("career", 1).stdout) == (preset == "squads")


def test_an_export_has_every_seat(cli):
    cli("run", "race", "--seed", 1, "--until", 3)
    assert cli("export", "--out", "out").returncode == 0
    assert len(Path("out/seats.csv").read_text().splitlines()) == 1 + 3 * 96
    assert len(Path("out/games.csv").read_text().splitlines()) == 1 + 3 * 12


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("after = after + 0.001", "'after' of agent"),
        ("rank = 3 - rank", "'rank' of agent"),
        ("expected = 0.9", "'expected' of agent"),
        ("party = 7", "'party' of agent"),
        ("score = score + 1", "'score' of agent"),
        ("side = 1", "side"),
    ],
)
def test_a_changed_seat_is_named(change, named, sqlite):
    eloworld.run("squads", db=sqlite, seed=1, until=10, agents=50)
    with sqlite.write() as connection:
        connection.execute(sa.text(f"update seat_log set {change} where seq = 2 and number = 10"))
    found = verify_run(sqlite, 1).discrepancies
    assert set(found) == {"audit", "re-simulation"}
    assert all(str(each).startswith("event 2, ") for each in found.values())
    assert named in str(found["audit"])


def test_a_plugin_rates_teams_or_is_refused(cli):
    Path("mine.py").write_text(TEAM_ELO)

    def run(system):
        keys = "--set", f"rating.system={system}", "--plugin", "mine.py"
        return cli("run", "race", "--seed", 1, "--until", 5, *keys)

    assert "has no method rate(sides)" in run("duels-only").stderr
    assert run("elo").returncode == run("teams-too").returncode == 0
    built_in, plugged = ([row["rating"] for row in eloworld.standings(n)] for n in (1, 2))
    assert plugged == built_in
    assert "rate must return a list for each side" in run("forgetful").stderr
