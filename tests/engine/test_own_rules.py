"""Narrow resets, quiet hours, and plugins' changes and pairings, in the engine."""

import re
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import eloworld
from eloworld import InputError, PluginError, load_scenario
from eloworld.runs.verification.verify import verify_run
from tests.support.simulating import scenarios, simulate

ONCE = {"changes.own": {"at": 10, "call": "own"}}


def meddle(world):
    """Every kind of act, by chance and from memory."""
    world.memory["calls"] = calls = world.memory.get("calls", 0) + 1
    for agent in world.agents:
        if (roll := world.random()) < 0.1:
            world.retire(agent)
        if roll < 0.3:
            world.set_rating(agent, agent.rating - 10 * calls - agent.idle_for)
        elif roll < 0.5:
            world.set_strategy(agent, ["sandbagger", "protector", "farmer"][calls % 3])


MEDDLING = {
    "changes.meddle": {"at": 3, "every": 3, "call": "meddle"},
    "changes.decay": {"at": 3, "every": 4.5, "reset": {"keep": 0.5, "idle_for": 1, "above": 900}},
}


@pytest.mark.slow
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(scenario=scenarios(), halves=st.sets(st.integers(1, 59), max_size=4))
def test_a_plugins_change_resumes_exactly_and_verifies(scenario, halves, sqlite):
    eloworld.register_change("meddle")(meddle)
    scenario = load_scenario(scenario, MEDDLING)
    log = simulate(scenario)
    assert simulate(scenario, stops=[half / 2 for half in sorted(halves)]) == log
    assert verify_run(sqlite, eloworld.run(scenario, db=sqlite, seed=1).id).discrepancies == {}
    ends = [(g[f"{s}_id"], g["ended_at"]) for g in log.games for s in ("challenger", "opponent")]
    last_games = dict(ends + [(seat["agent_id"], seat["ended_at"]) for seat in log.seat_log])
    for act in (each for each in log.adjustments if each["act"] == "retired"):
        agent = log.agents[act["agent_id"] - 1]
        if agent["left_at"] is not None and not scenario.timing.challenge.high:
            assert agent["left_at"] == max(act["time"], last_games.get(agent["id"], 0))
            assert agent["left_reason"] == "meddle"


@pytest.mark.parametrize(
    "only", [{"above": 1000}, {"below": 1000}, {"cohort": "low"}, {"idle_for": 6, "above": 700}]
)
def test_a_narrow_reset_covers_just_those_it_names(only):
    before = simulate("classic", until=30)
    last = {g[f"{s}_id"]: g["ended_at"] for g in before.games for s in ("challenger", "opponent")}
    due = [
        agent["id"]
        for agent in before.agents
        if only.get("above", -1e9) < agent["rating"] < only.get("below", 1e9)
        and agent["cohort"] == only.get("cohort", agent["cohort"])
        and 30 - last.get(agent["id"], 0) >= only.get("idle_for", 0)
    ]
    change = {"changes.x": {"at": 30, "reset": {"toward": 500, "keep": 0.5, **only}}}
    resets = simulate("classic", 1, change, until=31).adjustments
    assert [row["agent_id"] for row in resets] == due
    assert 0 < len(due) < 75


@pytest.mark.parametrize("preset", ["queue", "squads"])
def test_traffic_thins_those_who_enter(preset):
    """Rests are long and games are short, so entries follow the levels."""
    queue = {"rest": {"distribution": "exponential", "mean": 20}, "window": 1e6}
    queue["traffic"] = {"period": 8, "levels": [0, 1, 2, 4]}
    log = simulate(preset, 1, {"queue": queue, "timing.game": 0.01}, until=800)
    entries = Counter(int(w["entered_at"] % 8 // 2) for w in log.wait_log if w["entered_at"] > 8)
    assert [entries[part] / entries[3] for part in range(3)] == pytest.approx([0, 0.25, 0.5], 0.12)
    together = Counter(wait["entered_at"] for wait in log.wait_log if wait["agent_id"] > 380)
    assert all(count % 5 == 0 for count in together.values())  # parties of five


def test_a_change_sees_the_world_after_its_reset():
    seen = []

    @eloworld.register_change("own")
    def own(world):
        world.set_rating(first := world.agents[0], 100)
        seen.append((world.time, world.options, first.rating, {a.rating for a in world.agents[1:]}))

    keys = {"changes.own.reset.toward": 1234, "changes.own.options.n": 3, "rating.floor": 500}
    log = simulate("flat", 1, ONCE | keys, until=11)
    assert seen == [(10, {"n": 3}, 500, {1234})]
    reasons = [(a["reason"], a["rating_after"]) for a in log.adjustments if a["agent_id"] == 1]
    assert reasons[:3] == [("reset", 1234), ("own", 100), ("floor", 500)]


def test_a_strategy_that_no_cohort_has_is_obeyed_and_kept():
    @eloworld.register_change("own")
    def own(world):
        for agent in world.agents[:10]:
            world.set_strategy(agent, "sandbagger")

    other = {"changes.other": {"at": 20, "set": {"cohorts.players.quitting.per_game": 0}}}
    log = simulate("flat", 1, ONCE | other, until=60)
    assert {agent["id"] for agent in log.agents if agent["strategy"] == "sandbagger"} == {
        *range(1, 11)
    }
    assert min(game["ended_at"] for game in log.games if game["thrown_by"]) >= 10


@pytest.mark.parametrize(
    ("act", "named"),
    [
        (lambda world: 1 / 0, "ZeroDivisionError"),
        (
            lambda world: world.set_rating(world.agents[0], float("nan")),
            "a rating must be a number",
        ),
        (lambda world: world.set_strategy(world.agents[0], "farmr"), "did you mean 'farmer'"),
        (lambda world: world.retire(1), "1 is not one of world.agents"),
        (lambda world: setattr(world.agents[0], "rating", 1), "'rating' is read-only"),
        (lambda world: world.agents[0].skill, "an agent has no 'skill'; it has cohort,"),
        (lambda world: world.memory.update({1: 2}), "world.memory must be a dict, and may"),
        (lambda world: world.memory.update(a=[0] * 99, b={7: 2}), "not the key 7"),
        (lambda world: world.memory.update(a=[0] * 99, b=[(1, 2)]), "not the tuple (1, 2)"),
        (lambda world: fmean([]), "StatisticsError"),
        (lambda world: np.linalg.inv([[0]]), "Singular matrix"),
        (lambda world: (yield world.retire(world.agents[0])), "may not use yield"),
    ],
)
def test_a_faulty_change_is_named_with_its_line(act, named):
    eloworld.register_change("own")(act)
    place = f"test_own_rules.py, line {act.__code__.co_firstlineno})"
    with pytest.raises(PluginError, match=f"change 'own'.*{re.escape(named)}.*{re.escape(place)}"):
        simulate("flat", 1, ONCE, until=11)


def test_a_plugins_pairing_decides_seats_and_resumes_exactly():
    @eloworld.register_pairing("own")
    def own(players):
        players.memory["rounds"] = turn = players.memory.get("rounds", 0) + 1
        assert players.time == turn - 1
        yield players[turn % 10], players[10 + int(10 * players.random())]

    keys = {"schedule": {"pairing": "own", "every": 1}, "timing.game": 0.5}
    log = simulate("league", 1, keys, until=12)
    assert [game["challenger_id"] for game in log.games] == [*range(2, 11), 1, 2, 3]
    assert len({game["opponent_id"] for game in log.games}) > 3
    assert simulate("league", 1, keys, stops=[3, 7.25], until=12) == log


def test_a_plugins_pairing_can_form_teams():
    eloworld.register_pairing("own")(lambda players: [[players[2:4], players[:2]]])
    keys = {"schedule.pairing": "own", "match": {"sides": 2, "size": 2}}
    seats = simulate("race", 1, keys, until=1).seat_log
    assert [(seat["agent_id"], seat["side"]) for seat in seats] == [(3, 1), (4, 1), (1, 2), (2, 2)]
    eloworld.register_pairing("own")(lambda players: [[players[0:4:2], players[1:4:2]]])
    with pytest.raises(PluginError, match="splits a party"):
        simulate("race", 1, keys | {"cohorts.racers.party": 2}, until=1)


@pytest.mark.parametrize(
    ("pairing", "named"),
    [
        (lambda players: [(players[0], players[0])], "is paired twice"),
        (lambda players: [players[:2], players[1:3]], "is paired twice"),
        (lambda players: [players[:3]], "must be a pair of players"),
        (lambda players: players, "must be a pair of players"),
        (lambda players: None, "must be a pair of players, not None"),
        (lambda players: [(1, 2)], "1 is not one of the players"),
        (lambda players: ((players[n], players[99]) for n in [0]), "IndexError"),
    ],
)
def test_an_impossible_pair_is_named_with_its_line(pairing, named):
    eloworld.register_pairing("own")(pairing)
    place = f"test_own_rules.py, line {pairing.__code__.co_firstlineno})"
    with pytest.raises(PluginError, match=f"pairing 'own'.*{named}.*{re.escape(place)}"):
        simulate("league", 1, {"schedule.pairing": "own"}, until=3)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"changes.x": {"at": 1, "reset": {"cohort": "playrs"}}}, "did you mean 'players'"),
        ({"changes.x": {"at": 1, "reset": {"above": 9, "below": 9}}}, "changes.x.reset.below"),
        ({"changes.reset": {"at": 1, "call": "own"}}, "give it another"),
        ({"queue": {"rest": 0, "traffic": {"period": 1, "levels": [1]}}}, "queue.rest: must be"),
        ({"queue.traffic": {"period": 1, "levels": [0, 0]}}, "queue.traffic.levels"),
        ({"queue.traffic": {"levels": [1]}}, "queue.traffic.period"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(keys, named):
    with pytest.raises(InputError, match=re.escape(named)):
        load_scenario("queue", keys)


@pytest.mark.parametrize("value", [[1, 2], {"a": 1}, float("inf"), "x" * 10_001], ids=type)
def test_an_option_of_another_type_is_told_which_there_are(value):
    with pytest.raises(InputError, match=r"options\.ids: must be a number, a boolean, or text"):
        eloworld.load_scenario("flat", {"changes.x": {"at": 1, "options": {"ids": value}}})
