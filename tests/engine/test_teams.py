"""Teams, parties and free-for-alls, against theory."""

import re
from collections import Counter
from itertools import groupby
from math import sqrt
from operator import itemgetter
from statistics import fmean, linear_regression

import pytest

from eloworld import InputError, load_scenario
from eloworld.model.curve import expected_points
from tests.support.simulating import simulate

SD_100 = {"distribution": "normal", "mean": 0.5, "sd": 100 / 2400}


def rounds(sides, size, until, cohorts, **keys):
    keys = {key.replace("__", "."): value for key, value in keys.items()}
    match, cohorts = {"sides": sides, "size": size}, {"racers": False} | cohorts
    return simulate("race", 1, {"match": match, "cohorts": cohorts, **keys}, until=until)


def truly(rating, count=1, **more):
    return {"count": count, "skill": (rating - 200) / 2400, "rating": 1400, **more}


def games_of(log):
    return [list(seats) for _, seats in groupby(log.seat_log, itemgetter("seq"))]


def points_of(log, agent_id):
    return fmean(seat["points"] for seat in log.seat_log if seat["agent_id"] == agent_id)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "error"), [(1, 42.6), (2, 60.7), (5, 94.8)])
def test_the_steady_error_grows_with_the_root_of_a_sides_size(size, error):
    players = {"players": {"count": 200, "skill": SD_100, "rating": 1400}}
    log = rounds(2, size, 1200, players, rating__k=20)
    true = {agent["id"]: agent["true_rating"] for agent in log.agents}
    bias = 1400 - fmean(true.values())
    duels = [(g["ended_at"], g["opponent_id"], g["opponent_before"]) for g in log.games]
    seats = duels or map(itemgetter("ended_at", "agent_id", "before"), log.seat_log)
    errors = [rating - true[agent] - bias for time, agent, rating in seats if time > 400]
    assert sqrt(fmean(each**2 for each in errors)) == pytest.approx(error, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
@pytest.mark.parametrize(("sides", "size"), [(2, 5), (8, 1), (3, 2)])
def test_ratings_approach_the_true_ones(system, sides, size):
    players = {"players": {"count": 30, "skill": [0.3, 0.7], "rating": 1400}}
    log = rounds(sides, size, 2000, players, rating={"system": system, "k": 24})
    true, late = {a["id"]: a["true_rating"] for a in log.agents}, log.seat_log[-30_000:]
    line = linear_regression([true[s["agent_id"]] for s in late], [s["before"] for s in late])
    assert line.slope == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("sides", "size"), [(2, 5), (4, 1)])
def test_equal_players_wait_for_half_of_the_others(sides, size):
    passers_by = {"count": 0, "arrivals": {"rate": 2}, "quitting": {"per_game": 1}, "rating": 1000}
    cohorts = {"duos": False, "fives": False, "solo": passers_by}
    keys = {"match": {"sides": sides, "size": size}, "cohorts": cohorts, "game.party_bonus": 0}
    waits = simulate("squads", 1, keys, until=2000).wait_log
    mean_wait = fmean(wait["left_at"] - wait["entered_at"] for wait in waits)
    assert mean_wait == pytest.approx((sides * size - 1) / (2 * 2), rel=0.05)


def test_sides_finish_in_a_plackett_luce_order():
    cohorts = {"a": truly(1400 + 120.4), "b": truly(1400), "c": truly(1400)}  # a's odds are 2 to 1
    games = games_of(rounds(3, 1, 4000, cohorts))
    finishes = (sorted(game, key=itemgetter("rank")) for game in games)
    orders = Counter("".join(" abc"[seat["agent_id"]] for seat in each) for each in finishes)
    chances = {"abc": 1 / 4, "acb": 1 / 4, "bac": 1 / 6, "cab": 1 / 6, "bca": 1 / 12, "cba": 1 / 12}
    assert {order: count / 4000 for order, count in orders.items()} == pytest.approx(
        chances, abs=0.02
    )


@pytest.mark.parametrize(
    ("keys", "lead"), [({}, 0), ({"carry": 0.5}, 100), ({"carry": 1, "party_bonus": 70}, 200)]
)
def test_the_best_player_carries_its_side(keys, lead):
    roster = [{"name": "best", "skill": 1400 / 2400}, {"name": "worst", "skill": 1000 / 2400}]
    cohorts = {"mixed": {"roster": roster, "party": 2}, "even": truly(1400, 2, party=2)}
    log = rounds(2, 2, 2500, cohorts, game=keys)
    assert points_of(log, 1) == pytest.approx(expected_points(lead), abs=0.03)


def test_a_party_shares_a_side_and_has_its_bonus():
    cohorts = {"duo": truly(1400, 2, party=2), "solo": truly(1400, 2)}
    log = rounds(2, 2, 2500, cohorts, game={"party_bonus": 100})
    for game in games_of(log):
        by_side = [[(s["agent_id"], s["party"]) for s in game if s["side"] == n] for n in (1, 2)]
        assert sorted(map(sorted, by_side)) == [[(1, 1), (2, 1)], [(3, None), (4, None)]]
    assert points_of(log, 1) == pytest.approx(expected_points(100), abs=0.03)


@pytest.mark.parametrize(("sides", "share"), [(2, 0.2), (3, 0)])
def test_only_games_of_two_sides_are_drawn(sides, share):
    totals = rounds(sides, 2, 200, {"equals": truly(1400, 60)}, game={"draw_rate": 0.2}).totals
    assert totals.draws / totals.games == pytest.approx(share, abs=0.02)


def test_a_handicap_gives_parties_stronger_opponents_and_changes_no_rating():
    def lead_of_parties(handicap):
        log = simulate("squads", 1, {"queue.party_handicap": handicap}, until=150)
        for seat in log.seat_log:
            gain = 32 * (seat["points"] - seat["expected"])
            assert seat["after"] - seat["before"] == pytest.approx(gain)
        return fmean(s["expected"] for s in log.seat_log if s["party"] and s["ended_at"] > 75)

    assert lead_of_parties(100) < lead_of_parties(0) - 0.01


@pytest.mark.parametrize(
    ("preset", "keys", "named"),
    [
        (
            "squads",
            {"match.size": 4},
            "fives.party: must fit on a side, and match.size is 4",
        ),
        ("classic", {"cohorts.low.party": 2}, "match.size is 1"),
        ("squads", {"game.dice": "slides"}, "game.dice: must be logistic"),
        ("race", {"schedule.pairing": "swiss"}, "needs a [queue], or schedule.pairing=random"),
        ("classic", {"match.size": 2, "game.dice": "logistic"}, "needs a [queue]"),
        ("race", {"cohorts.racers.count": 7}, "no game can be formed: match.sides is 8"),
        ("squads", {"cohorts": {"solo": False, "fives": False}}, "party of cohorts.duos"),
        ("squads", {"cohorts.duos.arrivals": {"every": 5}}, "cohorts.duos.arrivals.count is 1"),
        ("squads", {"match.sides": 21}, "at most 100 seats"),
        ("squads", {"changes.x": {"at": 5, "set": {"match.size": 6}}}, "match.size"),
    ],
)
def test_a_setting_that_can_form_no_game_is_refused(preset, keys, named):
    with pytest.raises(InputError, match=re.escape(named)):
        load_scenario(preset, keys)


def test_whether_a_game_can_form_is_judged_on_everybody_who_comes():
    assert load_scenario("race", {"match.sides": 100}, agents=250).starting_agents == 250
    late = {"at": 5, "set": {"cohorts.more": {"count": 1}}}
    assert simulate("race", 1, {"cohorts.racers.count": 7, "changes.x": late}, until=7).seat_log
    with pytest.raises(InputError, match="no game can be formed"):
        load_scenario("race", agents=7)


def test_a_cohort_that_fits_in_no_game_is_named(caplog):
    load_scenario("squads", {"cohorts.duos.party": 4})
    assert not caplog.messages
    load_scenario("squads", {"cohorts.duos.party": 4, "cohorts.solo": False})
    [warning] = caplog.messages
    assert warning.startswith("cohorts.duos cannot play: its party is 4")
