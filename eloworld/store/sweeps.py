"""The sweeps in a database, and the settings that tell their runs apart."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from eloworld.errors import NotFoundError
from eloworld.store.catalog import matching
from eloworld.store.database import Database
from eloworld.store.schema import run_settings, runs, sweeps


@dataclass(frozen=True)
class Sweep:
    id: int
    name: str
    created_at: str
    definition: str


def find_sweep(database: Database, reference: int | str) -> Sweep:
    with database.read() as connection:
        row = connection.execute(sa.select(sweeps).where(matching(sweeps, reference))).first()
    if row is None:
        raise NotFoundError(
            f"no sweep '{reference}'; list them with: eloworld sql \"select id, name from sweeps\""
        )
    return Sweep(**row._asdict())


def settings_by_run(database: Database, sweep: Sweep) -> dict[int, dict[str, str]]:
    """The varied keys and their values, by run id. A sweep that varies nothing has none."""
    query = (
        sa.select(run_settings)
        .join(runs, runs.c.id == run_settings.c.run_id)
        .where(runs.c.sweep_id == sweep.id)
    )
    settings: defaultdict[int, dict[str, str]] = defaultdict(dict)
    with database.read() as connection:
        for run_id, key, value in sorted(map(tuple, connection.execute(query))):
            settings[run_id][key] = value
    return dict(settings)
