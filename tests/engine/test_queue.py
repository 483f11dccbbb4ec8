"""The queue against theory, reference values and a check of every pair by brute force."""

from collections import Counter
from itertools import combinations, pairwise
from math import inf, sqrt
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eloworld
from eloworld import InputError, load_scenario
from eloworld.engine.clock import Clock
from eloworld.engine.records import AgentRow
from eloworld.engine.simulation import Simulation
from eloworld.model.matching.waiting_list import WaitingList
from tests.support.simulating import queues, simulate

PASSERS_BY = {"count": 0, "arrivals": {"rate": 2}, "quitting": {"per_game": 1}}
PLAIN = {"window": 100, "widen": 0, "rest": 0}


def queued(queue, players, until, seed=1, **others):
    keys = {"queue": queue, "cohorts.players": players, **others}
    return simulate("flat", seed, keys, until=until)


def all_waits(log, end):
    closed = [(w["entered_at"], w["left_at"]) for w in log.wait_log]
    return closed + [
        (a["waiting_since"], end) for a in log.agents if a["waiting_since"] is not None
    ]


@pytest.mark.parametrize(
    ("rating", "queue", "wait", "gap", "abandoned"),
    [
        (1000, {}, 0.25, 0, 0),
        (1000, {"patience": {"distribution": "exponential", "mean": 1}}, 0.2, 0, 0.2),
        ([1000, 2000], {"window": 50}, 2.87, 23.1, 0),
        ([1000, 2000], {"window": 200}, 0.80, 88.8, 0),
        ([1000, 2000], {"window": 50, "widen": 25}, 1.68, 45.0, 0),
        ([1000, 2000], {"window": 50, "widen": 25, "consent": "either"}, 1.24, 61.2, 0),
    ],
)
@pytest.mark.slow
def test_reference_values_and_littles_law(rating, queue, wait, gap, abandoned):
    until = 10_000
    log = queued(
        queue,
        {**PASSERS_BY, "rating": rating, "quitting": {"per_game": 1, "per_abandon": 1}},
        until,
    )
    waits = all_waits(log, until)
    mean_wait = fmean(left - entered for entered, left in waits)
    assert mean_wait == pytest.approx(wait, rel=0.04)
    gaps = [abs(g["challenger_before"] - g["opponent_before"]) for g in log.games]
    assert fmean(gaps) == pytest.approx(gap, rel=0.03)
    assert log.totals.abandoned / len(waits) == pytest.approx(abandoned, abs=0.01)


@pytest.mark.slow
def test_littles_law_against_the_queue_itself():
    players = {**PASSERS_BY, "rating": [1000, 2000]}
    scenario = load_scenario("flat", {"queue.window": 50, "cohorts.players": players}, until=2000)
    simulation, lengths = Simulation(scenario, 1), []
    for time in range(1, 2001):
        while simulation.advance(time):
            pass
        lengths.append(
            sum(AgentRow(*row).waiting_since is not None for row in simulation.present())
        )
    waits = all_waits(simulate(scenario), 2000)
    entry_rate, mean_wait = len(waits) / 2000, fmean(left - entered for entered, left in waits)
    assert fmean(lengths) == pytest.approx(entry_rate * mean_wait, rel=0.02)


@pytest.mark.parametrize(
    "meeting", [{"queue": {"window": 1e6}}, {"world": {"width": 2, "height": 2}}]
)
def test_the_mean_career_is_one_over_the_chance_of_quitting(meeting):
    players = {"count": 0, "arrivals": {"rate": 4, "until": 300}, "quitting": {"per_game": 0.2}}
    keys = {**meeting, "cohorts.players": players, "memory.opponent_time": 0}
    gone = [a for a in simulate("flat", 1, keys, until=400).agents if a["left_at"]]
    assert {agent["left_reason"] for agent in gone} == {"quit"}
    error = sqrt(0.8) / 0.2 / sqrt(len(gone))
    assert fmean(agent["games"] for agent in gone) == pytest.approx(5, abs=3 * error)


@pytest.mark.slow
def test_losses_in_a_row_add_to_the_chance():
    players = {"count": 1500, "rating": [0, 1000]}
    doomed = {**players, "skill": 0, "quitting": {"per_loss": 0.2, "per_streak": 0.4}}
    keys = {"timing.game": 0.1, "memory.opponent_time": 0, "cohorts.doomed": doomed}
    log = queued({"window": 1e6}, {**players, "skill": 1}, 0.5, **keys)
    results = {agent["id"]: "" for agent in log.agents if agent["cohort"] == "doomed"}
    for game in log.games:
        for seat, lost in (("challenger", game["result"] == 0), ("opponent", game["result"] == 1)):
            if game[f"{seat}_id"] in results:
                results[game[f"{seat}_id"]] += "L" if lost else "-"
    left = {agent["id"] for agent in log.agents if agent["left_at"]}
    chances, quits = Counter(), Counter()
    for agent_id, record in results.items():
        for played in range(1, len(record) + 1):
            streak = played - len(record[:played].rstrip("L"))
            chances[streak] += 1
            quits[streak] += played == len(record) and agent_id in left
    shares = [quits[streak] / chances[streak] for streak in range(4)]
    assert shares == pytest.approx([0, 0.2, 0.6, 1], abs=0.05)


@pytest.mark.parametrize("meeting", [{"queue": PLAIN}, {"world": {"width": 1, "height": 1}}])
def test_breaks_keep_an_agent_away(meeting):
    keys = {"memory.opponent_time": 0, "timing.game": 1, "rating.k": 0, **meeting}
    keys |= {"cohorts.players": {"count": 5}}
    keys |= {
        "cohorts.resting": {"count": 1, "skill": 0.5, "breaks": {"after_games": 3, "length": 10}}
    }
    games = [
        g
        for g in simulate("flat", 1, keys, until=200).games
        if 6 in (g["challenger_id"], g["opponent_id"])
    ]
    pauses = [later["started_at"] - earlier["ended_at"] for earlier, later in pairwise(games)]
    assert len(pauses) > 9
    assert all(pause >= 10 - 1e-9 for pause in pauses[2::3])


def test_who_pairs_with_whom_and_when():
    roster = [(1000, 0), (1300, 0), (1140, 1), (1160, 1), (1390, 3)]
    cohorts = {f"c{n}": {"count": 1, "rating": r, "joins_at": at, "quitting": {"per_game": 1}}
               for n, (r, at) in enumerate(roster)}  # fmt: skip
    keys = {"cohorts": {"players": False, **cohorts}, "queue": {"window": 50, "widen": 10}}

    def games(**queue):
        log = simulate("flat", 1, keys | {f"queue.{k}": v for k, v in queue.items()}, until=40)
        return [(g["started_at"], g["challenger_id"], g["opponent_id"]) for g in log.games]

    assert games() == [(1, 3, 4), (7, 2, 5)]  # the later entrant's window must reach 90
    assert games(consent="either") == [(1, 3, 4), (4, 2, 5)]
    assert games(wave=5) == [(5, 3, 4), (10, 2, 5)]
    assert games(max_window=89) == [(1, 3, 4)]


def test_equals_pair_by_longest_wait_and_then_by_id():
    log = queued(
        {**PLAIN, "rest": 9},
        {"count": 5},
        3,
        **{"cohorts.late": {"count": 3, "skill": 0, "joins_at": 0.5}},
    )
    pairs = sorted((g["started_at"], g["challenger_id"], g["opponent_id"]) for g in log.games)
    assert pairs == [(0, 1, 2), (0, 3, 4), (0.5, 5, 6), (0.5, 7, 8)]
    assert {(g["accept_reason"], g["x"]) for g in log.games} == {("queue", None)}


def test_an_agent_whose_life_ends_in_the_queue_leaves_it():
    log = queued(PLAIN, {"count": 1, "lifetime": 4}, 9)
    assert [(w["outcome"], w["left_at"]) for w in log.wait_log] == [("retired", 4)]
    assert [(a["left_at"], a["left_reason"]) for a in log.agents] == [(4, "lifetime")]


@pytest.mark.slow
@settings(max_examples=80)
@given(
    queues, st.integers(0, 99), st.sampled_from([0, 2, 6]), st.sampled_from([1000, [1000, 1600]])
)
def test_each_pair_is_the_closest_allowed_and_none_is_kept_waiting(queue, seed, memory, rating):
    players = {"count": 9, "rating": rating, "arrivals": {"rate": 0.5}}
    log = queued(queue, players, 15, seed, **{"memory.opponent_time": memory})
    waits = [*log.wait_log] + [
        {
            "agent_id": a["id"],
            "entered_at": a["waiting_since"],
            "left_at": 15,
            "rating": a["rating"],
        }
        for a in log.agents
        if a["waiting_since"] is not None
    ]

    def first_allowed(one, other):
        gap, entries = (
            abs(one["rating"] - other["rating"]),
            (one["entered_at"], other["entered_at"]),
        )
        excess, time = gap - queue["window"], max(entries)
        if excess > 0 and (not queue["widen"] or gap > queue.get("max_window", inf)):
            return inf
        if excess > 0:
            time = max(
                time,
                (max if queue["consent"] == "both" else min)(entries) + excess / queue["widen"],
            )
        for game in log.games:
            met = {game["challenger_id"], game["opponent_id"]} == {
                one["agent_id"],
                other["agent_id"],
            }
            if met and game["ended_at"] < max(entries):
                time = max(time, game["ended_at"] + memory)
        return -(-(time - 1e-9) // queue["wave"]) * queue["wave"] if "wave" in queue else time

    def gap_got(wait):
        found = (
            w
            for w in waits
            if (w["agent_id"], w["left_at"]) == (wait.get("opponent_id"), wait["left_at"])
        )
        return abs(next(found, {"rating": inf})["rating"] - wait["rating"])

    for one, other in combinations(waits, 2):
        parting = min(one["left_at"], other["left_at"])
        if one["agent_id"] == other["agent_id"] or parting < max(
            one["entered_at"], other["entered_at"]
        ):
            continue
        due = first_allowed(one, other)
        if one.get("opponent_id") == other["agent_id"] and one["left_at"] == other["left_at"]:
            assert parting == pytest.approx(due, abs=2e-6)
        elif due <= parting < 15:
            assert parting - due < 2e-6
            took = min(gap_got(each) for each in (one, other) if each["left_at"] == parting)
            assert took <= abs(one["rating"] - other["rating"])


@pytest.mark.parametrize("memory", [0, 5])
@pytest.mark.parametrize("queue", [{"widen": 0}, {"widen": 40}, {"widen": 40, "max_window": 150}])
def test_pairing_on_entry_gives_the_same_log_as_a_visit(queue, memory, monkeypatch):
    """Ratings stay on a few even steps, so that gaps often tie."""
    turnover = {"count": 0, "arrivals": {"rate": 0.2}, "lifetime": 15}
    cohorts = {f"c{n}": {**turnover, "rating": 1000 + 100 * n} for n in range(5)}
    keys = {"cohorts": {"players": False, **cohorts}, "memory.opponent_time": memory}
    keys |= {"rating.k": 0, "rating.provisional_games": 0}
    keys |= {"queue": {"window": 100, "rest": [0, 2], "patience": [1, 9], **queue}}
    on_entry = simulate("flat", 1, keys, until=150)
    monkeypatch.setattr(Clock, "is_done_with", lambda *_: False)
    by_visit = simulate("flat", 1, keys, until=150)
    assert len(on_entry.games) > 200
    assert (on_entry.games, on_entry.wait_log) == (by_visit.games, by_visit.wait_log)


@pytest.mark.parametrize(
    ("queue", "players"),
    [
        ({"window": 0}, {"rating": [0, 1e6]}),
        ({"window": 0, "widen": 0.001, "consent": "either"}, {"rating": [0, 1e6]}),
        ({"window": 100}, {"rating": 1000}),
        ({"wave": 5}, {"count": 1, "arrivals": {"every": 0.002, "until": 4}}),
    ],
)
def test_a_crowd_is_looked_through_a_few_times_each_and_an_idle_one_never(
    queue, players, monkeypatch
):
    looks, look = [], WaitingList._look
    monkeypatch.setattr(WaitingList, "_look", lambda *given: looks.append(1) or look(*given))
    players = {"count": 2000, "quitting": {"per_game": 1}, **players}
    log = queued(queue, players, 1e5)
    assert log.totals.joined == 2000
    assert len(looks) < 4 * 2000


def test_a_strategy_may_quit_but_does_not_seek(caplog):
    @eloworld.register_strategy("brief")
    class Brief(eloworld.Strategy):
        def seek(self, me, field):
            raise AssertionError

        def quits(self, me, field):
            return me.games == 3 and field.time > 0

    log = queued(
        {"window": 1e6}, {"count": 8, "strategy": "brief"}, 99, **{"memory.opponent_time": 0}
    )
    assert {a["games"] for a in log.agents if a["left_reason"] == "quit"} == {3}
    assert "its seek and answer have no effect" in caplog.text


@pytest.mark.parametrize(
    ("preset", "keys", "message"),
    [
        ("arena", {"queue.window": 5}, "items: a queue has no map"),
        (
            "flat",
            {"changes.x": {"at": 5, "set": {"queue.window": 5}}},
            "changes.x: queue: a run cannot",
        ),
        (
            "queue",
            {"changes.x": {"at": 5, "set": {"queue": None}}},
            "changes.x: queue: a run cannot",
        ),
        ("queue", {"queue.max_window": 5}, "queue.max_window: must be at least the window"),
    ],
)
def test_what_a_queue_cannot_do_is_refused(preset, keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario(preset, keys)
