"""Invented files of games among players of known strength."""

import csv
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from eloworld import import_games
from eloworld.fitting.recorded import RecordedGames
from eloworld.model.curve import expected_points
from eloworld.scenario.overrides import parse_assignments

SEASONS = "changes.season={at=20,every=20,reset={toward=1000,keep=0.9}}"


class Played(NamedTuple):
    date: date
    first: str
    second: str
    result: float
    neutral: bool


def ladder(count=12, spread=150, seed=0):
    random = Random(seed)
    return {f"p{n}": random.gauss(0, spread) for n in range(count)}


def invented(count, strengths=None, advantage=0, draw_rate=0.2, seed=0, after=0):
    """Random pairs, seven games a day, a third of them neutral."""
    random, strengths, games = Random(seed), strengths or ladder(), []
    for number in range(after, after + count):
        (first, second), neutral = random.sample(list(strengths), 2), number % 3 == 0
        chance = expected_points(strengths[first] - strengths[second] + advantage * (not neutral))
        lead, margin = chance - random.random(), draw_rate * min(chance, 1 - chance)
        result = 0.5 if abs(lead) < margin else int(lead > 0)
        games.append(
            Played(date(2020, 1, 1) + timedelta(number // 7), first, second, result, neutral)
        )
    return games


def imported(games, *assignments, db="eloworld.db"):
    with open("games.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([Played._fields, *games])
    return import_games("games.csv", db=db, settings=parse_assignments(assignments))


recorded = RecordedGames.read
