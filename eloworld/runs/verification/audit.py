"""Checking a log against the rules, from the log alone: no random number is drawn."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf, isclose
from typing import Any

import sqlalchemy as sa

from eloworld.engine.clock import ticks
from eloworld.engine.records import AgentRow, ItemRow
from eloworld.events import Adjustment, Game, Move, Numbered, Pickup, Rejection, Seat
from eloworld.history.log import LogReader
from eloworld.model.dice import forfeit, judge, make_dice
from eloworld.model.movement import distance
from eloworld.model.rating_book import RatingBook, Scorecard
from eloworld.model.registry import STRATEGIES
from eloworld.model.resources import Levels, Resources
from eloworld.runs.verification.discrepancy import Discrepancy, about
from eloworld.store.runs.catalog import Run


class BrokenRuleError(Exception):
    pass


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise BrokenRuleError(problem)


def require_equal(name: str, stored: Any, due: Any) -> None:
    if stored != due and (
        None in (stored, due) or not isclose(stored, due, abs_tol=1e-9, rel_tol=0)
    ):
        raise BrokenRuleError(f"{name} is {stored!r}, but the rules give {due!r}")


@dataclass(slots=True)
class Fold:
    """What the log so far says of one agent."""

    row: AgentRow
    card: Scorecard
    levels: Levels
    # Its last two cells, each with when it came there: a tick's moves are taken before its events.
    here: tuple[int, int, float]
    before: tuple[int, int, float]
    free_from: float = 0.0


def audit(connection: sa.Connection, run: Run, on_time: Callable[[float], None]) -> None:
    """Raise the first `Discrepancy`, if there is one."""
    log = LogReader(connection, run)
    auditor = Auditor(log)
    streams: list[Iterator[Numbered | Move]] = [log.read(Move), log.numbered()]
    for count, event in enumerate(heapq.merge(*streams, key=lambda event: event.time)):
        try:
            auditor.check(event)
        except BrokenRuleError as error:
            raise about(event, str(error)) from None
        if not count % 5_000:
            on_time(event.time)
    auditor.finish()


class Auditor:
    """An event's own rules are in the method named after it, such as `_check_game`."""

    def __init__(self, log: LogReader) -> None:
        self._run, self._scenario = log.run, log.run.settings
        self._book, self._dice = RatingBook(self._scenario), make_dice(self._scenario)
        self._resources = Resources(self._scenario)
        self._items = {item.id: item for item in log.read(ItemRow)}
        self._item_returns: dict[int, float] = {}
        self._newcomers = log.read(AgentRow)
        self._next_in = next(self._newcomers, None)
        self._present: dict[int, Fold] = {}
        self._departures: list[tuple[float, int]] = []
        self._barred: dict[frozenset[int], int] = {}  # the tick from which two may meet again
        self._barred_limit = 0
        self._seq, self._time = 0, 0.0

    def check(self, event: Numbered | Move) -> None:
        if not isinstance(event, Move):
            self._seq += 1
            require(event.seq == self._seq, f"event {self._seq} should come here")
        require(self._time <= event.time < self._run.time, "its time is out of order")
        self._time = event.time
        self._update_presence(event.time)
        getattr(self, f"_check_{type(event).__name__.lower()}")(event)

    def finish(self) -> None:
        run = self._run
        if self._seq != run.totals.events:
            problem = f"the run counts {run.totals.events} events, and the log {self._seq}"
            raise Discrepancy(run.time, f"event {min(self._seq, run.totals.events) + 1}", problem)
        self._update_presence(inf)
        for agent in self._present.values():
            self._check_last_state(agent)

    def _update_presence(self, time: float) -> None:
        while (row := self._next_in) and row.joined_at <= time:
            card = row.scorecard()
            self._book.enrol(card)
            start = row.initial_x, row.initial_y, -inf
            self._present[row.id] = Fold(row, card, self._resources.start, start, start)
            if row.left_at is not None:
                heapq.heappush(self._departures, (row.left_at, row.id))
            self._next_in = next(self._newcomers, None)
        while self._departures and self._departures[0][0] < time:
            self._check_last_state(self._present.pop(heapq.heappop(self._departures)[1]))

    def _agent(self, agent_id: int) -> Fold:
        require(agent_id in self._present, f"agent {agent_id} is not in the world")
        return self._present[agent_id]

    def _stood(self, agent_id: int, event: Game | Rejection | Pickup, start: float) -> Fold:
        """The agent, which must have been free at the start, and on the event's cell throughout."""
        agent = self._agent(agent_id)
        require(agent.free_from <= start, f"agent {agent_id} was in another game")
        cells = (agent.here, agent.before) if agent.here[2] == event.time else (agent.here,)
        was_there = any((x, y) == (event.x, event.y) and t <= start for x, y, t in cells)
        require(was_there or not self._scenario.record.moves, f"agent {agent_id} was elsewhere")
        return agent

    def _check_move(self, move: Move) -> None:
        agent, world, step = (
            self._agent(move.agent_id),
            self._scenario.world,
            self._scenario.timing.step,
        )
        x, y, since = agent.here
        require(0 <= move.x < world.width and 0 <= move.y < world.height, "it leaves the world")
        require(distance(x, y, move.x, move.y) == 1, f"it is not one step from ({x}, {y})")
        is_rested = since == -inf or ticks(move.time) - ticks(since) >= ticks(step.low)
        require(is_rested, f"it comes less than a step after the move at {since}")
        agent.before, agent.here = agent.here, (move.x, move.y, move.time)

    def _check_game(self, game: Game) -> None:
        timing, length = self._scenario.timing.game, ticks(game.time) - ticks(game.started_at)
        require(ticks(timing.low) <= length <= ticks(timing.high), "its duration is out of range")
        seats = game.seats()
        first, second = agents = [self._stood(s.agent_id, game, game.started_at) for s in seats]
        self._check_pairing(frozenset((first.row.id, second.row.id)), game.started_at, game.time)
        self._check_answer(first, second, game.accept_reason or "differential", accepted=True)
        self._check_result(*seats, self._skill(seats[0], first), self._skill(seats[1], second))
        for seat, agent in zip(seats, agents, strict=True):
            self._check_rating(f"{seat.name}_before", seat.before, agent)
        expected, *ks = self._book.settle(first.card, second.card, game.result)
        require_equal("expected", game.expected, expected)
        for seat, agent, k in zip(seats, agents, ks, strict=True):
            require_equal(f"{seat.name}_k", seat.k, k)
            require_equal(f"{seat.name}_after", seat.after, agent.card.rating)
            require_equal(f"{seat.name}_game", seat.game, agent.card.games)
            self._book.set_rating(agent.card, seat.after)
            agent.free_from, agent.levels = game.time, self._resources.worn(agent.levels)

    def _check_pairing(self, pair: frozenset[int], start: float, end: float) -> None:
        require(len(pair) == 2, "an agent cannot play itself")
        memory = ticks(self._scenario.memory.opponent_time)
        free_from = self._barred.get(pair, 0)
        require(ticks(start) >= free_from, "the two had played too recently")
        self._barred[pair] = ticks(end) + memory
        if len(self._barred) > self._barred_limit:
            # No game still to be logged began before this.
            earliest = ticks(end) - ticks(self._scenario.timing.game.high)
            self._barred = {two: free for two, free in self._barred.items() if free > earliest}
            self._barred_limit = 2 * len(self._barred) + 1000

    def _check_answer(self, challenger: Fold, target: Fold, reason: str, accepted: bool) -> None:
        if target.row.strategy in STRATEGIES.built_in and reason in ("differential", "whim"):
            gap = abs(challenger.card.rating - target.card.rating)
            require(
                (gap < target.card.differential) == (accepted and reason == "differential"),
                f"a gap of {gap:.1f} does not match the reason '{reason}'",
            )

    def _check_result(self, first: Seat, second: Seat, skill: float, other: float) -> None:
        for seat, skills in ((first, (skill, other)), (second, (other, skill))):
            low, high = (0, 0) if seat.threw else self._dice.score_range(*skills)
            is_possible = low - 1e-9 <= seat.score <= high + 1e-9
            require(is_possible, f"{seat.name}_score cannot be rolled with that skill")
        due = judge(first.score, second.score, self._dice.margin(skill, other))
        is_thrown = first.threw or second.threw
        require_equal(
            "result", first.points, forfeit(first.threw, second.threw) if is_thrown else due
        )

    def _skill(self, seat: Seat, agent: Fold) -> float:
        """The stored skill, checked as far as the log can: practice lies between two known ends."""
        ends = agent.row.initial_skill, agent.row.skill
        least, most = (self._resources.effective_skill(end, agent.levels) for end in ends)
        skill = agent.row.initial_skill if seat.skill is None else seat.skill
        require_equal(f"{seat.name}_skill", skill, min(max(skill, least), most))
        return skill

    def _check_rating(self, column: str, stored: float, agent: Fold) -> None:
        require_equal(column, stored, agent.card.rating)
        floor = self._book.floor
        require(floor is None or stored >= floor, f"{column} is under the floor")

    def _check_rejection(self, rejection: Rejection) -> None:
        challenger = self._stood(rejection.challenger_id, rejection, rejection.time)
        target = self._stood(rejection.target_id, rejection, rejection.time)
        self._check_rating("challenger_rating", rejection.challenger_rating, challenger)
        self._check_rating("target_rating", rejection.target_rating, target)
        self._check_answer(challenger, target, rejection.reason, accepted=False)

    def _check_adjustment(self, change: Adjustment) -> None:
        card = self._agent(change.agent_id).card
        require_equal("rating_before", change.rating_before, card.rating)
        require(self._book.lift(card), "the rating was not under a floor")
        require_equal("rating_after", change.rating_after, card.rating)

    def _check_pickup(self, pickup: Pickup) -> None:
        agent, item_id = self._stood(pickup.agent_id, pickup, pickup.time), pickup.item_id
        place = item_id, pickup.item, pickup.x, pickup.y
        require(self._items.get(item_id, ())[:4] == place, "there is no such item there")
        require(self._item_returns.get(item_id, 0) <= pickup.time, "the item had not respawned yet")
        kind = next(kind for kind in self._resources.kinds if kind.name == pickup.item)
        returns_at = ticks(pickup.time) + ticks(kind.respawn)
        require_equal("returns_at", ticks(pickup.returns_at), returns_at)
        require_equal("spite_value", pickup.spite_value, kind.spite_value)
        share = agent.row.spite / pickup.opponents if pickup.opponents else 0
        require_equal("spite_gain", pickup.spite_gain, share * kind.spite_value)
        policy = self._scenario.cohorts[agent.row.cohort].pickup
        worth = pickup.own_gain + pickup.spite_gain - pickup.time_cost
        require(policy == "all" or (policy == "worth" and worth > 0), "it was not worth taking")
        is_spiteful = policy == "worth" and pickup.own_gain <= pickup.time_cost
        require_equal("spiteful", pickup.spiteful, is_spiteful)
        self._check_rating("rating", pickup.rating, agent)
        self._item_returns[item_id] = pickup.returns_at
        agent.levels = self._resources.raised(agent.levels, kind.resource, kind.amount)

    def _check_last_state(self, agent: Fold) -> None:
        row = agent.row
        due = {n: getattr(agent.card, n) for n in ("rating", "games", "losses", "draws", "wins")}
        if self._scenario.record.moves:
            due.update(x=agent.here[0], y=agent.here[1])
        try:
            for column, value in due.items():
                require_equal(column, getattr(row, column), value)
        except BrokenRuleError as error:
            time = self._run.time if row.left_at is None else row.left_at
            raise Discrepancy(time, f"agent {row.id}", str(error)) from None
