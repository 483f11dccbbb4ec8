"""What an import stores."""

import tracemalloc
from datetime import date, datetime
from math import log
from pathlib import Path
from statistics import fmean

import pytest

import eloworld
from eloworld.events import Game
from eloworld.history.log import LogReader
from eloworld.imports.ordering import spool
from eloworld.runs import importing
from eloworld.runs.verification.verify import verify_run
from tests.imports.histories import CLUB, SEASONS, others_file, random_rows, write_games
from tests.support.logs import stored_log

pytestmark = pytest.mark.usefixtures("sqlite")


def column(sql):
    return [next(iter(row.values())) for row in eloworld.query(sql)]


def ratings(run, at=None):
    return {row["name"]: row["rating"] for row in eloworld.standings(run, at=at)}


def test_a_worked_example_and_what_nobody_knows(database):
    file = write_games("2024-03-01,North,South,H", "2024-03-15,South,East,D")
    run = eloworld.import_games(file, db=database)
    assert (run.name, run.origin, run.seed, run.status) == ("games-1", "import", None, "finished")
    assert (run.epoch, run.time, run.until) == ("2024-03-01", 15, 15)
    gain = 20 * (0.5 - 1 / (1 + 10 ** (10 / 400)))
    assert ratings(run) == pytest.approx({"North": 1010, "South": 990 + gain, "East": 1000 - gain})
    stored = stored_log(database, run.id)
    assert [(a["cohort"], a["joined_at"]) for a in stored["agents"]] == [
        ("players", time) for time in (0, 0, 14)
    ]
    assert {a[name] for a in stored["agents"] for name in ("skill", "strategy", "x")} == {None}
    unknown = ("x", "accept_reason", "challenger_score", "opponent_skill")
    assert {game[name] for game in stored["games"] for name in unknown} == {None}


def test_games_are_put_in_order_of_date_and_otherwise_keep_the_files(monkeypatch):
    monkeypatch.setattr(spool, "CHUNK_GAMES", 10)  # each chunk is in order by itself
    rows = list(random_rows(60))
    eloworld.import_games(write_games(*rows))
    late, early = write_games(*rows[30:], name="b.csv"), write_games(*rows[:30], name="a.csv")
    eloworld.import_games([late, early])
    assert stored_log(None, 1) == stored_log(None, 2)


def test_a_time_of_day_orders_a_day_that_starts_at_midnight():
    run = eloworld.import_games(write_games("2024-03-01 18:00,N,S,H", "2024-03-01 06:00,E,W,H"))
    assert column("select ended_at from games order by seq") == [0.25, 0.75]
    assert (run.epoch, run.time) == ("2024-03-01", 1.75)
    assert ratings(run, date(2024, 3, 1)) == {}
    assert ratings(run, datetime(2024, 3, 1, 12)) == {"E": 1010, "W": 990}


def test_without_dates_time_is_the_games_number():
    file = write_games("N,S", "S,E", header="winner,loser")
    run = eloworld.import_games(file)
    assert column("select ended_at from games where neutral order by seq") == [1, 2]
    assert (run.epoch, run.time) == (None, 3)
    assert "date" not in eloworld.standings(run)[0]
    with pytest.raises(eloworld.InputError, match="run 1 has no dates"):
        eloworld.standings(run, at=date(2024, 1, 1))


def test_a_player_starts_at_the_rating_beside_its_earliest_game():
    rows = "2024-03-02,N,S,H,1700", "2024-03-01,N,E,H,1600"
    eloworld.import_games(
        write_games(*rows, header="date,home,away,result,elo"),
        columns={"first_rating": "elo"},
        settings={"cohorts.players.rating": 1500},
    )
    assert column("select initial_rating from agents order by id") == [1600, 1500, 1500]


def test_the_advantage_spares_neutral_games():
    rows = "N,S,H,no", "E,W,H,yes"
    file = write_games(*rows, header="home,away,result,neutral")
    run = eloworld.import_games(file, settings={"rating.advantage": 400})
    assert (ratings(run)["N"], ratings(run)["E"]) == pytest.approx((1000 + 20 / 11, 1010))


@pytest.mark.parametrize("rules", [{"rating.k": None}, {"rating.system": "glicko2"}])
def test_the_games_of_a_simulated_run_give_its_ratings(rules):
    simulated = eloworld.run(eloworld.load_scenario("flat", rules, agents=10), seed=1, until=150)
    games = eloworld.query("select * from games order by seq")
    rows = (f"players-{g['challenger_id']},players-{g['opponent_id']},{g['result']}" for g in games)
    file = write_games(*rows, header="challenger,opponent,result")
    assert ratings(eloworld.import_games(file, settings=rules)) == ratings(simulated)


@pytest.mark.slow
def test_keyframes_and_batches_change_nothing(monkeypatch, sqlite):
    settings = {**SEASONS, "rating.floor": 950}
    settings["changes.k"] = {"at": 7, "set": {"rating.k": 40}}
    whole = eloworld.import_games(CLUB, settings=settings)
    monkeypatch.setattr(importing, "KEYFRAME_LEAST_ROWS", 1)
    monkeypatch.setattr(importing, "KEYFRAME_ROWS_PER_AGENT", 0)
    monkeypatch.setattr(importing, "BATCH_EVENTS", 50)
    cut = eloworld.import_games(CLUB, settings=settings)
    assert column("select count(*) from keyframes where run_id = 2")[0] > 50
    assert column("select min(time) from rating_changes where reason = 'reset'") == [301]
    for time in (7, 8, 301, 302, 364, 365):
        assert ratings(cut, time) == ratings(whole, time)
    assert verify_run(sqlite, cut.id).discrepancies == {}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"world.width": 9}, "world.width: has no effect on an import"),
        ({"until": 9}, "until: has no effect"),
        ({"grades.A.differential": 9}, "differential: has no effect"),
        ({"changes.c": {"at": 1, "seed": 2}}, "changes.c.seed: has no effect"),
        ({"changes.c": {"at": 1, "set": {"timing.game": 2}}}, "timing.game.*: has no effect"),
        ({"changes.c.at": date(1999, 1, 1)}, "before the first game, on 2021-03-06"),
        ({"cohorts.players.rating": [1, 2]}, "must be one number"),
        ({"rating.kk": 9}, "rating.kk"),
        ({"rating.system": "nope"}, "nope"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused_before_a_database_is_made(settings, message):
    with pytest.raises(eloworld.InputError, match=message):
        eloworld.import_games(CLUB, db="new.db", settings=settings)
    assert not Path("new.db").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rating.tau": 1}, "rating.tau has no effect: rating.system is elo"),
        ({"rating.advantage": 50}, "every game is neutral"),
        ({"changes.c": {"at": 9, "reset": {"keep": 0}}}, "comes after the last game"),
    ],
)
def test_a_setting_that_changes_nothing_is_named(settings, message, caplog):
    eloworld.import_games(write_games("N,S", header="winner,loser"), settings=settings)
    assert message in caplog.text


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games(monkeypatch):
    monkeypatch.setattr(spool, "CHUNK_GAMES", 200)
    monkeypatch.setattr(importing, "BATCH_EVENTS", 200)
    monkeypatch.setattr("eloworld.imports.formats.text.BLOCK", 1000)
    eloworld.import_games(CLUB)  # warms the caches
    peaks = []
    for games in (1_200, 6_000):
        file = write_games(*random_rows(games, games_a_day=500))
        tracemalloc.start()
        eloworld.import_games(file)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


NFL_SEASONS = {
    "rating": {"k": 40, "advantage": 60},
    "changes.season": {"at": 250, "every": 365.25, "reset": {"toward": 1000, "keep": 0.7}},
}
NFL = "nfl_games.csv", (16_810, 123, 316)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "counts", "settings", "leader", "loss"),
    [
        ("football_results.csv", (49_520, 337, 11_258), {}, ("Spain", 1519.878247), 0.60394),
        (*NFL, {"rating.advantage": 65}, ("KC", 1247.282332), 0.63628),
        (*NFL, NFL_SEASONS, ("KC", 1227.441981), 0.62140),
        ("world_rapid_2024.pgn", (605, 110, 164), {}, None, None),
    ],
)
def test_real_histories_give_the_known_values(name, counts, settings, leader, loss, sqlite):
    run = eloworld.import_games(others_file(name), settings=settings)
    assert (run.totals.games, run.totals.joined, run.totals.draws) == counts
    if leader:
        top = eloworld.standings(run)[0]
        assert (top["name"], round(top["rating"], 6)) == leader
        with sqlite.read() as connection:
            games = LogReader(connection, run).rows(Game, ("result", "expected"))
            assert round(-fmean(s * log(e) + (1 - s) * log(1 - e) for s, e in games), 5) == loss
