"""The tables as the newest migration leaves them, the views' columns, and what they mean."""

from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import sqlalchemy as sa

from eloworld.engine.records import AgentRow, ItemRow, Totals
from eloworld.events import AGENT, KINDS, SEQ, Int32, key_of

# Every migration, oldest first. Listing them here spares most commands the import of Alembic.
REVISIONS = ("0001", "0002", "0003")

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


class Meanings(NamedTuple):
    rows: str
    columns: dict[str, str]


MEANINGS: dict[str, Meanings] = {}  # of each public table and view
RUN = "the run's `id` in `runs`"


def _public(table: sa.Table, rows: str | None) -> sa.Table:
    columns = {column.name: column.doc or "" for column in table.columns}
    MEANINGS[table.name] = Meanings(" ".join((rows or "").split()), columns)
    return table


def _fields(record: type) -> list[sa.Column[Any]]:
    """A column for each field. One that may be None is nullable, and `Annotated` text explains."""
    columns = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        meaning = None
        if get_origin(hint) is Annotated and hint not in SQL_TYPES:
            base, *notes, meaning = get_args(hint)
            hint = Annotated[base, *notes] if notes else base
        kind = SQL_TYPES.get(hint) or SQL_TYPES[get_args(hint)[0]]
        columns.append(_column(kind, name, meaning, nullable=type(None) in get_args(hint)))
    return columns


def _column(kind: Any, name: str, meaning: str | None, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, doc=meaning, **{"nullable": False, **options})


def _columns(kind: Any, names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names.split()]


def _keyed(name: str, key: str, *parts: Any, clustered: bool = True) -> sa.Table:
    """A table of one run's rows, which SQLite keeps in the order of the key."""
    return sa.Table(
        name,
        metadata,
        _column(sa.BigInteger, "run_id", RUN),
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
    table = _keyed(kind.table, " ".join(key), *_fields(event), *indexes)
    return _public(table, event.__doc__) if kind.is_public else table


def _catalog_table(name: str, rows: str, *parts: Any) -> sa.Table:
    identity = (
        _column(Serial, "id", "unique, and never reused", primary_key=True),
        _column(sa.Text, "name", "unique", unique=True),
    )
    return _public(sa.Table(name, metadata, *identity, *parts, sqlite_autoincrement=True), rows)


CREATED = "UTC, as ISO 8601 text"
sweeps = _catalog_table(
    "sweeps",
    "One row per sweep.",
    _column(sa.Text, "created_at", CREATED),
    _column(sa.Text, "definition", "its scenario and grid, as JSON text"),
)
runs = _catalog_table(
    "runs",
    "One row per run.",
    _column(sa.Text, "scenario", "the scenario's name"),
    _column(sa.BigInteger, "seed", "a fork has its parent's; null for an import", nullable=True),
    _column(sa.Text, "config", "the fully resolved scenario, as JSON text"),
    _column(
        sa.Text,
        "status",
        "`queued`, `running`, `stopped`, `interrupted`, `finished` or `failed`. If a run's process"
        " dies, the status stays `running` until a command such as `runs` detects it",
    ),
    _column(sa.Double, "time", "the time that the log has reached"),
    _column(sa.Double, "until", "the time at which the run ends"),
    _column(sa.Text, "version", "the Eloworld version when the run started"),
    _column(sa.Integer, "rules_version", "the rules version when the run started"),
    _column(sa.Text, "created_at", CREATED),
    sa.Column("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id"), doc="its sweep, or null"),
    _column(sa.Text, "origin", "the command that manages it: `run`, `sweep`, `serve` or `import`"),
    _column(sa.Text, "error", "why it failed, or null", nullable=True),
    _column(sa.BigInteger, "parent_id", "the run that it is a fork of, or null", nullable=True),
    _column(
        sa.Double,
        "forked_at",
        "the time up to which a fork has its parent's log, or null",
        nullable=True,
    ),
    _column(
        sa.Text,
        "epoch",
        "in an import with dates, the date of time 0, and times are days; otherwise null",
        nullable=True,
    ),
    _column(
        sa.Text,
        "plugins",
        "a fingerprint of each plugin's code, and the time from which it was used, as JSON text;"
        " null if none was recorded",
        nullable=True,
    ),
)
run_totals = _public(_keyed("run_totals", "", *_fields(Totals)), Totals.__doc__)
run_settings = _public(
    _keyed(
        "run_settings",
        "key",
        _column(sa.Text, "key", "the dotted key"),
        _column(sa.Text, "value", "its value, as text"),
    ),
    "One row per varied key for each run in a sweep. A run's rows together are its setting.",
)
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
    *_columns(sa.Text, "revision", nullable=True),  # its writer's; a check refuses null
)
sweep_heartbeats = sa.Table(
    "sweep_heartbeats",
    metadata,
    sa.Column("sweep_id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_columns(sa.Double, "heartbeat"),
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
items = _public(_keyed("items", "id", *_fields(ItemRow)), ItemRow.__doc__)
agents = _public(
    _keyed("agents", "id", *_fields(AgentRow), sa.Index("agents_by_leaving", "run_id", "left_at")),
    AgentRow.__doc__,
)
events = {event: _event_table(event) for event in KINDS}
metrics = _public(
    sa.Table(
        "metrics",
        metadata,
        _column(sa.BigInteger, "run_id", RUN),
        _column(sa.Double, "time", "when it was measured; rows at `runs.time` are the final ones"),
        _column(sa.Text, "cohort", "the cohort that it covers; null means all", nullable=True),
        _column(sa.Text, "grade", "the grade that it covers; null means all", nullable=True),
        _column(sa.Text, "name", "the metric's name"),
        _column(sa.Double, "value", "null where the metric is undefined", nullable=True),
        sa.Index("metrics_by_run", "run_id", "name"),
    ),
    "One row per stored measurement.",
)


def _view(name: str, rows: str, columns: dict[str, str], flag: str = "") -> sa.TableClause:
    """Columns that are named together share a meaning. SQLite would give a flag as 0 or 1."""
    meanings = {each: meaning for names, meaning in columns.items() for each in names.split()}
    MEANINGS[name] = Meanings(rows, {"run_id": RUN, **meanings})
    typed = (
        sa.column(each, sa.Boolean if each == flag else None) for each in MEANINGS[name].columns
    )
    return sa.table(name, *typed)


games = _view(
    "games",
    "One row per game, logged when it ends. The columns of two seats are null outside duels.",
    {
        "seq": SEQ,
        "started_at ended_at": "when it began and ended",
        "challenger_id": "the first seat: who challenged, or in a queue who waited longer",
        "opponent_id": "the other player",
        "x y": "the cell where it was played; null where there is no map",
        "accept_reason": (
            "why the challenge was accepted: `differential`, `whim`, `queue`, `schedule`, or a"
            " reason given by the strategy; null in an import"
        ),
        "challenger_score opponent_score": (
            "the scores that decided the game: in `classic`, skill plus a roll; null in an import"
            " that has none"
        ),
        "result": "the challenger's points: 1, 0.5 or 0",
        "challenger_skill opponent_skill": (
            "the skills used in this game, including the effects of learning, drift and items; null"
            " in an import"
        ),
        "thrown_by": "who lost on purpose: `challenger`, `opponent`, `both` or null",
        "neutral": (
            "true if neither seat had an advantage, as on neutral ground in an import or a"
            " fixture; test it as `where neutral`"
        ),
        "sides players": "how many took part; `seats` has a row for each player",
    },
    flag="neutral",
)
seats = _view(
    "seats",
    "One row per player in each game.",
    {
        "seq": f"{SEQ}; a game's rows share it",
        "time": "when the game ended",
        "agent_id": AGENT,
        "side": "its side, from 1; side 1 is the challenger's",
        "party": "the party that it entered with; null if it came alone",
        "rank": "its side's place, from 1; sides that draw share the better place",
        "points": "the share of the other sides that its side beat, a tie counting half",
        "expected": "the points that the ratings forecast for its side",
        "score": "its side's score, as in `games`; in a simulated free-for-all, its performance",
        "rating_before rating_after": "its rating before and after",
    },
)
rating_changes = _view(
    "rating_changes",
    "One row per player in each game, and one for each rating change outside a game.",
    {
        "seq": f"{SEQ}; a game's rows share it",
        "agent_id": AGENT,
        "time": "when the rating changed; for a game, its end",
        "reason": "`game`, `floor`, `reset`, or the name of a change whose plugin set it",
        "rating_before rating_after": "its rating before and after",
        "grade_before grade_after": "the grades of those ratings",
        "game_number": "how many games it has now played; null outside games",
        "opponent_id": "the other player; null outside duels",
        "points": "its points, as in `seats`; null outside games",
        "expected": "the points that the ratings forecast for it; null outside games",
        "k": "Elo's K; null outside games, and under other systems",
    },
)
careers = _view(
    "careers",
    "One row per agent in each event that it took part in.",
    {
        "agent_id": AGENT,
        "seq": f"{SEQ}; null for a wait",
        "time": "when it happened; for a game or a wait, its end",
        "event": (
            "`game`, `rejection`, `pickup`, `reset`, `wait`, or the name of a change whose plugin"
            " acted; a wait still open has no row"
        ),
        "role": "`challenger` or `target`; null outside duels and rejections",
        "other_id": "the other agent in a duel, a rejection or a wait for a duel; otherwise null",
        "points": "its points, as in `seats`; null outside games",
        "rating_before rating_after": (
            "a raise to the rating floor has no row here; see `rating_changes`"
        ),
        "x y": "the cell; null for a reset, and where there is no map",
        "score other_score": "its side's score in a game, and the other player's in a duel",
        "detail": (
            "why a game was accepted or a challenge rejected, the item's name, the wait's"
            " outcome, or a change's act: `retired` or `strategy NAME`"
        ),
    },
)
waits = _view(
    "waits",
    "One row per stay in the queue, including those still open.",
    {
        "agent_id": AGENT,
        "entered_at": "when it entered the queue",
        "left_at": "when it left the queue; null while it waits",
        "outcome": "`matched`, `abandoned` or `retired`; null while it waits",
        "rating": "its rating on leaving, or as of `runs.time` while it waits",
        "opponent_id": "whom it was matched with for a duel, or null",
    },
)
VIEWS = (games, seats, rating_changes, careers, waits)
