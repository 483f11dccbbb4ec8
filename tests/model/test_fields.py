"""Both indexes against a plain scan of everybody."""

import random
from collections import Counter

import pytest

from eloworld.model import ladder
from eloworld.model.agent import NEVER, Agent
from eloworld.model.neighbourhood import Neighbourhood


def crowd(chance, count):
    return [
        Agent(
            *(n, "", "", "", 0.5, chance.randrange(12), chance.randrange(12)),
            *(float(chance.randrange(20)), 0, 0, NEVER),
            avoids={chance.randrange(count): chance.choice([4, 5, 6]) for _ in range(20)},
        )
        for n in range(1, count + 1)
    ]


def best(candidates, score):
    return min(candidates, key=lambda other: (score(other.rating), other.id), default=None)


@pytest.mark.slow
@pytest.mark.parametrize("sight", [None, 0, 1, 4])
def test_an_index_finds_what_a_scan_finds(sight, monkeypatch):
    monkeypatch.setattr(ladder, "BLOCK", 4)
    chance = random.Random(sight or 0)
    field = ladder.Ladder(chance.random) if sight is None else Neighbourhood(chance.random, sight)
    field.tick, agents, free, found = 5, crowd(chance, 80), set(), 0
    for _ in range(2500):
        changed = chance.choice(agents)
        if changed in free:
            field.remove(changed)
            changed.rating = float(chance.randrange(20))
        else:
            field.add(changed)
        free ^= {changed}
        me, low, high = chance.choice(agents), chance.randrange(-1, 15), chance.randrange(5, 22)
        seen = [
            other
            for other in free - {me}
            if me.avoids.get(other.id, 0) <= 5
            and (sight is None or max(abs(other.x - me.x), abs(other.y - me.y)) <= sight)
        ]
        within = [other for other in seen if low < other.rating < high]
        near = [other for other in seen if abs(other.rating - me.rating) < 3]

        assert field.highest(me, low, high) is best(within, lambda rating: -rating)
        assert field.lowest(me, low, high) is best(within, lambda rating: rating)
        assert field.closest(me, me.rating, 3) is best(near, lambda r, me=me: abs(r - me.rating))
        assert field.anyone(me, low, high) in (within or [None])
        found += bool(within)
    assert found > 100


def test_anyone_is_uniform_across_blocks(monkeypatch):
    monkeypatch.setattr(ladder, "BLOCK", 4)
    chance = random.Random(1)
    field, (me, *others) = ladder.Ladder(chance.random), crowd(chance, 21)
    me.avoids.clear()
    for agent in (me, *others):
        field.add(agent)
    counts = Counter(field.anyone(me, -1, 99) for _ in range(10_000))
    assert set(counts) == set(others)
    assert all(400 < count < 600 for count in counts.values())
