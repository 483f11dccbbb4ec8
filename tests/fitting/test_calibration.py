from pathlib import Path

import numpy as np
import pytest

import eloworld
from eloworld.errors import collecting_warnings
from eloworld.fitting import calibration, pairing, replica
from eloworld.fitting.calibration import calibrate
from eloworld.fitting.strengths import fit_strengths
from eloworld.sweeps.grid import make_grid
from tests.fitting.histories import SEASONS, imported, invented, ladder, recorded
from tests.support.terminal import assert_refused, json_rows, printed

pytestmark = pytest.mark.slow


@pytest.fixture
def brief(monkeypatch):
    """Short simulations, for tests that do not judge the fit."""
    monkeypatch.setattr(pairing, "GAMES_TO_JUDGE", 30)
    monkeypatch.setattr(pairing, "OPENNESSES", ())
    monkeypatch.setattr(replica, "GAMES_IN_A_RUN", 50)


def true_ratings(path="mine.toml"):
    scenario = eloworld.load_scenario(path)
    game, roster = scenario.game, scenario.cohorts["players"].roster
    assert all(0 < member.skill < 1 for member in roster)
    return {member.name: game.base_rating + game.skill_scale * member.skill for member in roster}


def test_known_strengths_and_draw_rate_come_back(sqlite, monkeypatch):
    monkeypatch.setattr(pairing, "GAMES_TO_JUDGE", 3_000)
    monkeypatch.setattr(replica, "GAMES_IN_A_RUN", 3_500)
    strengths = {f"p{n}": 10 * n for n in range(60)}
    run = imported(invented(11_800, strengths, advantage=60, draw_rate=0.3))
    rows = calibrate(sqlite, run, "mine.toml")
    fitted = true_ratings()
    elo = {player["name"]: player["rating"] for player in eloworld.standings(run)}
    error, elo_error = (np.std([r[n] - strengths[n] for n in strengths]) for r in (fitted, elo))
    assert error < min(22, 0.7 * elo_error)  # this many games allow 18.4, give or take 1.7
    assert eloworld.load_scenario("mine.toml").game.draw_rate == pytest.approx(0.3, abs=0.015)
    assert [row["matched"] for row in rows] == [True, True, None, None]
    assert all(row["simulated"] == pytest.approx(row["real"], rel=0.1) for row in rows)


def test_close_pairings_are_matched_and_the_file_gives_the_printed_figures(sqlite, monkeypatch):
    monkeypatch.setattr(pairing, "GAMES_TO_JUDGE", 1_000)
    monkeypatch.setattr(replica, "GAMES_IN_A_RUN", 1_500)
    run = eloworld.run(eloworld.load_scenario("queue", agents=40, until=500), db=sqlite, seed=1)
    draws, gap, *_ = calibrate(sqlite, run, "mine.toml")
    copy = eloworld.run("mine.toml", db=sqlite, seed=1)
    query = (
        "select avg(abs(challenger_before - opponent_before)) gap from game_log where run_id = 2"
    )
    assert eloworld.query(query, db=sqlite)[0]["gap"] == pytest.approx(gap["simulated"])
    assert copy.totals.draws / copy.totals.games == draws["simulated"]
    assert gap["simulated"] == pytest.approx(gap["real"], rel=0.05)
    assert copy.settings.queue.window < 200


def test_recent_games_count_most_and_the_unbeaten_stay_finite(sqlite):
    before, after = ladder() | {"p0": -300, "ace": 9_000}, ladder() | {"p0": 300, "ace": 9_000}
    after["p1"], before["p1"] = -300, 300
    run = imported(invented(2_000, before, 90) + invented(1_000, after, 90, after=2_000))
    record = recorded(sqlite, run)
    fit = fit_strengths(record, 400)
    ratings = dict(zip((agent.name for agent in record.agents), fit.ratings, strict=True))
    assert ratings["p0"] - ratings["p1"] > 400
    assert ratings["ace"] == max(ratings.values()) < 2_000
    assert fit.advantage == pytest.approx(90, abs=40)


def test_every_name_survives_or_is_reported(brief, cli):
    kept = [
        "=x",
        "a, b",
        'Al "K"',
        "players-3",
        "name",
        "'t Hart",
        "#1;|",
        "é🙂",
        "player 7",
        "a b",
    ]
    renamed = {"7": "player 7 (2)", "Total": "player Total", "a  b": "a b (2)"}
    imported(invented(150, dict.fromkeys([*kept, *renamed], 0)))
    result = cli("calibrate", "--out", "mine.toml")
    assert true_ratings().keys() == {*kept, *renamed.values()}
    assert "\n'=x," in Path("mine.roster.csv").read_text(encoding="utf-8")
    assert all(f"{old!r} became {new!r}" in result.stderr for old, new in renamed.items())


def test_a_sweep_takes_the_scenario_from_any_folder(brief, cli):
    imported(invented(200), SEASONS, "rating.advantage=50", "changes.k={at=9,set.rating.k=33}")
    Path("out").mkdir()
    result = cli("calibrate", "--out", "out/mine.toml")
    assert "favourite_share" in printed(result)
    assert "home or first-move advantage" in result.stderr
    scenario = eloworld.load_scenario("out/mine.toml")
    assert (scenario.rating.k, scenario.rating.advantage) == (33, 0)
    assert {name: change.at for name, change in scenario.changes.items()} == {"season": 40 - 29}
    with collecting_warnings() as warnings:
        grid = make_grid("out/mine.toml", {"rating.k": [10, 20]}, seeds=1)
    assert ([each.scenario.rating.k for each in grid.settings], warnings) == ([10, 20], [])


def test_groups_that_never_met_and_no_draws(brief, cli):
    islands = [invented(20, {f"{n}{x}": 0 for x in "abc"}, draw_rate=0) for n in "xy"]
    imported(islands[0] + islands[1])
    assert "2 groups that never met" in cli("calibrate", "--out", "mine.toml").stderr
    assert eloworld.load_scenario("mine.toml").game.draw_rate == 0


def test_a_target_out_of_reach_is_named(brief, cli):
    """A star meets everybody else, and nobody else meets: wider gaps than any queue makes."""
    imported([g for n in range(20) for g in invented(5, {"star": 900, f"p{n}": 0}, seed=n)])
    assert json_rows(cli, "calibrate", "--out", "mine.toml")[1]["matched"] is False
    assert "rating_gap" in next(
        x for x in Path("mine.toml").read_text().split("\n") if "reach" in x
    )


def test_two_players_who_always_draw(brief, cli):
    imported([game._replace(result=0.5) for game in invented(10, ladder(2))])
    rows = json_rows(cli, "calibrate", "--out", "mine.toml")
    assert [(row["real"], row["simulated"]) for row in rows] == [
        (1, 1),
        (0, 0),
        (None, None),
        (0, 0),
    ]


def test_a_roster_too_large_is_thinned_from_top_to_bottom(brief, cli, monkeypatch):
    imported(invented(48))
    printed(cli("calibrate", "--out", "all.toml"))
    monkeypatch.setattr(calibration, "MOST_PLAYERS", 4)
    assert "8 of the 12 players" in cli("calibrate", "--out", "mine.toml").stderr
    everybody = list(true_ratings("all.toml"))
    assert list(true_ratings()) == [everybody[n] for n in (0, 4, 7, 11)]


def test_only_an_unedited_calibration_is_replaced(brief, cli):
    imported(invented(9))
    assert_refused(cli("calibrate", "--out", "mine.toml"), "at least 10 games")
    imported(invented(30))
    assert_refused(cli("calibrate", "--out", "games.csv"), ".toml")
    assert_refused(cli("calibrate", "--out", "nowhere/mine.toml"), "no folder")
    for theirs in map(Path, ("mine.toml", "mine.roster.csv")):
        theirs.write_text("theirs")
        assert_refused(cli("calibrate", "--out", "mine.toml"), f"{theirs} exists")
        assert ([*Path().glob("mine*")], theirs.read_text()) == ([theirs], "theirs")
        theirs.unlink()
    printed(cli("calibrate", "--out", "mine.toml"))
    assert "replaced mine.toml" in cli("calibrate", 2, "--out", "mine.toml").stderr
    with open("mine.roster.csv", "a") as roster:
        roster.write("Newcomer,1000,0.5,0\n")
    assert_refused(cli("calibrate", "--out", "mine.toml"), "unedited")
