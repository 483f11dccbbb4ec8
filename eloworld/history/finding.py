"""Finding the agent that a user means."""

from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

import sqlalchemy as sa

from eloworld.errors import NotFoundError, notices
from eloworld.option_names import unless_on_page
from eloworld.scenario.names import is_id
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import, matching, named
from eloworld.store.schema import agents

MOST_NAMES_COMPARED = 20_000


def find_agent(
    database: Database, run: Run, reference: int | str, *, name_first: bool = False
) -> dict[str, Any]:
    """The row of `agents` with this id or name. An imported player's name may be all digits."""
    readings = [matching(agents, reference)]
    if isinstance(reference, str) and is_import(run):
        readings.insert(0 if name_first else 1, named(agents, normalize("NFC", reference).strip()))
    of_run = sa.select(agents).where(agents.c.run_id == run.id).limit(1)
    with database.read() as connection:
        rows = (connection.execute(of_run.where(each)).first() for each in readings)
        found = filter(None, rows)
        if (row := next(found, None)) is None:
            raise NotFoundError(_why_not_found(connection, run, str(reference)))
        if name_first and (other := next(found, row)).id != row.id:
            notices.info(f"'{reference}' is taken as a name; the id is that of '{other.name}'.")
    return row._asdict()


def reference_to(run: Run, agent: dict[str, Any]) -> int | str:
    """What to type to find this agent, with names first."""
    is_typable = is_import(run) and not agent["name"].startswith("-")
    reference: int | str = agent["name" if is_typable else "id"]
    return reference


def _why_not_found(connection: sa.Connection, run: Run, text: str) -> str:
    problem = f"no agent '{text}' in run {run.id}"
    if not run.totals.joined:
        return f"{problem}, which nobody has joined yet"
    if nearest := None if is_id(text) else _nearest_name(connection, run, text.casefold()):
        return f"{problem}; did you mean '{nearest}'?"
    listing = unless_on_page(f"; list them with: eloworld standings {run.id}")
    return f"{problem}, whose agents have ids 1 to {run.totals.joined}{listing}"


def _nearest_name(connection: sa.Connection, run: Run, text: str) -> str | None:
    query = sa.select(agents.c.name).where(agents.c.run_id == run.id).order_by(agents.c.id)
    if run.totals.joined > MOST_NAMES_COMPARED and text.isprintable():
        query = query.where(agents.c.name.istartswith(text[:2], autoescape=True))
    names: dict[str, str] = {
        name.casefold(): name for name in connection.scalars(query.limit(MOST_NAMES_COMPARED))
    }
    holding = [name for name in names if len(text) > 2 and text in name]
    nearest = sorted(holding, key=len) or get_close_matches(text, names, n=1)
    return names[nearest[0]] if nearest else None
