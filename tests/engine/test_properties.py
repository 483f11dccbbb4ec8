"""What holds in any world, checked without the product's own audit."""

from collections import defaultdict
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.simulating import CROWDED_TICKS, scenarios, simulate

pytestmark = pytest.mark.slow

SEATS = ("challenger", "opponent")


@settings(max_examples=120)
@given(scenarios(), st.integers(0, 2**53 - 1))
def test_the_laws_of_every_world(scenario, seed):
    log = simulate(scenario, seed)
    team_games = [seat for seat in log.seat_log if seat["number"] == 1]
    numbered = log.games + team_games + log.rejections + log.pickups + log.adjustments
    assert sorted(event["seq"] for event in numbered) == list(range(1, len(numbered) + 1))

    changes, spans, moves = defaultdict(list), defaultdict(list), defaultdict(list)
    for game in log.games:
        for seat in SEATS:
            change = game["seq"], game[f"{seat}_before"], game[f"{seat}_after"]
            changes[game[f"{seat}_id"]].append(change)
            spans[game[f"{seat}_id"]].append((game["started_at"], game["ended_at"]))
    for seat in log.seat_log:
        changes[seat["agent_id"]].append((seat["seq"], seat["before"], seat["after"]))
        spans[seat["agent_id"]].append((seat["started_at"], seat["ended_at"]))
    for lift in log.adjustments:
        changes[lift["agent_id"]].append((lift["seq"], lift["rating_before"], lift["rating_after"]))
    for move in log.moves:
        moves[move["agent_id"]].append((move["time"], move["x"], move["y"]))

    for agent in log.agents:
        rating = agent["initial_rating"]
        for _, before, after in sorted(changes[agent["id"]]):
            assert before == rating
            rating = after
        assert rating == agent["rating"]

        games = spans[agent["id"]]
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(games))
        assert all(end <= (agent["left_at"] or scenario.until) for _, end in games)

        path = [(-1e9, agent["initial_x"], agent["initial_y"]), *moves[agent["id"]]]
        for (then, x, y), (now, new_x, new_y) in pairwise(path):
            assert max(abs(new_x - x), abs(new_y - y)) == 1
            assert now - then >= scenario.timeline.rules_at(max(then, 0)).timing.step.low - 1e-9
            assert 0 <= new_x < scenario.world.width
            assert 0 <= new_y < scenario.world.height
            assert not any(start < now < end for start, end in games)

    totals = log.totals
    ledger = totals.entry_points - totals.exit_points + totals.game_points + totals.floor_points
    ledger += totals.reset_points
    pool = sum(agent["rating"] for agent in log.agents if agent["left_at"] is None)
    assert ledger == pytest.approx(pool, abs=1e-6)


@settings(max_examples=60)
@given(scenarios(), st.integers(0, 99), st.lists(st.integers(1, 59), max_size=6, unique=True))
def test_snapshots_change_nothing(scenario, seed, halves):
    stops = [half / 2 for half in sorted(halves)]
    assert simulate(scenario, seed, stops=stops) == simulate(scenario, seed)


@pytest.mark.parametrize("preset", ["classic", "arena"])
def test_a_snapshot_at_every_tick_keeps_the_order_of_ties(preset):
    name = "low" if preset == "classic" else "plain"
    turnover = {f"cohorts.{name}": {"arrivals": {"every": 3e-6}, "lifetime": [1e-6, 30e-6]}}
    ties = {**CROWDED_TICKS, **turnover, "spite.time_price": 1000, "until": 60e-6}
    whole = simulate(preset, 5, ties, agents=30)
    assert len({game["ended_at"] for game in whole.games}) < len(whole.games) / 1.5
    assert simulate(preset, 5, ties, [n * 1e-6 for n in range(1, 60)], agents=30) == whole
