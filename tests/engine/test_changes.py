"""What each kind of change does, in the engine alone."""

from math import hypot, log
from statistics import fmean

import pytest
from hypothesis import given, settings

from eloworld import InputError, load_scenario
from eloworld.model.rating_book import RatingBook, Scorecard
from tests.support.simulating import scenarios, simulate


def changed(preset, until=40, base=None, **change):
    return simulate(preset, 1, {**(base or {}), "changes.x": {"at": 20, **change}}, until=until)


@pytest.mark.slow
@settings(max_examples=40)
@given(scenarios())
def test_a_change_to_the_values_in_force_changes_nothing(scenario):
    rules = scenario.timeline.rules_at(11).model_dump(
        include={"rating", "timing", "memory", "cohorts"}
    )
    same = {"changes.same": {"at": 11, "set": rules}}
    assert simulate(scenario, 1, same) == simulate(scenario, 1)


@pytest.mark.slow
@settings(max_examples=40)
@given(scenarios())
def test_a_change_that_makes_no_difference_keeps_the_order_of_everything(scenario):
    idle = {"changes.idle": {"at": 9, "every": 1.5, "reset": {"keep": 1}}}
    plain, rebuilt = simulate(scenario, 1), simulate(scenario, 1, idle)
    assert (rebuilt.agents, rebuilt.moves, rebuilt.wait_log) == (
        plain.agents,
        plain.moves,
        plain.wait_log,
    )


def test_a_reset_covers_those_present_and_then_the_floor_applies():
    base = {"rating.floor": 900, "cohorts.low": {"lifetime": [5, 35], "arrivals": {"every": 10}}}
    run = changed("classic", 21, base, reset={"toward": 500, "keep": 0.5})
    resets = [row for row in run.adjustments if row["reason"] == "reset"]
    present = [a["id"] for a in run.agents if a["joined_at"] < 20 <= (a["left_at"] or 99)]
    assert [row["agent_id"] for row in resets] == present
    assert all(row["rating_after"] == 500 + 0.5 * (row["rating_before"] - 500) for row in resets)
    assert run.totals.reset_points == pytest.approx(
        sum(r["rating_after"] - r["rating_before"] for r in resets)
    )
    lifted = {
        row["seq"] - 1
        for row in run.adjustments
        if row["reason"] == "floor" and row["agent_id"] in present
    }
    assert (
        {row["seq"] for row in resets if row["rating_after"] < 900}
        == lifted & {r["seq"] for r in resets}
        != set()
    )


def test_a_reset_toward_the_mean_keeps_the_pool():
    resets = changed("classic", reset={"toward": "mean", "keep": 0}).adjustments
    mean = fmean(row["rating_before"] for row in resets)
    assert [row["rating_after"] for row in resets] == pytest.approx([mean] * 75)


def test_a_change_repeats_until_its_end_and_others_at_its_time_go_in_order():
    changes = {
        "up": {"at": 5, "every": 10, "until": 25, "set": {"rating.k": 50}},
        "down": {"at": 15, "set": {"rating.k": 1}},
        "waits": {"at": 99, "set": {"rating.k": 7}},
    }
    rows = simulate("flat", 1, {"changes": changes}, until=40).setting_changes
    assert [tuple(row.values()) for row in rows] == [
        (5, 1, "up", "rating.k", None, "50"),
        (15, 1, "down", "rating.k", "50", "1"),
    ]


def test_a_game_under_way_keeps_its_length_and_is_rated_by_the_new_rules():
    games = changed("flat", base={"timing.game": 4}, set={"timing.game": 1, "rating.k": 7}).games
    spanning = [g for g in games if g["started_at"] < 20 <= g["ended_at"]]
    assert {(round(g["ended_at"] - g["started_at"]), g["challenger_k"]) for g in spanning} == {
        (4, 7)
    }
    assert {round(g["ended_at"] - g["started_at"]) for g in games if g["started_at"] >= 20} == {1}


def test_a_new_cohort_joins_and_a_cohorts_keys_reach_its_members():
    edits = {"cohorts.players.strategy": "random", "cohorts.experts": {"count": 3, "skill": 0.9}}
    run = changed("flat", set=edits)
    assert [(a["joined_at"], a["strategy"]) for a in run.agents] == [(0, "random")] * 75 + [
        (20, "climber")
    ] * 3


@pytest.mark.parametrize(
    ("before", "after", "times"),
    [
        (None, {"every": 8}, [28, 36]),
        ({"every": 15}, {"every": 8}, [15, 28, 36]),
        ({"every": 10}, {"count": 2}, [10, 20, 20, 30, 30]),
        ({"every": 10}, None, [10]),
        ({"every": 10, "until": 15}, {"until": 35}, [10, 30]),
    ],
)
def test_arrivals_follow_the_change(before, after, times):
    key = "cohorts.players.arrivals"
    assert [
        a["joined_at"] for a in changed("flat", 40, {key: before}, set={key: after}).agents[75:]
    ] == times


def test_a_fresh_seed_gives_another_future_and_not_the_founders_again():
    base = {"cohorts.players.arrivals": {"every": 25, "count": 5}}
    one, same, other = (changed("flat", 40, base, seed=seed) for seed in (1, 1, 2))
    assert one == same != other
    assert one.agents[75]["skill"] != one.agents[0]["skill"]


def test_glicko_deviation_grows_by_a_period_in_each_span():
    book = RatingBook(load_scenario("flat", {"rating.system": "glicko2", "rating.period": 5}))
    player = Scorecard(1, "", "", 1500, games=99)
    book.enrol(player, time=10)
    book.system._age(player, 60)
    assert player.rating_state[0] == pytest.approx(hypot(80, 10**0.5 * 0.06 * 400 / log(10)))
    book.system._age(player, 1e9)
    assert player.rating_state[0] == 350


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"set": {"world.width": 9}}, "changes.x: world.width: cannot change in mid-run"),
        ({"set": {"grades.D.up_to": 1400}}, "changes.x: grades.D.up_to: cannot change"),
        ({"set": {"cohorts.low.skill": 0.5}}, "changes.x: cohorts.low.skill: cannot change"),
        ({"set": {"cohorts.low": False}}, "changes.x: cohorts.low: cannot be removed"),
        ({"set": {"cohorts.lwo.strategy": "peer"}}, "changes.x: cohorts.lwo: no such cohort"),
        ({"set": {"rating.kk": 9}}, "changes.x: rating.kk: unknown key; did you mean 'k'"),
        ({"set": {"rating.k": -1}}, "changes.x: rating.k: must be greater"),
        ({"set": {"until": 5}}, "changes.x: until: cannot change"),
        ({"set": {"cohorts.new": {"count": 2, "skill": 1, "joins_at": 1}}}, "is before the change"),
        ({"set": {"cohorts.new": {"count": 1_000_000, "skill": 1}}}, "present at once"),
        ({"reset": {"toward": "median"}}, 'changes.x.reset.toward: must be a rating or "mean"'),
        ({"at": 0, "every": 0.001}, "changes.x.every: changes may happen at most 100,000 times"),
    ],
)
def test_a_bad_change_is_refused_on_loading_even_past_the_end(change, message):
    with pytest.raises(InputError, match=message):
        load_scenario("classic", {"changes.x": {"at": 5000, **change}})


def test_a_change_that_is_invalid_only_after_another_is_named():
    changes = {
        "a": {"at": 1, "set": {"queue.max_window": 200}},
        "b": {"at": 2, "set": {"queue.window": 300}},
    }
    with pytest.raises(InputError, match=r"changes\.b: queue\.max_window: must be at least"):
        load_scenario("queue", {"changes": changes})
