"""Following a log event by event: its order, who is present, and every rating."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator
from math import inf
from typing import Protocol

from eloworld import progress
from eloworld.engine.audits.state import (
    AuditedAgent,
    AuditState,
    BrokenRuleError,
    EarlierChoices,
    column_of,
    require,
    require_equal,
)
from eloworld.engine.matchmakers.kinds import kind_of
from eloworld.engine.records import AgentRow, ItemRow, Log
from eloworld.engine.scorekeeper import Scorekeeper, forecast_errors
from eloworld.events import (
    KINDS,
    RETIRED,
    UNNUMBERED,
    Adjustment,
    AnyGame,
    Game,
    Logged,
    Numbered,
    SettingChange,
    TeamGame,
    TeamSeat,
    seats_by_side,
)
from eloworld.history.log import LogReader
from eloworld.model.rating_book import Scorecard, Scores
from eloworld.runs.verification.discrepancy import Discrepancy, about, blaming
from eloworld.scenario.timeline import Era
from eloworld.store.runs.catalog import has_map, is_import


class WayOfMeeting(Protocol):
    def check_match(self, game: AnyGame, agents: list[AuditedAgent]) -> None: ...


class Auditor:
    """An event's rules are in the method named after it, here or in its way of meeting."""

    def __init__(self, log: LogReader) -> None:
        scenario = log.run.settings
        self._run, self._state = log.run, AuditState(scenario, log.read(ItemRow))
        self._log, self._meetings = log, self._way_of_meeting()
        self._expected = Log()
        self._keeper = Scorekeeper(scenario, self._expected)
        self._changes = deque(scenario.timeline.changes(end=log.run.time))
        # The rows that the changes so far must have left, and that have not been met yet.
        self._due: dict[type, deque[Logged]] = {Adjustment: deque(), SettingChange: deque()}
        self._longest_game = max(each.timing.game.high for each in scenario.timeline.rules)
        self._newcomers = self._in_order_of_joining()
        self._next_in = next(self._newcomers, None)
        # A plugin's acts are read ahead, and taken as given: only simulating again can judge them.
        may_act = any(change.call for change in scenario.changes.values())
        self._acts = (
            (each for each in log.read(Adjustment) if each.is_by_plugin) if may_act else iter(())
        )
        self._next_act = next(self._acts, None)
        self._departures: list[tuple[float, int]] = []
        self._seq, self._time = 0, 0.0

    def _way_of_meeting(self) -> WayOfMeeting:
        return kind_of(self._state.rules).audit(self._state)

    def _in_order_of_joining(self) -> Iterator[AgentRow]:
        return self._log.read(AgentRow)

    def audit(self) -> None:
        """Raise the first `Discrepancy`, if there is one."""
        streams: list[Iterator[Logged]] = [*map(self._log.read, UNNUMBERED), self._log.numbered()]
        for count, event in enumerate(heapq.merge(*streams, key=lambda event: event.time)):
            try:
                self.check(event)
            except BrokenRuleError as error:
                raise about(event, str(error)) from None
            if not count % 5_000:
                progress.show_time(event.time, self._run.time)
        self.finish()

    def check(self, event: Logged) -> None:
        if isinstance(event, Numbered):
            self._seq += 1
            require(event.seq == self._seq, f"event {self._seq} should come here")
        require(self._time <= event.time < self._run.time, "its time is out of order")
        self._reach(event.time)
        name = f"check_{'game' if isinstance(event, AnyGame) else type(event).__name__.lower()}"
        check = getattr(self, name, None) or getattr(self._meetings, name, None)
        require(check is not None, "no such thing happens in this kind of run")
        check(event)  # type: ignore[misc]

    def finish(self) -> None:
        run = self._run
        if self._seq != run.totals.events:
            problem = f"the run counts {run.totals.events} events, and the log {self._seq}"
            raise Discrepancy(run.time, f"event {min(self._seq, run.totals.events) + 1}", problem)
        self._reach(inf)
        for agent in self._state.present.values():
            self._check_last_state(agent)

    def check_game(self, game: AnyGame) -> None:
        state, seats = self._state, game.seats()
        require(len({seat.agent_id for seat in seats}) == len(seats), "an agent cannot play itself")
        if isinstance(game, Game):
            require(game.result in (0, 0.5, 1), f"result is {game.result!r}, not 0, 0.5 or 1")
        agents = [state.agent(seat.agent_id) for seat in seats]
        self._meetings.check_match(game, agents)
        for seat, agent in zip(seats, agents, strict=True):
            state.check_rating(column_of(seat, "before"), seat.before, agent)
        if isinstance(game, Game):
            self._rate_duel(game, *(agent.card for agent in agents))
        else:
            self._rate_team_game(game)
        for seat, agent in zip(seats, agents, strict=True):
            require_equal(column_of(seat, "after"), seat.after, agent.card.rating)
            require_equal(column_of(seat, "game"), seat.game, agent.card.games)
            self._keeper.book.set_rating(agent.card, seat.after)

    def _weight_of(self, scores: Scores) -> float:
        return self._keeper.book.weight_of(scores) if is_import(self._run) else 1.0

    def _rate_duel(self, game: Game, first: Scorecard, second: Scorecard) -> None:
        weight = self._weight_of([game.challenger_score, game.opponent_score])
        due = self._keeper.book.settle(first, second, game.result, game.time, game.neutral, weight)
        for name, value in zip(("expected", "challenger_k", "opponent_k"), due, strict=True):
            require_equal(name, getattr(game, name), value)

    def _rate_team_game(self, game: TeamGame) -> None:
        sides = seats_by_side(game)
        teams = [[self._state.agent(seat.agent_id).card for seat in side] for side in sides]
        ranks = [1 + sum(other[0].rank < side[0].rank for other in sides) for side in sides]
        weight = self._weight_of([side[0].score for side in sides])
        settled = self._keeper.book.settle_sides(teams, ranks, game.time, game.neutral, weight)
        seats = (
            (number, *side[1:], *forecast_errors(forecasts), k)
            for number, (side, forecasts, ks) in enumerate(settled, 1)
            for k in ks
        )
        for number, (row, (*rated, k)) in enumerate(zip(game.rows, seats, strict=True), 1):
            due = (*game[:5], len(sides), len(game.rows), number, *rated)
            for name, value in (*zip(TeamSeat._fields, due, strict=False), ("k", k)):
                require_equal(f"'{name}' of agent {row.agent_id}", getattr(row, name), value)

    def check_adjustment(self, change: Adjustment) -> None:
        if self._due[Adjustment]:
            self._check_due(change)
            return
        card = self._state.agent(change.agent_id).card
        require(change.reason == "floor", "no change of the rules calls for it")
        require_equal("rating_before", change.rating_before, card.rating)
        require(self._keeper.book.lift(card), "the rating was not under a floor")
        require_equal("rating_after", change.rating_after, card.rating)

    def check_settingchange(self, change: SettingChange) -> None:
        require(bool(self._due[SettingChange]), "the scenario has no such change")
        self._check_due(change)

    def _check_due(self, event: Logged) -> None:
        due = self._due[type(event)].popleft()
        for name, stored, value in zip(event._fields, event, due, strict=True):
            if name not in ("seq", "number"):
                require_equal(name, stored, value)

    def _reach(self, time: float) -> None:
        while self._changes and self._changes[0].time <= time:
            self._begin(self._changes.popleft())
        for kind, due in self._due.items():
            if due and due[0].time < time:
                subject = f"a {KINDS[kind].noun} at time {due[0].time}"
                raise Discrepancy(due[0].time, subject, "is missing from the log")
        self._admit(lambda joined_at: joined_at <= time, time)
        self._time = time

    def _begin(self, era: Era) -> None:
        self._admit(lambda joined_at: joined_at < era.time, era.time)
        present = [agent for _, agent in sorted(self._state.present.items())]
        for agent in present:
            recent = (
                each
                for each in agent.earlier_choices
                if each.until >= era.time - self._longest_game
            )
            agent.earlier_choices = [
                *recent,
                EarlierChoices(era.time, agent.card.rating, agent.card.differential),
            ]
        if era.edits:
            self._state.adopt(era.rules)
        self._keeper.change(era, [agent.card for agent in present])
        while era.change.call and (act := self._next_act) and _is_of(era, act):
            with blaming(era.time, f"event {act.seq}, an act of changes.{era.name}"):
                self._repeat(act)
            self._next_act = next(self._acts, None)
        for kind, due in self._due.items():
            due.extend(map(kind._make, self._expected.rows[kind]))  # type: ignore[attr-defined]
        self._expected.take()

    def _repeat(self, act: Adjustment) -> None:
        agent = self._state.agent(act.agent_id)
        if act.act is None:
            self._keeper.set_rating(agent.card, act.rating_after, act.time, act.reason)
            return
        self._keeper.note_act(agent.card, act.act, act.time, act.reason)
        agent.had_own_strategy |= act.strategy is not None
        if act.act == RETIRED and agent.row.left_at is not None:
            require_equal("left_reason", agent.row.left_reason, act.reason)

    def _admit(self, has_joined: Callable[[float], bool], time: float) -> None:
        """Let in those who have joined, and let out those who left before this time."""
        state = self._state
        while (row := self._next_in) and has_joined(row.joined_at):
            card, start = row.scorecard(), (row.initial_x, row.initial_y, -inf)
            self._keeper.book.enrol(card, row.joined_at)
            state.present[row.id] = AuditedAgent(row, card, state.resources.start, start, start)
            if row.left_at is not None:
                heapq.heappush(self._departures, (row.left_at, row.id))
            self._next_in = next(self._newcomers, None)
        while self._departures and self._departures[0][0] < time:
            self._check_last_state(state.present.pop(heapq.heappop(self._departures)[1]))

    def _check_last_state(self, agent: AuditedAgent) -> None:
        row = agent.row
        standing = ("rating", "games", "losses", "draws", "wins", "points")
        due = {name: getattr(agent.card, name) for name in standing}
        if self._run.settings.record.moves or not has_map(self._run):
            due.update(x=agent.here[0], y=agent.here[1])
        time = self._run.time if row.left_at is None else row.left_at
        if row.deviation is not None:  # older releases stored none
            due["deviation"] = self._keeper.book.deviation(agent.card, time)
        with blaming(time, f"agent {row.id}"):
            for column, value in due.items():
                require_equal(column, getattr(row, column), value)


def _is_of(era: Era, act: Adjustment) -> bool:
    return act.time == era.time and act.reason == era.name
