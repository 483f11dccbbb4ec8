"""Standings, careers and playback, against shorter runs and the public SQL names."""

from collections import Counter
from dataclasses import astuple

import pytest

import eloworld
from eloworld import InputError, query
from eloworld.engine import simulation
from eloworld.events import Join, Leave, Move
from eloworld.history.career_summary import CareerSummary
from eloworld.history.finding import find_agent
from eloworld.history.playback import Playback
from eloworld.history.summary import summarise
from tests.support.simulating import CROWDED_TICKS

LIVELY = {
    "cohorts.weak": {"count": 4, "skill": 0.1, "rating": 510, "arrivals": {"every": 10}},
    "cohorts.weak.lifetime": [20, 90],
    "rating.floor": 490,
}


@pytest.fixture
def lively(database, monkeypatch):
    """A run with every kind of event, and many keyframes."""
    monkeypatch.setattr(simulation, "SLICE_EVENTS", 100)
    monkeypatch.setattr(simulation, "KEYFRAME_LEAST_ROWS", 1)
    run = eloworld.run(eloworld.load_scenario("arena", LIVELY), db=database, seed=1, until=120)
    assert len(query("select time from keyframes", db=database)) > 3
    return run


@pytest.mark.slow
def test_past_standings_are_those_of_a_shorter_run(lively, database):
    keyframe = query("select max(time) as time from keyframes", db=database)[0]["time"]
    panel = eloworld.standings(lively, db=database, every=50)
    assert sorted({row["time"] for row in panel}) == [0, 50, 100, 120]
    for time in (0.5, 50, keyframe, 100, 120):
        shorter = eloworld.run(lively.settings, db=database, seed=1, until=time)
        past = eloworld.standings(lively, db=database, at=time)
        assert past == eloworld.standings(shorter, db=database)
        assert [dict([*row.items()][:-1]) for row in panel if row["time"] == time] in ([], past)
    founders = eloworld.standings(lively, db=database, at=0)
    assert Counter(row["rating"] for row in founders) == {1200: 20, 510: 4}


@pytest.mark.slow
def test_past_standings_among_ties(sqlite):
    scenario = eloworld.load_scenario("classic", CROWDED_TICKS)
    whole, shorter = (eloworld.run(scenario, db=sqlite, seed=1, until=t) for t in (300e-6, 211e-6))
    assert eloworld.standings(whole, db=sqlite, at=211e-6) == eloworld.standings(shorter, db=sqlite)


def test_playback_gives_each_event_once_and_in_order(lively, database):
    playback = Playback(database, lively)
    events = [event for time in range(1, 125) for event in playback.advance(time)]
    kinds, totals = Counter(map(type, events)), lively.totals
    assert [event.time for event in events] == sorted(event.time for event in events)
    assert [e.seq for e in events if hasattr(e, "seq")] == list(range(1, totals.events + 1))
    assert (kinds[Move], kinds[Leave]) == (totals.moves, totals.retired)
    assert kinds[Join] == totals.joined - 24
    assert playback.moment == Playback(database, lively, 120).moment


@pytest.mark.parametrize("time", [-1, 5.5, float("nan")])
def test_a_time_outside_the_log_is_refused(time, sqlite):
    eloworld.run(db=sqlite, until=5)
    with pytest.raises(InputError, match="covers the times from 0 to 5"):
        eloworld.standings(db=sqlite, at=time)


@pytest.mark.slow
def test_a_story_adds_up_to_the_agents_row(lively, database):
    for agent_id in (1, 21, 22):
        agent = find_agent(database, lively, agent_id)
        story = CareerSummary(database, lively, agent).story()
        rows = eloworld.career(agent["name"], db=database)
        changes = query(f"select * from rating_changes where agent_id = {agent_id}", db=database)
        assert (story.wins, story.draws, story.losses) == (
            agent["wins"],
            agent["draws"],
            agent["losses"],
        )
        assert story.last_rating == story.curve[-1][1] == agent["rating"]
        assert story.peak == max(agent["initial_rating"], *(c["rating_after"] for c in changes))
        assert story.promotions == sum(c["grade_after"] < c["grade_before"] for c in changes)
        assert story.demotions == sum(c["grade_after"] > c["grade_before"] for c in changes)
        others = story.rejected + story.refused + story.pickups
        assert len(rows) == agent["games"] + others
        assert eloworld.career(agent_id, db=database, start=30, end=60) == [
            row for row in rows if 30 <= row["time"] < 60
        ]


def test_the_ledger_explains_the_pool_from_the_log(lively, database):
    ledger = summarise(database, lively.id).ledger
    change = "select sum(rating_after - rating_before) from rating_changes where reason ="
    (from_log,) = query(
        f"""select (select sum(initial_rating) from agents) as entries,
            (select -sum(rating) from agents where left_at is not null) as exits,
            ({change} 'game') as games, ({change} 'floor') as floors, 0 as resets,
            (select sum(rating) from agents where left_at is null) as pool""",
        db=database,
    )
    assert astuple(ledger) == pytest.approx(tuple(from_log.values()))
    assert all(points for name, points in from_log.items() if name != "resets")
    assert sum(astuple(ledger)[:-1]) == pytest.approx(ledger.pool, abs=1e-7)


@pytest.mark.parametrize("view", ["careers", "rating_changes", "seats"])
def test_sqlite_finds_an_agent_without_scanning_its_run(view, sqlite):
    sql = f"explain query plan select * from {view} where run_id = 1 and agent_id = 1 order by seq"
    steps = [row["detail"] for row in query(sql, db=sqlite)]
    searches = [step for step in steps if step.startswith(("SCAN", "SEARCH")) and " b " not in step]
    assert len(searches) >= (2 if view == "seats" else 3)
    assert all("_by_" in step or step == f"SCAN {view}" for step in searches)


@pytest.mark.slow
def test_the_log_takes_at_most_275_bytes_a_game(tmp_path):
    run = eloworld.run(db="size.db", seed=1)
    assert (tmp_path / "size.db").stat().st_size / run.totals.games <= 275
