"""Simulating a run again from its seed, and comparing every stored row."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice, zip_longest
from math import inf
from typing import Any

import sqlalchemy as sa

from eloworld import progress
from eloworld.engine import snapshot
from eloworld.engine.records import AgentRow, ItemRow, Origin
from eloworld.engine.simulation import Simulation
from eloworld.errors import EloworldError
from eloworld.events import NUMBERED, UNNUMBERED, Logged, Row, TeamGame, events_of, key_of
from eloworld.history.log import LogReader
from eloworld.model.grades import GradeScale
from eloworld.runs.snapshots import current_snapshot
from eloworld.runs.verification.discrepancy import Discrepancy, about
from eloworld.store.runs.catalog import Run
from eloworld.store.schema import agents, grades

SET_ON_JOINING = {"name", "cohort", "strategy", "whim", "spite", "joined_at"}


class Resimulation:
    """Each step raises the first `Discrepancy`, if there is one."""

    def __init__(self, log: LogReader) -> None:
        self._log = log
        self.simulation = Simulation(log.run.settings, log.origin())
        self._streams: dict[tuple[Any, ...], Iterator[Logged]] = {NUMBERED: log.numbered()}
        self._streams |= {(kind,): log.read(kind) for kind in UNNUMBERED}
        for item, stored in zip_longest(self.simulation.items(), log.read(ItemRow)):
            if item != stored:
                subject = f"item {(item or stored).id}"
                raise Discrepancy(0, subject, f"stored {stored}, simulated {item}")

    def check_up_to(self, time: float, extras_before: float) -> None:
        for mark in self._log.marks():
            if mark.time <= time:
                self._simulate_to(mark.time, time)
                if self._log.keyframe(mark) != self.simulation.keyframe():
                    subject = f"the keyframe at time {mark.time}"
                    raise Discrepancy(mark.time, subject, "does not match the seed")
        self._simulate_to(time, time)
        following = (event for stream in self._streams.values() for event in islice(stream, 1))
        _raise_first(
            *(about(e, "was never simulated") for e in following if e.time < extras_before)
        )

    def _simulate_to(self, time: float, end: float) -> None:
        simulation = self.simulation
        while not simulation.has_reached(time):
            simulation.advance(time)
            made = simulation.log.take()
            differences = (
                _first_difference((e for k in kinds for e in events_of(k, made.rows[k])), stream)
                for kinds, stream in self._streams.items()
            )
            _raise_first(*differences, _changed_agent(self._log, made.retired))
            progress.show_time(simulation.time, end)


def check_grades(connection: sa.Connection, run: Run) -> None:
    scale = GradeScale(run.settings.grades)
    bands = sa.select(grades.c.name, grades.c.up_to).where(grades.c.run_id == run.id)
    due = list(zip(scale.names, [*scale.tops[:-1], None], strict=True))
    if list(map(tuple, connection.execute(bands.order_by(grades.c.level)))) != due:
        raise Discrepancy(0, "the table of grades", "does not match the scenario")


def resimulate(connection: sa.Connection, run: Run) -> None:
    """Raise the first `Discrepancy` in all that the run has stored, if there is one."""
    log = LogReader(connection, run)
    resimulation = Resimulation(log)
    check_grades(connection, run)
    resimulation.check_up_to(run.time, extras_before=inf)
    simulation, totals = resimulation.simulation, resimulation.simulation.log.totals
    _raise_first(_changed_agent(log, simulation.present()))
    beyond = sa.or_(agents.c.id < 1, agents.c.id > totals.joined)
    stranger = connection.scalar(sa.select(agents.c.id).where(agents.c.run_id == run.id, beyond))
    if stranger is not None:
        raise Discrepancy(run.time, f"agent {stranger}", "was never simulated")
    if changed := _changed(asdict(run.totals), asdict(totals)):
        raise Discrepancy(run.time, "run_totals", changed[1])
    _check_snapshot(connection, run, log.origin(), simulation)


def _check_snapshot(
    connection: sa.Connection, run: Run, origin: Origin, simulation: Simulation
) -> None:
    try:
        # Restored and saved again, so that one from an older release has today's fields.
        stored = Simulation(run.settings, origin, current_snapshot(connection, run.id)).save()
    except EloworldError as error:
        raise Discrepancy(run.time, "the snapshot", str(error)) from None
    if snapshot.essence(stored) != snapshot.essence(simulation.save()):
        raise Discrepancy(
            run.time, "the snapshot", "does not match the seed, so resuming is unsafe"
        )


def _raise_first(*discrepancies: Discrepancy | None) -> None:
    if found := [discrepancy for discrepancy in discrepancies if discrepancy is not None]:
        raise min(found, key=lambda discrepancy: discrepancy.time)


def _key(event: Logged) -> list[Any]:
    return [getattr(event, name) for name in key_of(type(event))]


def _first_difference(simulated: Iterable[Logged], stored: Iterator[Logged]) -> Discrepancy | None:
    for expected in sorted(simulated, key=_key):
        found = next(stored, None)
        if found == expected:
            continue
        if found is None or _key(found) > _key(expected):
            return about(expected, "is missing from the log")
        if _key(found) < _key(expected) or type(found) is not type(expected):
            return about(found, "was never simulated")
        changed = _changed(_fields(found), _fields(expected))
        return about(expected, changed[1] if changed else "differs")
    return None


def _fields(event: Logged) -> dict[str, Any]:
    if not isinstance(event, TeamGame):
        return event._asdict()
    seats = ((row.number, *field) for row in event.rows for field in row._asdict().items())
    return {"the number of seats": len(event.rows)} | {
        f"'{name}' of seat {number}": value for number, name, value in seats
    }


def _changed_agent(log: LogReader, simulated: list[Row]) -> Discrepancy | None:
    stored = log.agents((row[0] for row in simulated), *AgentRow._fields)
    for agent in map(AgentRow._make, simulated):
        if agent.id not in stored:
            return Discrepancy(agent.joined_at, f"agent {agent.id}", "is missing from the log")
        if (row := AgentRow(*stored[agent.id])).deviation is None:  # older releases stored none
            agent = agent._replace(deviation=None)
        if changed := _changed(row._asdict(), agent._asdict()):
            column, problem = changed
            is_early = column in SET_ON_JOINING or column.startswith("initial_")
            time = agent.joined_at if is_early else agent.left_at or log.run.time
            return Discrepancy(time, f"agent {agent.id}", problem)
    return None


def _changed(stored: Mapping[str, Any], simulated: Mapping[str, Any]) -> tuple[str, str] | None:
    for column, value in simulated.items():
        if stored.get(column) != value:
            return column, f"{column} is {stored.get(column)!r}, but the seed gives {value!r}"
    return None
