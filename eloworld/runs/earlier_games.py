"""An imported run's games, read back as if from a file."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from math import nan
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from eloworld.engine.records import AgentRow
from eloworld.events import AnyGame, Game, TeamSeat, seats_by_side
from eloworld.history.log import TABLES, LogReader, Mark, Span
from eloworld.imports.ordering.spool import TICK_LENGTH
from eloworld.imports.played_game import Clues, FileTraits, GivenSide, PlayedGame, game_between
from eloworld.imports.remembered import CLUES, Remembered
from eloworld.runs.plugins import fingerprints_of
from eloworld.scenario.limits import TICK, TICKS_PER_UNIT, ticks
from eloworld.store.runs.catalog import Run
from eloworld.store.writer import read_snapshot


class RunAsFile:
    """The `EarlierGames` of a run that is locked."""

    def __init__(self, connection: sa.Connection, run: Run) -> None:
        self._connection, self._run, self.log = connection, run, LogReader(connection, run)
        self.count, saved = run.totals.games, read_snapshot(connection, run.id)
        self.remembered = Remembered.from_bytes(saved, self.count)
        self.agents = list(self.log.read(AgentRow))
        self.last_time = float(ticks(run.time - 1) / TICKS_PER_UNIT)
        epoch = date.fromisoformat(run.epoch) if run.epoch else date.min
        self._zero = (epoch - date.min).days * TICKS_PER_UNIT
        first_time = min(agent.joined_at for agent in self.agents)
        self.first_tick = self._zero + ticks(first_time) if run.epoch else 0
        self.last_tick = self._zero + ticks(self.last_time) if run.epoch else 0
        self.last_date = self._date(self.last_time)
        latest = self.log.games(latest=1)[0].seats()[0]
        roles = {*self.remembered.clues, *["first_score"] * (latest.score is not None)}
        self.traits = FileTraits(
            Path(f"run {run.id}"),
            roles,
            has_dates=run.epoch is not None,
            has_teams=run.totals.team_seats > 0,
            has_fixed_seats=self.remembered.has_fixed_seats,
            unit="game",
        )

    def count_since(self, tick: int) -> int:
        time = max(tick - self._zero, 0) / TICKS_PER_UNIT
        seqs = self._seqs(self.log.span_at(time).start.seq, time).subquery()
        return self._connection.execute(sa.select(sa.func.count()).select_from(seqs)).scalar_one()

    def between(self, start: int, stop: int) -> Iterator[PlayedGame]:
        if start == stop:
            return
        latest_first = self._seqs(0, 0).order_by(sa.desc("seq")).offset(self.count - 1 - start)
        seq = self._connection.execute(latest_first.limit(1)).scalar_one() if start else 1
        events = self.log.numbered(Span(Mark(seq=seq - 1), self.log.whole.end))
        games = islice((each for each in events if isinstance(each, AnyGame)), stop - start)
        clues = zip(*(self.remembered.clue(name)[start:stop] for name in CLUES), strict=True)
        for number, (game, own) in enumerate(zip(games, clues, strict=True), start + 1):
            yield self._played(game, number, *own)

    def can_go_on_at(self, tick: int) -> bool:
        """Not if the run has made a change since, in the day by which it outlasts its games."""
        run = self._run
        time = (tick - self._zero) / TICKS_PER_UNIT if run.epoch else run.time
        changes = run.settings.timeline.changes(max(time, self.last_time + TICK))
        has_same_plugins = self.remembered.plugins == list(fingerprints_of(run.settings).values())
        return self.remembered.players is not None and has_same_plugins and not changes

    def _seqs(self, after: int, time: float) -> sa.CompoundSelect[Any]:
        duels, seats = (
            sa.select(own.seq).where(
                own.run_id == self._run.id, own.seq > after, own.ended_at >= time
            )
            for own in (TABLES[Game].c, TABLES[TeamSeat].c)
        )
        return duels.union_all(seats.where(TABLES[TeamSeat].c.number == 1))

    def _date(self, time: float) -> datetime | None:
        return datetime.min + (self._zero + ticks(time)) * TICK_LENGTH if self._run.epoch else None

    def _played(
        self, game: AnyGame, number: int, id_: int, round_: float, event: int
    ) -> PlayedGame:
        """Each player has their first rating beside them, as any of their games may come first."""
        sides = []
        for seats in seats_by_side(game):
            agents = (self.agents[seat.agent_id - 1] for seat in seats)
            members: dict[str, float | None] = {each.name: each.initial_rating for each in agents}
            sides.append(GivenSide(members, seats[0].rank, seats[0].score))
        # With neither dates nor events, the rounds of its files cannot be told apart any more.
        clues = Clues(id_, round_ if event or self._run.epoch else nan, event, False)
        date = self._date(game.time)
        played = game_between(sides, self.traits.path, number, date, bool(game.neutral))
        return played._replace(clues=clues)
