"""The few events that sum up a career, in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from eloworld.events import Adjustment
from eloworld.history.career_summary import LOSS, RESULTS, WIN, CareerSummary, RatingPoint
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.words import counted, how_it_left, some_names

NEW_GRADES = 4
SHORTEST_STREAK = 3
LEAST_SWING = 0.05  # of rating.scale; a smaller climb or slump is not worth telling
MOST_OF_A_CLIMB = 0.9

Told = Iterator[tuple[RatingPoint, str, str]]  # when, its kind, and its text


class Milestone(NamedTuple):
    time: float
    kind: str
    rating: float  # just after
    text: str


def find_milestones(database: Database, run: Run, agent: dict[str, Any]) -> list[Milestone]:
    return milestones_of(CareerSummary(database, run, agent))


def milestones_of(career: CareerSummary) -> list[Milestone]:
    """In order of time."""
    parts = _arrival, _swings, _contests, _incidents, _end
    told = (each for part in parts for each in part(career))
    found = (Milestone(at.time, kind, at.rating, text) for at, kind, text in told)
    return sorted(found, key=lambda milestone: milestone.time)


def _arrival(career: CareerSummary) -> Told:
    joined = RatingPoint(career.agent["joined_at"], career.agent["initial_rating"], 0)
    if career.start <= joined.time < career.end:
        yield joined, "arrival", f"joined, rated {career.graded(joined.rating)}"


def _swings(career: CareerSummary) -> Told:
    for point, has_risen in career.new_grades[-NEW_GRADES:] if career.has_grades else ():
        kind, verb = ("promotion", "rose") if has_risen else ("demotion", "fell")
        yield point, kind, f"first {verb} to grade {career.scale.band(point.rating).name}"
    first, least = career.first, LEAST_SWING * career.run.settings.rating.scale
    swing = career.now.rating - first.rating
    if abs(swing) >= least:
        records = [*(career.highs if swing > 0 else career.lows), career.now]
        point = next(p for p in records if (p.rating - first.rating) / swing >= MOST_OF_A_CLIMB)
        kind, verb = ("climb", "climbed") if swing > 0 else ("fall", "fallen")
        change = f"{abs(point.rating - first.rating):.0f} points"
        yield point, kind, f"had {verb} {change} after {counted(point.games, 'game')}"
    if career.peak is not first:
        yield career.peak, "peak", f"peaked at {career.graded(career.peak.rating)}"
    top, bottom = career.slump
    if (depth := top.rating - bottom.rating) >= least:
        games = counted(bottom.games - top.games, "game")
        yield top, "slump", f"began its deepest slump: {depth:.0f} points in {games}"
    for points, what in ((WIN, "wins"), (LOSS, "losses")):
        if (streak := career.longest.get(points)) and streak.length >= SHORTEST_STREAK:
            yield streak.start, "streak", f"began its longest run of {what}: {streak.length:,}"


def _contests(career: CareerSummary) -> Told:
    name_of, results = career.name_of, career.results
    for expected, point, others in career.upsets:
        yield point, "upset", f"upset {some_names(others, name_of)}, with {_odds(expected)}"
    if career.shock:
        expected, point, others = career.shock
        yield point, "shock", f"lost to {some_names(others, name_of)}, with {_odds(expected)}"
    for points, kind, verb in (
        (LOSS, "nemesis", "first lost to its"),
        (WIN, "victim", "first beat its favourite"),
    ):
        leads = {other: each[points] - each[1 - points] for other, each in results.items()}
        if leads and leads[other := max(leads, key=leads.__getitem__)] > 1:
            record = describe_record(*(results[other][each] for each in RESULTS))
            yield career.firsts[points, other], kind, f"{verb} {kind}, {name_of(other)}: {record}"
    for other, snubs in career.snubs.most_common(1):
        times = "once" if snubs == 1 else f"{snubs:,} times"
        text = f"was first snubbed by {name_of(other)}, who refused it most: {times}"
        yield career.firsts["snub", other], "snub", text


def _incidents(career: CareerSummary) -> Told:
    resets = career.counts["reset"]
    for number, reset in zip((1, resets), career.resets, strict=False):
        text, noun = describe_adjustment(reset), "change" if reset.is_by_plugin else "reset"
        text += "" if reset.act else f" from {reset.rating_before:.0f} to {reset.rating_after:.0f}"
        point = RatingPoint(reset.time, reset.rating_after, 0)
        yield point, "reset", f"{text} ({noun} {number:,} of {resets:,})"
    if spiteful := career.counts["spite"]:
        text = f"first took an item only to deny it to others; {spiteful:,} in all"
        yield career.firsts["spite"], "spite", text
    if (wait := career.longest_wait) and wait.left_at > wait.entered_at:
        text = f"began its longest wait, of {wait.left_at - wait.entered_at:.3g} ({wait.outcome})"
        yield RatingPoint(wait.entered_at, wait.rating, 0), "wait", text


def _end(career: CareerSummary) -> Told:
    agent, now, left_at = career.agent, career.now, career.agent["left_at"]
    if left_at is not None and career.start <= left_at < career.end:
        verb = how_it_left(agent["left_reason"])
        yield now._replace(time=left_at), "end", f"{verb}, rated {career.graded(now.rating)}"
    elif left_at is None or left_at >= career.end > agent["joined_at"]:
        yield (
            now._replace(time=career.end),
            "end",
            f"is rated {career.graded(now.rating)} at the end",
        )


def describe_adjustment(event: Adjustment) -> str:
    if not event.is_by_plugin:
        return "was reset" if event.reason == "reset" else "was lifted to the floor"
    if event.strategy:
        return f"was given the strategy {event.strategy} by {event.reason}"
    return f"was {'retired' if event.act else 'adjusted'} by {event.reason}"


def describe_record(wins: int, draws: int, losses: int) -> str:
    return f"{wins:,} won, {draws:,} drawn, {losses:,} lost"


def _odds(expected: float) -> str:
    percent = (
        "under 1%" if expected < 0.01 else "over 99%" if expected > 0.99 else f"{expected:.0%}"
    )
    return f"{percent} of the point expected"
