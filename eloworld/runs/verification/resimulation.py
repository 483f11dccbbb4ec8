"""Simulating a run again from its seed, and comparing every stored row."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain, zip_longest
from typing import Any

import sqlalchemy as sa

from eloworld.engine import snapshot
from eloworld.engine.records import AGENT_COLUMNS, ITEM_COLUMNS, Row
from eloworld.engine.simulation import Simulation
from eloworld.errors import EloworldError
from eloworld.history.log_reader import (
    NUMBERED_TABLES,
    Entry,
    read_entries,
    read_numbered,
    read_rows,
)
from eloworld.model.grades import GradeScale
from eloworld.runs.verification.finding import Finding, about
from eloworld.store import keyframes
from eloworld.store.runs.catalog import Run
from eloworld.store.schema import agents
from eloworld.store.writer import read_snapshot

KEYFRAME_COLUMNS = ("time", "seq", "last_agent_id", "agents", "item_returns")
SET_ON_JOINING = {"name", "cohort", "strategy", "whim", "spite", "joined_at"}
IDS_PER_QUERY = 5_000


def resimulate(connection: sa.Connection, run: Run, on_time: Callable[[float], None]) -> None:
    """Raise the first `Finding`, if there is one."""
    simulation = Simulation(run.settings, run.seed)
    numbered, moves = read_numbered(connection, run.id), read_entries(connection, run.id, "moves")
    for item, stored in zip_longest(
        simulation.items(), read_rows(connection, run.id, "items", ITEM_COLUMNS)
    ):
        if item != stored:
            raise Finding(0, f"item {(item or stored)[0]}", f"stored {stored}, simulated {item}")

    scale = GradeScale(run.settings.grades)
    grades = list(zip(scale.names, [*scale.tops[:-1], None], strict=True))
    if list(read_rows(connection, run.id, "grades", ("name", "up_to"))) != grades:
        raise Finding(0, "the table of grades", "is not the scenario's")

    def simulate_to(time: float) -> None:
        while not simulation.has_reached(time):
            simulation.advance(time)
            log = simulation.take_log()
            events = (Entry(name, row) for name in NUMBERED_TABLES for row in log.tables()[name])
            _raise_first(
                _first_difference(events, numbered),
                _first_difference((Entry("moves", row) for row in log.moves), moves),
                _changed_agent(connection, run, log.retired),
            )
            on_time(simulation.time)

    for stored in read_rows(connection, run.id, "keyframes", KEYFRAME_COLUMNS):
        simulate_to(min(stored[0], run.time))
        if stored != tuple(keyframes.pack(simulation.keyframe()).values()):
            raise Finding(stored[0], f"the keyframe at time {stored[0]}", "is not the world then")
    simulate_to(run.time)
    extras = (about(entry, "was never simulated") for entry in chain(_next(numbered), _next(moves)))
    _raise_first(*extras, _changed_agent(connection, run, simulation.present()))
    totals = simulation.world.totals
    beyond = sa.or_(agents.c.id < 1, agents.c.id > totals.joined)
    stranger = connection.scalar(sa.select(agents.c.id).where(agents.c.run_id == run.id, beyond))
    if stranger is not None:
        raise Finding(run.time, f"agent {stranger}", "was never simulated")
    if changed := _changed(asdict(run.totals), asdict(totals)):
        raise Finding(run.time, "run_totals", changed[1])
    _check_snapshot(read_snapshot(connection, run.id), run, simulation)


def _check_snapshot(saved: bytes | None, run: Run, simulation: Simulation) -> None:
    try:
        # Restored and saved again, so that one from an older release has today's fields.
        stored = Simulation(run.settings, run.seed, saved).save()
    except EloworldError as error:
        raise Finding(run.time, "the snapshot", str(error)) from None
    if snapshot.essence(stored) != snapshot.essence(simulation.save()):
        raise Finding(run.time, "the snapshot", "is not the world then, so a resume would go wrong")


def _next(stored: Iterator[Entry]) -> list[Entry]:
    entry = next(stored, None)
    return [entry] if entry else []


def _raise_first(*findings: Finding | None) -> None:
    if found := [finding for finding in findings if finding is not None]:
        raise min(found, key=lambda finding: finding.time)


def _first_difference(simulated: Iterable[Entry], stored: Iterator[Entry]) -> Finding | None:
    for expected in sorted(simulated, key=lambda entry: entry.row[:2]):
        found = next(stored, None)
        if found == expected:
            continue
        if found is None or found.key > expected.key:
            return about(expected, "is missing from the log")
        if found.key < expected.key or found.table != expected.table:
            return about(found, "was never simulated")
        changed = _changed(found.values(), expected.values())
        return about(expected, changed[1] if changed else "differs")
    return None


def _changed_agent(connection: sa.Connection, run: Run, simulated: list[Row]) -> Finding | None:
    query = sa.select(*(agents.c[name] for name in AGENT_COLUMNS)).where(agents.c.run_id == run.id)
    for start in range(0, len(simulated), IDS_PER_QUERY):
        rows = simulated[start : start + IDS_PER_QUERY]
        found = connection.execute(query.where(agents.c.id.in_([row[0] for row in rows])))
        stored = {row.id: row._asdict() for row in found}
        for row in rows:
            agent = dict(zip(AGENT_COLUMNS, row, strict=True))
            subject = f"agent {agent['id']}"
            if agent["id"] not in stored:
                return Finding(agent["joined_at"], subject, "is missing from the log")
            if changed := _changed(stored[agent["id"]], agent):
                column, problem = changed
                is_early = column in SET_ON_JOINING or column.startswith("initial_")
                time = agent["joined_at"] if is_early else agent["left_at"] or run.time
                return Finding(time, subject, problem)
    return None


def _changed(stored: Mapping[str, Any], simulated: Mapping[str, Any]) -> tuple[str, str] | None:
    for column, value in simulated.items():
        if stored[column] != value:
            return column, f"{column} is {stored[column]!r}, but the seed gives {value!r}"
    return None
