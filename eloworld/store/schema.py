"""The tables as the newest migration leaves them, and the views' columns."""

from typing import Any, get_args, get_type_hints

import sqlalchemy as sa

from eloworld.engine.records import AgentRow, ItemRow, Totals
from eloworld.events import KINDS, Int32, key_of

# Every migration, oldest first. Listing them here spares most commands the import of Alembic.
REVISIONS = ("0001", "0002")

metadata = sa.MetaData()
# SQLite counts ids up only in a column declared INTEGER.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
SQL_TYPES: dict[Any, Any] = {
    int: sa.BigInteger,
    Int32: sa.Integer,
    float: sa.Double,
    str: sa.Text,
    bool: sa.Boolean,
}


def _fields(record: type) -> list[sa.Column[Any]]:
    """A column for each field. One that may be None is nullable."""
    return [
        sa.Column(name, SQL_TYPES.get(hint) or SQL_TYPES[get_args(hint)[0]], nullable=nullable)
        for name, hint in get_type_hints(record, include_extras=True).items()
        for nullable in [type(None) in get_args(hint)]
    ]


def _columns(kind: Any, names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names.split()]


def _keyed(name: str, key: str, *parts: Any, clustered: bool = True) -> sa.Table:
    """A table of one run's rows, which SQLite keeps in the order of the key."""
    return sa.Table(
        name,
        metadata,
        *_columns(sa.BigInteger, "run_id"),
        *parts,
        sa.PrimaryKeyConstraint("run_id", *key.split()),
        sqlite_with_rowid=not clustered,
    )


def _event_table(event: type) -> sa.Table:
    kind, key = KINDS[event], key_of(event)
    # The agent leads, so that no planner takes one of these indexes for a scan of a run.
    indexes = [
        sa.Index(f"{kind.table}_by_{agent.removesuffix('_id')}", agent, "run_id", key[0])
        for agent in kind.agents
    ]
    return _keyed(kind.table, " ".join(key), *_fields(event), *indexes)


sweeps = sa.Table(
    "sweeps",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    *_columns(sa.Text, "created_at definition"),
    sqlite_autoincrement=True,
)
runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("name", sa.Text, nullable=False, unique=True),
    *_columns(sa.Text, "scenario"),
    *_columns(sa.BigInteger, "seed", nullable=True),
    *_columns(sa.Text, "config status"),
    *_columns(sa.Double, "time until"),
    *_columns(sa.Text, "version"),
    *_columns(sa.Integer, "rules_version"),
    *_columns(sa.Text, "created_at"),
    sa.Column("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    *_columns(sa.Text, "origin"),
    *_columns(sa.Text, "error", nullable=True),
    *_columns(sa.BigInteger, "parent_id", nullable=True),
    *_columns(sa.Double, "forked_at", nullable=True),
    *_columns(sa.Text, "epoch", nullable=True),
    sqlite_autoincrement=True,
)
run_totals = _keyed("run_totals", "", *_fields(Totals))
run_settings = _keyed("run_settings", "key", *_columns(sa.Text, "key value"))
rules_changes = _keyed(
    "rules_changes",
    "rules_version",
    *_columns(sa.Integer, "rules_version"),
    *_columns(sa.Double, "time"),
)
leases = _keyed(
    "leases",
    "",
    *_columns(sa.Text, "token host"),
    *_columns(sa.BigInteger, "pid"),
    *_columns(sa.Double, "process_started heartbeat"),
    *_columns(sa.Boolean, "stop_requested"),
)
snapshots = _keyed("snapshots", "", *_columns(sa.LargeBinary, "state"), clustered=False)
keyframes = _keyed(
    "keyframes",
    "time",
    *_columns(sa.Double, "time"),
    *_columns(sa.BigInteger, "seq last_agent_id"),
    *_columns(sa.LargeBinary, "agents item_returns"),
    clustered=False,
)
grades = _keyed(
    "grades",
    "level",
    *_columns(sa.Integer, "level"),
    *_columns(sa.Text, "name"),
    *_columns(sa.Double, "above up_to", nullable=True),
)
items = _keyed("items", "id", *_fields(ItemRow))
agents = _keyed(
    "agents", "id", *_fields(AgentRow), sa.Index("agents_by_leaving", "run_id", "left_at")
)
events = {event: _event_table(event) for event in KINDS}
metrics = sa.Table(
    "metrics",
    metadata,
    *_columns(sa.BigInteger, "run_id"),
    *_columns(sa.Double, "time"),
    *_columns(sa.Text, "cohort grade", nullable=True),
    *_columns(sa.Text, "name"),
    *_columns(sa.Double, "value", nullable=True),
    sa.Index("metrics_by_run", "run_id", "name"),
)


def _view(name: str, columns: str, *typed: sa.ColumnClause[Any]) -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns.split()), *typed)


games = _view(
    "games",
    "run_id seq started_at ended_at challenger_id opponent_id x y accept_reason"
    " challenger_score opponent_score result challenger_skill opponent_skill thrown_by",
    sa.column("neutral", sa.Boolean),  # or SQLite would give 0 and 1
)
rating_changes = _view(
    "rating_changes",
    "run_id seq agent_id time reason rating_before rating_after grade_before grade_after"
    " game_number opponent_id points expected k",
)
careers = _view(
    "careers",
    "run_id agent_id seq time event role other_id points rating_before rating_after x y"
    " score other_score detail",
)
waits = _view("waits", "run_id agent_id entered_at left_at outcome rating opponent_id")
VIEWS = (games, rating_changes, careers, waits)
