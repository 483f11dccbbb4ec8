"""The few events that sum up a career, however long it is. One pass, in memory for its rivals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, NamedTuple

from eloworld.events import Adjustment, Game, Numbered, Pickup, Rejection, Seat, Wait
from eloworld.history.career import agent_names, career_events
from eloworld.model.grades import GradeScale
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

UPSETS, NEW_GRADES, RESETS = 3, 4, 2
SHORTEST_STREAK = 3
LEAST_SWING = 0.05  # of rating.scale; a smaller climb or slump is not worth telling
MOST_OF_A_CLIMB = 0.9


class Milestone(NamedTuple):
    time: float
    kind: str
    rating: float  # just after
    text: str


class _Point(NamedTuple):
    time: float
    rating: float
    games: int


@dataclass
class _Streak:
    start: _Point
    length: int = 0


def find_milestones(
    database: Database,
    run: Run,
    agent: dict[str, Any],
    start: float | None = None,
    end: float | None = None,
) -> list[Milestone]:
    """Those with start <= time < end, in order."""
    last = run.time if end is None else min(end, run.time)
    teller = _Teller(run, agent)
    with closing(career_events(database, run, agent["id"], None, end)) as events:
        for event, _ in events:
            teller.follow(event, is_told=event.time >= (start or 0))
    found = [*teller.milestones(lambda other: agent_names(database, run, [other])[other])]
    if (start or 0) <= agent["joined_at"] < last:
        text = f"joined, rated {teller.graded(agent['initial_rating'])}"
        found.insert(0, Milestone(agent["joined_at"], "arrival", agent["initial_rating"], text))
    rating, left_at = teller.now.rating, agent["left_at"]
    if left_at is not None and (start or 0) <= left_at < last:
        verb = "quit" if agent["left_reason"] == "quit" else "retired"
        found.append(Milestone(left_at, "end", rating, f"{verb}, rated {teller.graded(rating)}"))
    elif left_at is None or left_at >= last > agent["joined_at"]:
        found.append(Milestone(last, "end", rating, f"is rated {teller.graded(rating)} at the end"))
    return sorted(found, key=lambda milestone: milestone.time)


class _Teller:
    def __init__(self, run: Run, agent: dict[str, Any]) -> None:
        self._id, self._scale = agent["id"], GradeScale(run.settings.grades)
        self._least_swing = LEAST_SWING * run.settings.rating.scale
        self._summit: _Point | None = None
        self._begin(_Point(agent["joined_at"], agent["initial_rating"], 0))
        self._grades: list[Milestone] = []
        self._upsets: list[tuple[float, _Point, int]] = []  # expected points, when, and whom
        self._shock: tuple[float, _Point, int] | None = None
        self._streak: tuple[float, _Streak] = 0.5, _Streak(self.now)
        self._longest: dict[float, _Streak] = {}
        self._results: defaultdict[int, Counter[float]] = defaultdict(Counter)
        self._snubs, self._counts = Counter[int](), Counter[str]()
        self._firsts: dict[object, _Point] = {}
        self._resets: list[Adjustment] = []
        self._longest_wait: Wait | None = None

    def graded(self, rating: float) -> str:
        return f"{rating:.0f} ({self._scale.band(rating).name})"

    def follow(self, event: Numbered | Wait, is_told: bool) -> None:
        match event:
            case Game() if is_told:
                self._play(event.seats(self._id)[0], event.time)
            case Game():
                self._begin(_Point(event.time, event.seats(self._id)[0].after, 0))
            case Adjustment() if is_told:
                self._summit = None  # a slump is made of games
                self._move(event.time, event.rating_after)
                if event.reason == "reset":
                    self._counts["reset"] += 1
                    self._resets[RESETS - 1 :] = [event]
            case Adjustment():
                self._begin(_Point(event.time, event.rating_after, 0))
            case Rejection() if is_told and event.challenger_id == self._id:
                self._snubs[event.target_id] += 1
                self._note_first(("snub", event.target_id), event.time)
            case Pickup() if is_told and event.spiteful:
                self._counts["spite"] += 1
                self._note_first("spite", event.time)
            case Wait() if is_told:
                waits = [event, self._longest_wait or event]
                self._longest_wait = max(waits, key=lambda each: each.left_at - each.entered_at)

    def milestones(self, name_of: Callable[[int], str]) -> Iterator[Milestone]:
        def told(point: _Point, kind: str, text: str) -> Milestone:
            return Milestone(point.time, kind, point.rating, text)

        yield from self._grades[-NEW_GRADES:]
        for point, kind, text in (*self._swings(), *self._contests(name_of)):
            yield told(point, kind, text)
        for number, reset in zip((1, self._counts["reset"]), self._resets, strict=False):
            text = f"was reset from {reset.rating_before:.0f} to {reset.rating_after:.0f}"
            which = f" (reset {number:,} of {self._counts['reset']:,})"
            yield Milestone(reset.time, "reset", reset.rating_after, text + which)
        if spiteful := self._counts["spite"]:
            text = f"first took an item only to deny it to others; {spiteful:,} in all"
            yield told(self._firsts["spite"], "spite", text)
        if (wait := self._longest_wait) and wait.left_at > wait.entered_at:
            text = (
                f"began its longest wait, of {wait.left_at - wait.entered_at:.3g} ({wait.outcome})"
            )
            yield Milestone(wait.entered_at, "wait", wait.rating, text)

    def _begin(self, point: _Point) -> None:
        self.now = self._peak = point
        self._highs, self._lows = [point], [point]  # each a point beyond the one before
        self._levels = {self._scale.level(point.rating)}
        self._slump = point, point

    def _note_first(self, what: object, time: float) -> None:
        self._firsts.setdefault(what, self.now._replace(time=time))

    def _play(self, seat: Seat, time: float) -> None:
        self._summit = self._summit or self.now
        self._move(time, seat.after, games=1)
        self._results[seat.other_id][seat.points] += 1
        self._note_first((seat.points, seat.other_id), time)
        if seat.points == 1 and seat.expected < 0.5:
            self._upsets = nsmallest(
                UPSETS, [*self._upsets, (seat.expected, self.now, seat.other_id)]
            )
        if seat.points == 0 and seat.expected > (self._shock[0] if self._shock else 0.5):
            self._shock = seat.expected, self.now, seat.other_id
        if seat.points != self._streak[0]:
            self._streak = seat.points, _Streak(self.now)
        streak = self._streak[1]
        streak.length += 1
        if streak.length > self._longest.setdefault(seat.points, streak).length:
            self._longest[seat.points] = streak
        if seat.after >= self._summit.rating:
            self._summit = self.now
        elif self._summit.rating - seat.after > self._slump[0].rating - self._slump[1].rating:
            self._slump = self._summit, self.now

    def _move(self, time: float, rating: float, games: int = 0) -> None:
        before, self.now = self.now, _Point(time, rating, self.now.games + games)
        self._peak = self.now if rating > self._peak.rating else self._peak
        if rating >= self._highs[-1].rating + 1:
            self._highs.append(self.now)
        if rating <= self._lows[-1].rating - 1:
            self._lows.append(self.now)
        if (level := self._scale.level(rating)) not in self._levels:
            self._levels.add(level)
            kind, verb = ("promotion", "rose") if rating > before.rating else ("demotion", "fell")
            text = f"first {verb} to grade {self._scale.names[level]}"
            self._grades.append(Milestone(time, kind, rating, text))

    def _swings(self) -> Iterator[tuple[_Point, str, str]]:
        first = self._highs[0]
        swing = self.now.rating - first.rating
        if abs(swing) >= self._least_swing:
            records = [*(self._highs if swing > 0 else self._lows), self.now]
            point = next(p for p in records if (p.rating - first.rating) / swing >= MOST_OF_A_CLIMB)
            kind, verb = ("climb", "climbed") if swing > 0 else ("fall", "fallen")
            change = f"{abs(point.rating - first.rating):.0f} points"
            yield point, kind, f"had {verb} {change} after {_games(point.games)}"
        if self._peak is not first:
            yield self._peak, "peak", f"peaked at {self.graded(self._peak.rating)}"
        top, bottom = self._slump
        if top.rating - bottom.rating >= self._least_swing:
            depth = f"{top.rating - bottom.rating:.0f} points in {_games(bottom.games - top.games)}"
            yield top, "slump", f"began its deepest slump: {depth}"
        for points, what in ((1.0, "wins"), (0.0, "losses")):
            if (streak := self._longest.get(points)) and streak.length >= SHORTEST_STREAK:
                yield streak.start, "streak", f"began its longest run of {what}: {streak.length:,}"

    def _contests(self, name_of: Callable[[int], str]) -> Iterator[tuple[_Point, str, str]]:
        for expected, point, other in self._upsets:
            yield point, "upset", f"upset {name_of(other)}, with {_odds(expected)}"
        if self._shock:
            expected, point, other = self._shock
            yield point, "shock", f"lost to {name_of(other)}, with {_odds(expected)}"
        for points, kind, verb in (
            (0.0, "nemesis", "first lost to its"),
            (1.0, "victim", "first beat its favourite"),
        ):
            leads = {
                other: each[points] - each[1 - points] for other, each in self._results.items()
            }
            if leads and leads[other := max(leads, key=leads.__getitem__)] > 1:
                record = "{:,} won, {:,} drawn, {:,} lost".format(
                    *(self._results[other][each] for each in (1.0, 0.5, 0.0))
                )
                yield (
                    self._firsts[points, other],
                    kind,
                    f"{verb} {kind}, {name_of(other)}: {record}",
                )
        for other, snubs in self._snubs.most_common(1):
            times = "once" if snubs == 1 else f"{snubs:,} times"
            text = f"was first snubbed by {name_of(other)}, who refused it most: {times}"
            yield self._firsts["snub", other], "snub", text


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count:,} games"


def _odds(expected: float) -> str:
    percent = (
        "under 1%" if expected < 0.01 else "over 99%" if expected > 0.99 else f"{expected:.0%}"
    )
    return f"{percent} of the point expected"
