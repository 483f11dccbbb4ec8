"""The tables as the newest migration leaves them, and the views' columns."""

from typing import Any

import sqlalchemy as sa

# Every migration, oldest first. Listing them here spares most commands the import of Alembic.
REVISIONS = ("0001",)

metadata = sa.MetaData()
# SQLite counts ids up only in a column declared INTEGER.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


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


def _by_agent(table: str, column: str) -> sa.Index:
    # The agent leads, so that no planner takes this index for a scan of a run.
    return sa.Index(f"{table}_by_{column.removesuffix('_id')}", column, "run_id", "seq")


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
    *_columns(sa.BigInteger, "seed"),
    *_columns(sa.Text, "config status"),
    *_columns(sa.Double, "time until"),
    *_columns(sa.Text, "version"),
    *_columns(sa.Integer, "rules_version"),
    *_columns(sa.Text, "created_at"),
    sa.Column("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    *_columns(sa.Text, "origin"),
    *_columns(sa.Text, "error", nullable=True),
    sqlite_autoincrement=True,
)
run_totals = _keyed(
    "run_totals",
    "",
    *_columns(sa.BigInteger, "turns events games draws rejections moves pickups"),
    *_columns(sa.BigInteger, "spiteful_pickups joined retired"),
    *_columns(sa.Double, "entry_points exit_points game_points floor_points"),
)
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
items = _keyed(
    "items",
    "id",
    *_columns(sa.Integer, "id"),
    *_columns(sa.Text, "name"),
    *_columns(sa.Integer, "x y"),
    *_columns(sa.Double, "spite_value"),
)
agents = _keyed(
    "agents",
    "id",
    *_columns(sa.BigInteger, "id"),
    *_columns(sa.Text, "name cohort strategy"),
    *_columns(sa.Double, "skill initial_skill"),
    *_columns(sa.Double, "true_rating", nullable=True),
    *_columns(sa.Double, "whim spite initial_rating"),
    *_columns(sa.BigInteger, "initial_games"),
    *_columns(sa.Integer, "initial_x initial_y"),
    *_columns(sa.Double, "joined_at"),
    *_columns(sa.Double, "left_at", nullable=True),
    *_columns(sa.Double, "rating"),
    *_columns(sa.Text, "grade"),
    *_columns(sa.BigInteger, "games wins draws losses"),
    *_columns(sa.Integer, "x y"),
    sa.Index("agents_by_leaving", "run_id", "left_at"),
)
game_log = _keyed(
    "game_log",
    "seq",
    *_columns(sa.BigInteger, "seq"),
    *_columns(sa.Double, "started_at ended_at"),
    *_columns(sa.BigInteger, "challenger_id opponent_id"),
    *_columns(sa.Integer, "x y"),
    *_columns(sa.Text, "accept_reason"),
    *_columns(sa.Double, "challenger_score opponent_score result expected"),
    *_columns(sa.Double, "challenger_before challenger_after opponent_before opponent_after"),
    *_columns(sa.BigInteger, "challenger_game opponent_game"),
    *_columns(sa.Double, "challenger_k opponent_k challenger_skill opponent_skill", nullable=True),
    *_columns(sa.Text, "thrown_by", nullable=True),
    _by_agent("game_log", "challenger_id"),
    _by_agent("game_log", "opponent_id"),
)
rejections = _keyed(
    "rejections",
    "seq",
    *_columns(sa.BigInteger, "seq"),
    *_columns(sa.Double, "time"),
    *_columns(sa.BigInteger, "challenger_id target_id"),
    *_columns(sa.Integer, "x y"),
    *_columns(sa.Double, "challenger_rating target_rating"),
    *_columns(sa.Text, "reason"),
    _by_agent("rejections", "challenger_id"),
    _by_agent("rejections", "target_id"),
)
pickups = _keyed(
    "pickups",
    "seq",
    *_columns(sa.BigInteger, "seq"),
    *_columns(sa.Double, "time"),
    *_columns(sa.BigInteger, "agent_id"),
    *_columns(sa.Text, "item"),
    *_columns(sa.Integer, "x y"),
    *_columns(sa.Double, "own_gain spite_value"),
    *_columns(sa.Integer, "opponents"),
    *_columns(sa.Double, "spite_gain time_cost"),
    *_columns(sa.Boolean, "spiteful"),
    *_columns(sa.Integer, "item_id"),
    *_columns(sa.Double, "returns_at rating"),
    _by_agent("pickups", "agent_id"),
)
adjustments = _keyed(
    "adjustments",
    "seq",
    *_columns(sa.BigInteger, "seq"),
    *_columns(sa.Double, "time"),
    *_columns(sa.BigInteger, "agent_id"),
    *_columns(sa.Text, "reason"),
    *_columns(sa.Double, "rating_before rating_after"),
    _by_agent("adjustments", "agent_id"),
)
moves = _keyed(
    "moves",
    "time agent_id",
    *_columns(sa.BigInteger, "agent_id"),
    *_columns(sa.Double, "time"),
    *_columns(sa.Integer, "x y"),
    *_columns(sa.BigInteger, "target_id", nullable=True),
)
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


def _view(name: str, columns: str) -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns.split()))


games = _view(
    "games",
    "run_id seq started_at ended_at challenger_id opponent_id x y accept_reason"
    " challenger_score opponent_score result challenger_skill opponent_skill thrown_by",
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
VIEWS = (games, rating_changes, careers)
