from datetime import date
from pathlib import Path

import numpy as np
import pytest

import eloworld
from eloworld.errors import collecting_warnings
from eloworld.fitting.calibration import check, queue_world, trials
from eloworld.fitting.calibration.calibrating import fit_world
from eloworld.sweeps.grid import make_grid
from tests.fitting.histories import SEASONS, imported, invented, ladder
from tests.support.terminal import assert_refused, json_rows, printed

pytestmark = pytest.mark.slow


@pytest.fixture
def brief(monkeypatch):
    """Short simulations, for tests that do not judge the fit."""
    monkeypatch.setattr(trials, "GAMES_TO_JUDGE", 30)
    monkeypatch.setattr(check, "GAMES", 30)
    monkeypatch.setattr(queue_world, "OPENNESSES", ())


def true_ratings(path="mine.toml"):
    scenario = eloworld.load_scenario(path)
    game, roster = scenario.game, scenario.cohorts["players"].roster
    assert all(0 < member.skill < 1 for member in roster)
    return {member.name: game.base_rating + game.skill_scale * member.skill for member in roster}


def test_known_strengths_and_draw_rate_come_back(brief, sqlite, monkeypatch):
    monkeypatch.setattr(trials, "GAMES_TO_JUDGE", 5_000)
    strengths = {f"p{n}": 10 * n for n in range(60)}
    run = imported(invented(11_800, strengths, advantage=60, draw_rate=0.3))
    rows = eloworld.calibrate(run, out="mine.toml")
    fitted = true_ratings()
    elo = {player["name"]: player["rating"] for player in eloworld.standings(run)}
    error, elo_error = (np.std([r[n] - strengths[n] for n in strengths]) for r in (fitted, elo))
    assert error < min(22, 0.7 * elo_error)  # this many games allow 18.4, give or take 1.7
    assert eloworld.load_scenario("mine.toml").game.draw_rate == pytest.approx(0.3, abs=0.03)
    assert [row["measure"] for row in rows] == [
        *("draw_share", "rating_gap", "favourite_share", "rating_sd", "log_loss", "best_k")
    ]
    assert [row["matched"] for row in rows[:5]] == [True, True, None, None, None]
    assert all(row["simulated"] == pytest.approx(row["real"], rel=0.1) for row in rows[:5])


def test_close_pairings_are_matched_and_the_file_gives_the_printed_figures(sqlite, monkeypatch):
    monkeypatch.setattr(trials, "GAMES_TO_JUDGE", 600)
    monkeypatch.setattr(check, "GAMES", 30)
    run = eloworld.run(eloworld.load_scenario("queue", agents=40, until=500), db=sqlite, seed=1)
    draws, gap, *_ = eloworld.calibrate(run, out="mine.toml")
    copy = eloworld.run("mine.toml", db=sqlite, seed=1)
    query = (
        "select avg(abs(challenger_before - opponent_before)) gap from game_log where run_id = 2"
    )
    assert eloworld.query(query, db=sqlite)[0]["gap"] == pytest.approx(gap["simulated"])
    assert copy.totals.draws / copy.totals.games == draws["simulated"]
    assert gap["simulated"] == pytest.approx(gap["real"], rel=0.05)
    assert copy.settings.queue.window < 200


def test_divisions_are_matched_by_waves_and_not_by_a_window(sqlite, monkeypatch):
    monkeypatch.setattr(trials, "GAMES_TO_JUDGE", 2_000)
    monkeypatch.setattr(check, "GAMES", 30)
    strengths = {f"p{n}": 25 * n for n in range(24)}
    games = [
        game
        for game in invented(5_000, strengths)
        if abs(strengths[game.first] - strengths[game.second]) <= 200
    ]
    made = fit_world(sqlite, imported(games))
    assert made.rows[1]["matched"]
    assert made.scenario.queue.wave
    assert made.scenario.queue.window > 2.5 * made.rows[1]["real"]


@pytest.mark.parametrize("pairing", ["queue", "fixtures"])
def test_the_world_in_memory_is_the_one_in_the_files(brief, sqlite, pairing):
    visitors = ladder(28) | {"=1+1": 0, "a, b": 0}
    run = imported(invented(1_200, ladder(30)) + invented(300, visitors, after=1_200), SEASONS)
    made = fit_world(sqlite, run, pairing)
    assert not [*Path().glob("*.toml")]
    assert eloworld.calibrate(run, out="mine.toml", pairing=pairing) == made.rows
    loaded = eloworld.load_scenario("mine.toml", {"name": made.scenario.name})
    assert loaded.model_dump() == made.scenario.model_dump()
    assert loaded.calibration == made.check and made.check.untested
    assert {*loaded.cohorts} == {"players", "newcomers"}
    written = "".join(path.read_text() for path in Path().glob("mine.*.csv"))
    assert written.count("=1+1") == written.count("'=1+1") > 0
    assert eloworld.verify(eloworld.run("mine.toml", db=sqlite)) == []


def test_the_world_starts_from_the_ratings_that_given_settings_would_have_made(brief, sqlite):
    games = invented(300)
    settings = {"rating.system": "glicko2", "rating.advantage": 30}
    made = fit_world(sqlite, imported(games), "fixtures", settings)
    run = imported(games, "rating.system=glicko2", "rating.advantage=30")
    roster = {member.name: member.rating for member in made.scenario.cohorts["players"].roster}
    assert roster == {each["name"]: round(each["rating"], 2) for each in eloworld.standings(run)}
    assert (made.scenario.rating.system, made.scenario.rating.advantage) == ("glicko2", 30)
    with pytest.raises(eloworld.InputError, match="window: only rating"):
        fit_world(sqlite, run, "queue", {"queue.window": 5})


def test_fixtures_are_the_recent_games_in_their_order(brief, cli):
    games = invented(1_200, ladder(40))
    imported(games)
    printed(cli("calibrate", "--out", "mine.toml", "--pairing", "fixtures"))
    fixtures = eloworld.load_scenario("mine.toml").schedule.fixtures
    assert len(fixtures) >= 1_000
    assert [(each.first, each.second, each.neutral) for each in fixtures] == [
        (game.first, game.second, game.neutral) for game in games[-len(fixtures) :]
    ]
    assert eloworld.run("mine.toml").totals.games == len(fixtures)
    printed(cli("calibrate", "--out", "mine.toml"))
    assert not Path("mine.fixtures.csv").exists()
    assert_refused(cli("calibrate", "--out", "mine.toml", "--pairing", "fixture"), "fixtures")


@pytest.mark.parametrize("pairing", ["queue", "fixtures"])
def test_a_crowded_history_keeps_its_own_pace(brief, sqlite, pairing):
    games = invented(4_000, ladder(200))
    days = [game._replace(date=date(2020, 1, 1 + n // 2_000)) for n, game in enumerate(games)]
    made = fit_world(sqlite, imported(days), pairing)
    [record] = trials.simulate(made.scenario, 1, 1)
    assert len(record) / made.scenario.until == pytest.approx(2_000, rel=0.15)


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
    scenario = eloworld.load_scenario("out/mine.toml")
    assert (scenario.rating.k, scenario.rating.advantage) == (33, 50)
    assert {name: change.at for name, change in scenario.changes.items()} == {"season": 40 - 29}
    assert scenario.until == 40 - 29  # a season's end, before its reset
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
    assert [row["real"] for row in rows] == [1, 0, None, 0, pytest.approx(np.log(2)), None]
    assert eloworld.load_scenario("mine.toml").game.draw_rate == 1


def test_a_roster_too_large_is_thinned_from_top_to_bottom(brief, cli, monkeypatch):
    imported(invented(48))
    printed(cli("calibrate", "--out", "all.toml"))
    monkeypatch.setattr(queue_world, "MOST_PLAYERS", 4)
    assert "4 of the 12 players" in cli("calibrate", "--out", "mine.toml").stderr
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
