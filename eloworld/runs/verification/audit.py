"""Checking a log against the rules, from the log alone: no random number is drawn."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf, isclose
from typing import Any

import sqlalchemy as sa

from eloworld.engine.clock import ticks
from eloworld.engine.records import ITEM_COLUMNS
from eloworld.history.log_reader import Entry, read_agents, read_entries, read_numbered, read_rows
from eloworld.model.dice import forfeit, judge, make_dice
from eloworld.model.movement import distance
from eloworld.model.rating_book import RatingBook, Standing
from eloworld.model.registry import STRATEGIES
from eloworld.model.resources import Levels, Resources
from eloworld.runs.verification.finding import Finding, about
from eloworld.store.runs.catalog import Run

Values = dict[str, Any]
SEATS = ("challenger", "opponent")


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

    row: Values
    standing: Standing
    levels: Levels
    # Its last two cells, each with when it came there: a tick's moves are taken before its events.
    here: tuple[int, int, float]
    before: tuple[int, int, float]
    free_from: float = 0.0
    points: list[int] = field(default_factory=lambda: [0, 0, 0])  # losses, draws, wins


def audit(connection: sa.Connection, run: Run, on_time: Callable[[float], None]) -> None:
    """Raise the first `Finding`, if there is one."""
    auditor = Auditor(connection, run)
    moves, numbered = read_entries(connection, run.id, "moves"), read_numbered(connection, run.id)
    for count, entry in enumerate(heapq.merge(moves, numbered, key=lambda entry: entry.time)):
        try:
            auditor.check(entry)
        except BrokenRuleError as error:
            raise about(entry, str(error)) from None
        if not count % 5_000:
            on_time(entry.time)
    auditor.finish()


class Auditor:
    def __init__(self, connection: sa.Connection, run: Run) -> None:
        self._run, self._scenario = run, run.settings
        self._book, self._dice = RatingBook(run.settings), make_dice(run.settings)
        self._resources = Resources(run.settings)
        self._items = {row[0]: row for row in read_rows(connection, run.id, "items", ITEM_COLUMNS)}
        self._item_returns: dict[int, float] = {}
        self._newcomers = read_agents(connection, run.id)
        self._next_in = next(self._newcomers, None)
        self._present: dict[int, Fold] = {}
        self._departures: list[tuple[float, int]] = []
        self._barred: dict[frozenset[int], int] = {}  # the tick from which two may meet again
        self._barred_limit = 0
        self._seq, self._time = 0, 0.0

    def check(self, entry: Entry) -> None:
        values, time = entry.values(), entry.time
        if entry.table != "moves":
            self._seq += 1
            require(values["seq"] == self._seq, f"event {self._seq} should come here")
        require(self._time <= time < self._run.time, "it is out of the order of time")
        self._time = time
        self._update_presence(time)
        getattr(self, f"_check_{entry.table}")(values, time)

    def finish(self) -> None:
        run = self._run
        if self._seq != run.totals.events:
            problem = f"the run counts {run.totals.events} events, and the log {self._seq}"
            raise Finding(run.time, f"event {min(self._seq, run.totals.events) + 1}", problem)
        self._update_presence(inf)
        for agent in self._present.values():
            self._check_last_state(agent)

    def _update_presence(self, time: float) -> None:
        while (row := self._next_in) and row["joined_at"] <= time:
            standing = Standing(row["initial_rating"], row["initial_games"])
            self._book.enrol(standing)
            start = row["initial_x"], row["initial_y"], -inf
            self._present[row["id"]] = Fold(row, standing, self._resources.start, start, start)
            if row["left_at"] is not None:
                heapq.heappush(self._departures, (row["left_at"], row["id"]))
            self._next_in = next(self._newcomers, None)
        while self._departures and self._departures[0][0] < time:
            self._check_last_state(self._present.pop(heapq.heappop(self._departures)[1]))

    def _agent(self, agent_id: int) -> Fold:
        require(agent_id in self._present, f"agent {agent_id} is not in the world")
        return self._present[agent_id]

    def _stood(self, agent_id: int, values: Values, start: float, end: float) -> Fold:
        """The agent, which must have been free at the start, and on the event's cell throughout."""
        agent = self._agent(agent_id)
        require(agent.free_from <= start, f"agent {agent_id} was in another game")
        cells = (agent.here, agent.before) if agent.here[2] == end else (agent.here,)
        was_there = any((x, y) == (values["x"], values["y"]) and t <= start for x, y, t in cells)
        require(was_there or not self._scenario.record.moves, f"agent {agent_id} was elsewhere")
        return agent

    def _check_moves(self, move: Values, time: float) -> None:
        agent, world, timing = (
            self._agent(move["agent_id"]),
            self._scenario.world,
            self._scenario.timing,
        )
        x, y, since = agent.here
        require(
            0 <= move["x"] < world.width and 0 <= move["y"] < world.height, "it leaves the world"
        )
        require(distance(x, y, move["x"], move["y"]) == 1, f"it is not one step from ({x}, {y})")
        is_rested = since == -inf or ticks(time) - ticks(since) >= ticks(timing.step.low)
        require(is_rested, f"it comes less than a step after the move at {since}")
        agent.before, agent.here = agent.here, (move["x"], move["y"], time)

    def _check_game_log(self, game: Values, time: float) -> None:
        start, timing = game["started_at"], self._scenario.timing.game
        length = ticks(time) - ticks(start)
        require(ticks(timing.low) <= length <= ticks(timing.high), "no game is that long or short")
        first, second = (self._stood(game[f"{seat}_id"], game, start, time) for seat in SEATS)
        self._check_pairing(frozenset((first.row["id"], second.row["id"])), start, time)
        self._check_answer(first, second, game["accept_reason"] or "differential", accepted=True)
        self._check_result(game, first, second)
        for seat, agent in zip(SEATS, (first, second), strict=True):
            self._check_rating(f"{seat}_before", game, agent)
        settled = self._book.settle(first.standing, second.standing, game["result"])
        for column, due in zip(("expected", "challenger_k", "opponent_k"), settled, strict=True):
            require_equal(column, game[column], due)
        for seat, agent in zip(SEATS, (first, second), strict=True):
            require_equal(f"{seat}_after", game[f"{seat}_after"], agent.standing.rating)
            require_equal(f"{seat}_game", game[f"{seat}_game"], agent.standing.games)
            self._book.set_rating(agent.standing, game[f"{seat}_after"])
            agent.free_from, agent.levels = time, self._resources.worn(agent.levels)
        first.points[round(2 * game["result"])] += 1
        second.points[round(2 - 2 * game["result"])] += 1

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
        if target.row["strategy"] in STRATEGIES.built_in and reason in ("differential", "whim"):
            gap = abs(challenger.standing.rating - target.standing.rating)
            is_within = gap < target.standing.differential
            require(
                is_within == (accepted and reason == "differential"),
                f"a gap of {gap:.1f} does not go with the reason '{reason}'",
            )

    def _check_result(self, game: Values, first: Fold, second: Fold) -> None:
        skill, other = (
            self._skill(game, *each) for each in zip(SEATS, (first, second), strict=True)
        )
        throws = [game["thrown_by"] in (seat, "both") for seat in SEATS]
        for seat, threw, skills in zip(
            SEATS, throws, ((skill, other), (other, skill)), strict=True
        ):
            low, high = (0, 0) if threw else self._dice.score_range(*skills)
            is_possible = low - 1e-9 <= game[f"{seat}_score"] <= high + 1e-9
            require(is_possible, f"{seat}_score cannot be rolled with that skill")
        scores = game["challenger_score"], game["opponent_score"]
        due = forfeit(*throws) if any(throws) else judge(*scores, self._dice.margin(skill, other))
        require_equal("result", game["result"], due)

    def _skill(self, game: Values, seat: str, agent: Fold) -> float:
        """The stored skill, checked as far as the log can: practice lies between two known ends."""
        stored, row = game[f"{seat}_skill"], agent.row
        skill: float = row["initial_skill"] if stored is None else stored
        least, most = (
            self._resources.effective_skill(row[end], agent.levels)
            for end in ("initial_skill", "skill")
        )
        require_equal(f"{seat}_skill", skill, min(max(skill, least), most))
        return skill

    def _check_rating(self, column: str, values: Values, agent: Fold) -> None:
        require_equal(column, values[column], agent.standing.rating)
        floor = self._book.floor
        require(floor is None or values[column] >= floor, f"{column} is under the floor")

    def _check_rejections(self, rejection: Values, time: float) -> None:
        roles = ("challenger", "target")
        challenger, target = (
            self._stood(rejection[f"{r}_id"], rejection, time, time) for r in roles
        )
        self._check_rating("challenger_rating", rejection, challenger)
        self._check_rating("target_rating", rejection, target)
        self._check_answer(challenger, target, rejection["reason"], accepted=False)

    def _check_adjustments(self, change: Values, time: float) -> None:
        standing = self._agent(change["agent_id"]).standing
        require_equal("rating_before", change["rating_before"], standing.rating)
        require(self._book.lift(standing), "the rating was not under a floor")
        require_equal("rating_after", change["rating_after"], standing.rating)

    def _check_pickups(self, pickup: Values, time: float) -> None:
        agent, item_id = self._stood(pickup["agent_id"], pickup, time, time), pickup["item_id"]
        place = item_id, pickup["item"], pickup["x"], pickup["y"]
        require(self._items.get(item_id, ())[:4] == place, "no such item lies there")
        require(self._item_returns.get(item_id, 0) <= time, "the item had not come back yet")
        kind = next(kind for kind in self._resources.kinds if kind.name == pickup["item"])
        require_equal("returns_at", ticks(pickup["returns_at"]), ticks(time) + ticks(kind.respawn))
        require_equal("spite_value", pickup["spite_value"], kind.spite_value)
        share = agent.row["spite"] / pickup["opponents"] if pickup["opponents"] else 0
        require_equal("spite_gain", pickup["spite_gain"], share * kind.spite_value)
        policy = self._scenario.cohorts[agent.row["cohort"]].pickup
        worth = pickup["own_gain"] + pickup["spite_gain"] - pickup["time_cost"]
        require(policy == "all" or (policy == "worth" and worth > 0), "it was not worth taking")
        is_spiteful = policy == "worth" and pickup["own_gain"] <= pickup["time_cost"]
        require_equal("spiteful", pickup["spiteful"], is_spiteful)
        self._check_rating("rating", pickup, agent)
        self._item_returns[item_id] = pickup["returns_at"]
        agent.levels = self._resources.raised(agent.levels, kind.resource, kind.amount)

    def _check_last_state(self, agent: Fold) -> None:
        row, standing = agent.row, agent.standing
        due = {"rating": standing.rating, "games": standing.games}
        due.update(zip(("losses", "draws", "wins"), agent.points, strict=True))
        if self._scenario.record.moves:
            due.update(x=agent.here[0], y=agent.here[1])
        try:
            for column, value in due.items():
                require_equal(column, row[column], value)
        except BrokenRuleError as error:
            time = self._run.time if row["left_at"] is None else row["left_at"]
            raise Finding(time, f"agent {row['id']}", str(error)) from None
