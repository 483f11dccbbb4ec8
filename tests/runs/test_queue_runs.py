"""A queue's run in the database: its waits, its audit, and what the commands show of it."""

import pytest

import eloworld
from eloworld import load_scenario, query
from eloworld.history.playback import Playback
from eloworld.runs.verification.verify import verify_run
from tests.support.logs import stored_log
from tests.support.terminal import printed

IMPATIENT = {"queue.patience": [2, 9], "cohorts.players.rating": [1000, 2000], "queue.window": 20}


@pytest.fixture
def run(database):
    return eloworld.run(load_scenario("queue", IMPATIENT, agents=20), db=database, seed=1, until=60)


def test_waits_open_and_closed_are_those_of_any_shorter_run(run, database):
    short = eloworld.run(run.settings, db=database, seed=1, until=31)
    open_waits = query("select * from waits where run_id = 2 and left_at is null", db=database)
    assert {(w["outcome"], w["opponent_id"]) for w in open_waits} == {(None, None)}
    waiting = Playback(database, run, 31).look_at_queue().waiting
    assert waiting == {wait["agent_id"]: wait["entered_at"] for wait in open_waits}
    assert eloworld.standings(run, at=31) == eloworld.standings(short)
    assert {row["x"] for row in eloworld.standings(run, at=31)} == {None}
    eloworld.resume(short, until=60)
    assert stored_log(database, short.id) == stored_log(database, run.id)


def test_a_career_has_its_waits_and_a_replay_the_queue(run, database, cli):
    events = eloworld.career(1, run)
    waits = query(
        "select * from waits where agent_id = 1 and left_at > -1 order by left_at", db=database
    )
    assert [(e["time"], e["detail"]) for e in events if e["event"] == "wait"] == [
        (wait["left_at"], wait["outcome"]) for wait in waits
    ]
    assert [event["time"] for event in events] == sorted(event["time"] for event in events)
    assert printed(cli("career", 1, "--db", database.location)).count(" waited ") == len(waits)
    frame = printed(cli("replay", "--from", 31, "--to", 31, "--db", database.location))
    assert f"queue: {len(Playback(database, run, 31).look_at_queue().waiting)}" in frame
    assert eloworld.standings(run, at=31)[0]["name"] in frame.splitlines()[2]


def test_watching_shows_the_ladder_and_the_queue(cli):
    assert "ladder" in printed(cli("run", "queue", "--agents", 9, "--until", 5, "--watch"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        (
            """update runs set config = replace(config, '"widen":10.0', '"widen":1.0')""",
            "outside the window",
        ),
        (
            """update runs set config = replace(config, '"wave":null', '"wave":7.0')""",
            "between two waves",
        ),
        ("update wait_log set entered_at = left_at - 1 where outcome = 'abandoned'", "patience"),
        ("delete from wait_log where agent_id = 1 and outcome = 'matched'", "not all taken"),
        ("update wait_log set rating = 5 where agent_id = 2", "rating is 5"),
    ],
)
def test_the_audit_checks_that_each_pair_was_allowed(sql, problem, sqlite):
    eloworld.run(load_scenario("queue", IMPATIENT, agents=20), db=sqlite, seed=1, until=60)
    assert verify_run(sqlite, 1).discrepancies == {}
    with sqlite.write() as connection:
        connection.exec_driver_sql(sql)
    assert problem in str(verify_run(sqlite, 1).discrepancies["audit"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"queue.widen": 0}, "500 points apart, queue.window is 100 and queue.widen is 0"),
        ({"queue.max_window": 300}, "queue.max_window is 300"),
        ({"queue.patience": 5}, "after a wait of 40, but queue.patience is at most 5"),
        ({"queue.widen": 1}, "after a wait of 400, longer than the run"),
        ({"queue.wave": 99}, "no allowed pair was waiting at any wave"),
        ({"cohorts.top": False}, "fewer than two agents"),
    ],
)
def test_a_queue_that_pairs_nobody_ends_and_says_why(keys, why, cli):
    two = {"cohorts.players": {"count": 1, "rating": 1500}, "cohorts.top.count": 1}
    run = eloworld.run(load_scenario(load_scenario("queue", two), keys), until=60)
    assert (run.status, run.totals.games) == ("finished", 0)
    assert why in printed(cli("show"))
