"""The timing of a turn, in worlds small enough to work out by hand."""

import gc
import sys
from itertools import pairwise

import pytest

from eloworld import load_scenario
from eloworld.engine.simulation import Simulation
from eloworld.engine.streams import Stream
from tests.support.simulating import simulate

ONE_CELL = {"world": {"width": 1, "height": 1}}
PAIR = {**ONE_CELL, "cohorts.players": {"count": 2, "skill": 0.5}}
# Only the first can seek the second, who never has a whim.
SPURNED = {
    **ONE_CELL,
    "cohorts.players": {"count": 1, "rating": 500},
    "cohorts.aloof": {"count": 1, "rating": 1400, "whim": 0},
}


def gaps(times):
    return {round(later - earlier, 6) for earlier, later in pairwise(times)}


@pytest.mark.parametrize(
    ("settings", "period"),
    [
        ({"timing.game": 2}, 7),
        ({"timing.game": 2, "memory.opponent_time": 0}, 2),
        ({"timing": {"game": 2, "challenge": 0.25}}, 7.25),
        ({"timing": {"game": 2, "seek": 0.5}, "memory.opponent_time": 0}, 2.5),
    ],
)
def test_the_rhythm_of_a_pair(settings, period):
    games = simulate("flat", 1, {**PAIR, **settings}, until=60).games
    assert gaps(game["started_at"] for game in games) == {period}
    # Both take a turn as the game ends, the challenger first.
    assert len({game["challenger_id"] for game in games}) == 1


def test_instant_games_change_nobodys_turns():
    log = simulate("flat", 1, {**PAIR, "timing.game": 0, "memory.opponent_time": 0}, until=20)
    for agent in (1, 2):
        assert gaps(g["ended_at"] for g in log.games if g["challenger_id"] == agent) == {1}


@pytest.mark.parametrize(
    ("settings", "period"),
    [
        ({}, 1),
        ({"timing.challenge": 0.5}, 1),
        ({"timing.challenge": 1.5}, 1.5),
        ({"timing.seek": 0.5}, 1.5),
        ({"memory.rejection_time": 3}, 3),
    ],
)
def test_a_rejected_challenger_tries_again(settings, period):
    log = simulate("flat", 1, {**SPURNED, **settings}, until=20)
    assert not log.games
    assert gaps(rejection["time"] for rejection in log.rejections) == {period}


def test_a_lone_agent_wanders():
    log = simulate("flat", 1, agents=1, until=50)
    assert log.totals.turns == 50
    assert {move["target_id"] for move in log.moves} == {None}


def test_a_late_cohort_leaves_the_log_before_it_unchanged():
    late = {"cohorts.experts": {"count": 10, "skill": 0.9, "joins_at": 50}}
    plain, joined = simulate(until=70), simulate(settings=late, until=70)
    for name, time in (("games", "ended_at"), ("rejections", "time"), ("moves", "time")):
        rows, changed = getattr(plain, name), getattr(joined, name)
        early = [row for row in rows if row[time] < 50]
        assert changed[: len(early)] == early
        assert changed != rows


def test_runs_that_differ_in_one_rule_share_their_population():
    def founders(settings):
        agents = simulate(settings=settings, until=5).agents
        return [(a["initial_x"], a["skill"], a["whim"]) for a in agents]

    assert founders({"timing.game": 3, "cohorts.low.rating": 700}) == founders({})


def test_arrivals_on_a_schedule():
    joined = [agent["joined_at"] for agent in simulate("growing", until=201).agents]
    assert joined == [0] * 75 + [100] * 15 + [200] * 15


def test_poisson_arrivals_and_lifetimes_obey_littles_law():
    stream = {"count": 0, "arrivals": {"rate": 2}, "lifetime": 10}
    log = simulate("flat", 1, {"cohorts.players": stream}, until=500)
    waits = [b["joined_at"] - a["joined_at"] for a, b in pairwise(log.agents)]
    assert len(log.agents) == pytest.approx(1000, abs=100)
    assert sum(wait > 0.5 for wait in waits) / len(waits) == pytest.approx(0.368, abs=0.05)
    stays = [a["left_at"] - a["joined_at"] for a in log.agents if a["left_at"]]
    assert 10 <= min(stays) <= max(stays) < 14


@pytest.mark.parametrize("world", [PAIR, {**SPURNED, "timing.challenge": 1.5}])
def test_an_agent_that_is_never_left_alone_still_retires(world):
    name = "aloof" if "cohorts.aloof" in world else "players"
    settings = {**world, "memory.opponent_time": 0, f"cohorts.{name}.lifetime": [5, 50]}
    log = simulate("flat", 2, settings, until=60)
    assert all(agent["left_at"] for agent in log.agents if agent["cohort"] == name)


def test_skill_grows_toward_its_ceiling():
    learning = {"cohorts.players.learning": {"rate": 0.1, "ceiling": 0.9}}
    agent = simulate("flat", 1, {**PAIR, **learning}, until=100).agents[0]
    assert agent["skill"] == pytest.approx(0.9 - 0.4 * 0.9 ** agent["games"])
    assert agent["games"] > 10


def test_short_sight_keeps_far_agents_apart():
    def far_pursuits(sight):
        log = simulate("flat", 1, {"world.sight": sight}, until=1)
        homes = {a["id"]: (a["initial_x"], a["initial_y"]) for a in log.agents}
        return sum(
            max(abs(homes[m["target_id"]][0] - m["x"]), abs(homes[m["target_id"]][1] - m["y"])) > 3
            for m in log.moves
            if m["target_id"]
        )

    assert far_pursuits(3) == 0 < far_pursuits(None)


@pytest.mark.parametrize("drawn", [0, 1, 1023, 1024, 2500])
def test_a_stream_resumes_from_its_position(drawn):
    stream = Stream(7, "dice")
    for _ in range(drawn):
        stream.random()
    assert stream.position == drawn
    assert Stream(7, "dice", drawn).random() == stream.random() != Stream(7, "whim", drawn).random()


def test_nothing_of_the_departed_is_kept():
    churn = {"count": 20, "arrivals": {"every": 0.5}, "lifetime": 10}
    simulation = Simulation(load_scenario("flat", {"cohorts.players": churn}), 1)

    def held_at(time):
        while simulation.advance(time):
            pass
        simulation.log.take()
        # With the collector off, a cycle left behind by a retirement would show too.
        return sys.getallocatedblocks()

    gc.disable()
    try:
        early, late = held_at(1000), held_at(3000)
    finally:
        gc.enable()
    assert simulation.log.totals.retired > 5900
    assert late - early < 4000
