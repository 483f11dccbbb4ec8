"""Forming games of teams, against brute force."""

import random
from collections import Counter, namedtuple
from itertools import combinations, product

import pytest

from eloworld.model.agent import NEVER
from eloworld.model.matching.lineups import even_split, random_split
from eloworld.model.matching.party_list import PartyList
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.matchmaking import QueueSettings
from eloworld.scenario.sections import MatchSettings

Waiter = namedtuple("Waiter", "id rating entered_at busy_until")
SHAPES = [(2, 2), (2, 3), (3, 1), (3, 2)]


def every_split(sizes, sides, size):
    for seating in product(range(sides), repeat=len(sizes)):
        split = [[n for n, at in enumerate(seating) if at == side] for side in range(sides)]
        if all(sum(sizes[n] for n in side) == size for side in split):
            yield split


def is_allowed(parties, now, queue, match):
    sizes = [len(party) for party in parties]
    if sum(sizes) != match.seats:
        return False
    ratings = [
        sum(agent.rating for agent in party) / len(party) + queue.party_handicap * (len(party) > 1)
        for party in parties
    ]
    waits = [(now - party[0].entered_at) / TICKS_PER_UNIT for party in parties]
    windows = [min(queue.window + queue.widen * wait, queue.max_window) for wait in waits]
    window = min(windows) if queue.consent == "both" else max(windows)
    is_close = max(ratings) - min(ratings) <= window + 1e-9
    return is_close and any(every_split(sizes, match.sides, match.size))


@pytest.mark.parametrize("consent", ["both", "either"])
@pytest.mark.parametrize(("sides", "size"), SHAPES)
def test_every_game_is_allowed_and_none_is_left_waiting(sides, size, consent):
    match, games = MatchSettings(sides=sides, size=size), 0
    for seed in range(12):
        dice = random.Random(seed)
        queue = QueueSettings(
            window=dice.choice([0, 60]),
            widen=dice.choice([0, 7, 20]) * TICKS_PER_UNIT // 100,
            max_window=dice.choice([120, 1000]),
            consent=consent,
            party_handicap=dice.choice([0, 30]),
        )
        waiting, parties, ids = PartyList(queue, match), {}, iter(range(1, 1000))
        for now in range(0, 3000, 100):
            while waiting.next_time(now - 99) < now:  # whatever falls due between two arrivals
                due = waiting.next_time(now - 99)
                for game in waiting.take_games(due):
                    assert is_allowed([parties.pop(entry.id) for entry in game], due, queue, match)
                    games += 1
            for _ in range(dice.choice([0, 1, 2]) if len(parties) < 8 else 0):
                rating, members = dice.randrange(0, 300, 10), dice.choice([1, 1, 2, size])
                party = [
                    Waiter(next(ids), rating + n, now, NEVER) for n in range(min(members, size))
                ]
                parties[party[0].id] = party
                waiting.add(party)
            for game in waiting.take_games(now):
                assert is_allowed([parties.pop(entry.id) for entry in game], now, queue, match)
                games += 1
            for count in range(2, match.seats + 1):
                for some in combinations(parties.values(), count):
                    assert not is_allowed(some, now, queue, match)
    assert games > 20


def gap(split, sizes, ratings):
    totals = [sum(sizes[n] * ratings[n] for n in side) for side in split]
    return max(totals) - min(totals)


@pytest.mark.parametrize(
    ("sizes", "sides", "size"),
    [
        ([1] * 10, 2, 5),
        ([3, 2, 2, 1, 1, 1], 2, 5),
        ([2, 1, 1, 1, 1], 3, 2),
        ([2, 2, *[1] * 5], 3, 3),
    ],
)
def test_an_even_split_is_the_best_of_all(sizes, sides, size):
    dice, splits = random.Random(1), list(every_split(sizes, sides, size))
    for _ in range(30):
        ratings = [dice.gauss(1400, 200) for _ in sizes]
        found = even_split(sizes, ratings, MatchSettings(sides=sides, size=size))
        assert found in splits
        best = min(gap(split, sizes, ratings) for split in splits)
        assert gap(found, sizes, ratings) == pytest.approx(best, abs=1e-4)


def test_large_sides_are_nearly_even():
    dice, sizes = random.Random(1), [5, 3, 2, *[1] * 90]
    ratings = [dice.gauss(1400, 200) for _ in sizes]
    split = even_split(sizes, ratings, MatchSettings(size=50))
    assert sorted(split[0] + split[1]) == list(range(len(sizes)))
    assert [sum(sizes[n] for n in side) for side in split] == [50, 50]
    assert gap(split, sizes, ratings) / 50 < 0.1


def test_a_random_split_is_any_with_equal_chance():
    dice, match = random.Random(1), MatchSettings(size=3)
    splits = (random_split([2, 1, 1, 1, 1], match, dice.random) for _ in range(4000))
    counts = Counter(tuple(side) for split in splits for side in split if 0 in side)
    assert counts == pytest.approx({(0, n): 1000 for n in range(1, 5)}, rel=0.1)
