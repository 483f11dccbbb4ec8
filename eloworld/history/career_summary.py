"""What a career adds up to, however long it is: one pass, in memory for its rivals."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, NamedTuple

from eloworld.events import (
    RETIRED,
    Adjustment,
    Game,
    Numbered,
    Pickup,
    Rejection,
    Seat,
    TeamGame,
    Wait,
    seats_by_agent,
)
from eloworld.history.career import agent_names, career_events
from eloworld.model.grades import GradeScale
from eloworld.model.ratings.base import points_against
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, has_grades

CURVE_POINTS = 1_000
CLIMB_GROWTH = 1.05
RIVALS, UPSETS, RESETS = 5, 3, 2
EVEN_WITHIN = 0.005  # odds that are shown as 50% make no upset, and balanced teams have those
WIN, DRAW, LOSS = RESULTS = 1.0, 0.5, 0.0


@dataclass(frozen=True)
class Rival:
    id: int
    name: str
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Story:
    wins: int
    draws: int
    losses: int
    rejected: int  # its challenges that others refused
    refused: int  # challenges that it refused
    pickups: int
    first_rating: float
    last_rating: float
    peak: float
    peak_time: float
    promotions: int
    demotions: int
    rivals: list[Rival]
    teammates: list[Rival]  # the commonest, with its results beside each
    curve: list[tuple[float, float]]  # (time, rating), evenly thinned if long
    climb: list[float]  # the rating after each early change, and ever more rarely after later ones


class RatingPoint(NamedTuple):
    time: float
    rating: float
    games: int


Contest = tuple[float, RatingPoint, tuple[int, ...]]  # expected points, when, and against whom


@dataclass
class Streak:
    start: RatingPoint
    length: int = 0


class CareerSummary:
    """Of the events with start <= time < end. Earlier ones only set the first rating."""

    def __init__(
        self,
        database: Database,
        run: Run,
        agent: dict[str, Any],
        start: float | None = None,
        end: float | None = None,
    ) -> None:
        self._database, self.run, self.agent = database, run, agent
        self.scale, self.has_grades = GradeScale(run.settings.grades), has_grades(run)
        self.start, self.end = start or 0.0, run.time if end is None else min(end, run.time)
        self._begin(RatingPoint(agent["joined_at"], agent["initial_rating"], 0), agent["joined_at"])
        self.counts, self.snubs = Counter[str](), Counter[int]()
        self.results: defaultdict[int, Counter[float]] = defaultdict(Counter)  # by opponent
        self.beside: defaultdict[int, Counter[float]] = defaultdict(Counter)  # by teammate
        self.record = Counter[float]()
        self.firsts: dict[object, RatingPoint] = {}
        self.new_grades: list[tuple[RatingPoint, bool]] = []  # and whether it rose to each
        self.upsets: list[Contest] = []
        self.shock: Contest | None = None
        self.longest: dict[float, Streak] = {}  # by result
        self.resets: list[Adjustment] = []  # the first and the last
        self.longest_wait: Wait | None = None
        self._streak = DRAW, Streak(self.now)
        self._summit: RatingPoint | None = None
        with closing(career_events(database, run, agent["id"], None, end)) as events:
            for event, _ in events:
                self._follow(event, is_told=event.time >= self.start)

    def name_of(self, other: int) -> str:
        return agent_names(self._database, self.run, [other])[other]

    def graded(self, rating: float, decimals: int = 0) -> str:
        return f"{rating:.{decimals}f}" + f" ({self.scale.band(rating).name})" * self.has_grades

    def story(self) -> Story:
        record, counts, last = self.record, self.counts, (self.now.time, self.now.rating)
        return Story(
            wins=record[WIN],
            draws=record[DRAW],
            losses=record[LOSS],
            rejected=self.snubs.total(),
            refused=counts["refusal"],
            pickups=counts["pickup"],
            first_rating=self.first.rating,
            last_rating=self.now.rating,
            peak=self.peak.rating,
            peak_time=self._curve[0][0] if self.peak is self.first else self.peak.time,
            promotions=counts["promotion"],
            demotions=counts["demotion"],
            rivals=self._commonest(self.results),
            teammates=self._commonest(self.beside),
            curve=self._curve + [last] * (self.now is not self.first and last != self._curve[-1]),
            climb=[*self._climb, self.now.rating],
        )

    def _commonest(self, results: dict[int, Counter[float]]) -> list[Rival]:
        ids = nsmallest(RIVALS, results, lambda other: (-results[other].total(), other))
        return [Rival(i, self.name_of(i), *(results[i][r] for r in RESULTS)) for i in ids]

    def _follow(self, event: Numbered | Wait, is_told: bool) -> None:
        me = self.agent["id"]
        match event:
            case Game() | TeamGame() if is_told:
                self._play(seats_by_agent(event), event.time)
            case Game() | TeamGame():
                self._begin(RatingPoint(event.time, seats_by_agent(event)[me].after, 0), self.start)
            case Adjustment() if is_told:
                self._summit = None  # a slump is made of games
                self._move(event.time, event.rating_after)
                if event.reason != "floor" and event.act != RETIRED:
                    self.counts["reset"] += 1
                    self.resets[RESETS - 1 :] = [event]
            case Adjustment():
                self._begin(RatingPoint(event.time, event.rating_after, 0), self.start)
            case Rejection() if is_told and event.challenger_id == me:
                self.snubs[event.target_id] += 1
                self._note_first(("snub", event.target_id), event.time)
            case Rejection() if is_told:
                self.counts["refusal"] += 1
            case Pickup() if is_told:
                self.counts["pickup"] += 1
                if event.spiteful:
                    self.counts["spite"] += 1
                    self._note_first("spite", event.time)
            case Wait() if is_told:
                waits = [event, self.longest_wait or event]
                self.longest_wait = max(waits, key=lambda each: each.left_at - each.entered_at)

    def _begin(self, point: RatingPoint, drawn_from: float) -> None:
        self.first = self.now = self.peak = point
        self.highs, self.lows = [point], [point]  # each a point beyond the one before
        self.slump = point, point
        self._level = self.scale.level(point.rating)
        self._levels = {self._level}
        self._curve, self._climb = [(drawn_from, point.rating)], [point.rating]
        self._moves, self._stride, self._next_in_climb = 0, 1, 1.0

    def _note_first(self, what: object, time: float) -> None:
        if what not in self.firsts:
            self.firsts[what] = self.now._replace(time=time)

    def _play(self, seats: dict[int, Seat], time: float) -> None:
        seat = seats[self.agent["id"]]
        summit = self._summit = self._summit or self.now
        self._move(time, seat.after, games=1)
        self.record[outcome := seat.outcome] += 1
        for other in seat.opponents:
            points = points_against(seat.rank, seats[other].rank)
            self.results[other][points] += 1
            self._note_first((points, other), time)
        for other in seat.teammates:
            self.beside[other][outcome] += 1
        contest = seat.expected, self.now, seat.opponents
        if seat.points == WIN and seat.expected < 0.5 - EVEN_WITHIN:
            self.upsets = sorted([*self.upsets, contest])[:UPSETS]
        worst = self.shock[0] if self.shock else 0.5 + EVEN_WITHIN
        if seat.points == LOSS and seat.expected > worst:
            self.shock = contest
        if outcome != self._streak[0]:
            self._streak = outcome, Streak(self.now)
        streak = self._streak[1]
        streak.length += 1
        if streak.length > self.longest.setdefault(outcome, streak).length:
            self.longest[outcome] = streak
        if seat.after >= summit.rating:
            self._summit = self.now
        elif summit.rating - seat.after > self.slump[0].rating - self.slump[1].rating:
            self.slump = summit, self.now

    def _move(self, time: float, rating: float, games: int = 0) -> None:
        now = self.now = RatingPoint(time, rating, self.now.games + games)
        self.peak = now if rating > self.peak.rating else self.peak
        if rating >= self.highs[-1].rating + 1:
            self.highs.append(now)
        if rating <= self.lows[-1].rating - 1:
            self.lows.append(now)
        if (level := self.scale.level(rating)) != self._level:
            self.counts["promotion" if level > self._level else "demotion"] += 1
            if level not in self._levels:
                self.new_grades.append((now, level > self._level))
            self._level = level
            self._levels.add(level)
        self._moves += 1
        if self._moves >= self._next_in_climb:
            self._climb.append(rating)
            self._next_in_climb = CLIMB_GROWTH * self._moves
        if self._moves % self._stride == 0:
            self._curve.append((time, rating))
        if len(self._curve) > CURVE_POINTS:
            self._curve, self._stride = self._curve[::2], 2 * self._stride
