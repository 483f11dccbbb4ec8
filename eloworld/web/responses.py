"""The JSON that the API gives of runs and their logs. `tasks` declare that of their results."""

from collections.abc import Collection
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, GetPydanticSchema, TypeAdapter, create_model

from eloworld import events
from eloworld.engine.records import AgentRow
from eloworld.history import league, standings
from eloworld.history import moment as m
from eloworld.history.career_summary import Story
from eloworld.history.milestones import Milestone
from eloworld.history.summary import CohortSummary, Ledger
from eloworld.scenario.settings import Scenario
from eloworld.store.metric_rows import MetricRow
from eloworld.store.runs.catalog import Run
from eloworld.web.limits import Limits
from eloworld.web.paging import Page

CareerKind = Literal["game", "rejection", "pickup", "reset", "wait", "floor"]
# Described as a scenario, but sent as it was stored: validating would add later releases' keys.
Settings = Annotated[
    dict[str, Any],
    GetPydanticSchema(None, lambda _, describe: describe(TypeAdapter(Scenario).core_schema)),
]


def model_of(
    row: type, title: str = "", *, without: Collection[str] = (), is_dated: bool = False
) -> Any:
    """A row's type as an object, with the meanings that its annotations give.

    A named tuple would otherwise be sent as an array.
    """
    fields: dict[str, Any] = {}
    for name, hint in get_type_hints(row, include_extras=True).items():
        meaning = hint.__metadata__[-1] if get_origin(hint) is Annotated else None
        if name not in without:
            fields[name] = hint, Field(description=meaning)
    if is_dated:
        fields["date"] = str | None, WithDate.model_fields["date"]
    return create_model(title or row.__name__, __config__={"from_attributes": True}, **fields)


class WithDate(BaseModel):
    date: str | None = Field(None, description="That of `time`, if the run has dates.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, in one sentence.")
    warnings: list[str] = Field([], description="Only when they are why `strict` refused.")


class Service(BaseModel):
    version: str
    database: str
    dialect: Literal["sqlite", "postgresql"]
    workers: int
    sql_refusal: str | None = Field(description="Why SQL is refused; null if it is allowed.")
    strategies: list[str]
    rating_systems: list[str]
    limits: Limits


class Preset(BaseModel):
    name: str
    description: str
    agents: int
    settings: Settings


RunInBrief: Any = model_of(Run, "RunInBrief", without={"config", "plugins", "_home"})


class ListedRun(RunInBrief, WithDate):  # type: ignore[misc]
    changed: dict[str, str] = Field(
        description="The keys that its sweep varies or that differ from its preset's, as TOML."
    )
    changes: dict[str, list[str]] = Field(description="Its own changes in mid-run, in words.")
    sweep_seed: int | None = Field(
        description="The seed by which its sweep pairs it. A future's is not that of its past."
    )


class GradeBand(BaseModel):
    name: str
    up_to: float | None


class RulesNow(BaseModel):
    """Those in force at the run's `time`."""

    system: str
    k: float | None
    window: float | None = Field(description="The queue's, if there is one.")


class RunInFull(ListedRun):
    turn_time: float = Field(description="The usual time from one step of an agent to its next.")
    grades: list[GradeBand] = Field(description="Lowest first.")
    cohorts: list[str] = Field(description="With those that its changes add.")
    learners: list[str] = Field(
        description="The cohorts whose skill changes, by practice or drift."
    )
    has_map: bool = Field(description="False for a queue, a schedule and imported games.")
    settings: Settings = Field(description="The whole scenario.")
    rules_now: RulesNow


Warnings = Annotated[list[str], Field(description="Keys that clash, or have no effect.")]


class StartedRun(RunInFull):
    warnings: Warnings


AgentInBrief: Any = model_of(AgentRow, "AgentInBrief")
Standing: Any = model_of(standings.Standing)
Step: Any = model_of(events.Move, "Step", without={"agent_id"})
Measurement: Any = model_of(MetricRow, "Measurement", is_dated=True)
StoryEvent: Any = model_of(Milestone, is_dated=True)
TableRow: Any = model_of(league.TableRow)


class LeagueTable(Page[TableRow]):
    start: float = Field(alias="from")
    end: float = Field(alias="to")


class ListedAgent(AgentInBrief):  # type: ignore[misc]
    joined_on: str | None = Field(description="The date of `joined_at`, if the run has dates.")


class AgentInFull(ListedAgent):
    quit_after: str | None = Field(description='Of one who quit, as "3 losses in a row".')
    story: Story
    strategies: list[tuple[float, str]] = Field(description="Each, after the time it began.")


class Overview(BaseModel, from_attributes=True):
    run: RunInBrief
    present: int
    grades: dict[str, int]
    cohorts: list[CohortSummary]
    top: list[AgentInBrief]
    riser: AgentInBrief | None
    faller: AgentInBrief | None
    ledger: Ledger
    why_no_games: str | None


class CareerEvent(WithDate):
    seq: int | None
    time: float
    event: CareerKind | str = Field(description="As in the view `careers`, or `floor`.")
    role: Literal["challenger", "target"] | None
    other_id: int | None
    other_name: str | None
    teammates: list[str] | None = Field(description="Their names; null outside games.")
    opponents: list[str] | None
    rank: int | None = Field(description="Its side's place, among so many `sides`.")
    sides: int | None
    points: float | None
    score: float | None
    other_score: float | None
    rating_before: float
    rating_after: float
    x: int | None
    y: int | None
    detail: str | None = Field(
        description="Why it was accepted or refused, the item, or how a wait ended."
    )
    skill: float | None = Field(description="The skill that it brought to a game, with its items.")
    spiteful: bool | None = Field(description="Whether it took an item only to deny it to others.")
    waited: float | None = Field(description="The length of a wait.")


class Frame(WithDate):
    time: float
    agents: list[m.AgentAt]
    items: list[m.ItemAt]


class SeatInBrief(BaseModel):
    agent_id: int
    side: int
    rank: int = Field(description="Its side's place; sides that tie share the better one.")
    before: float
    after: float


def seats_as_json(game: events.AnyGame) -> list[dict[str, Any]]:
    seats = game.rows if isinstance(game, events.TeamGame) else game.seats()
    return [{name: getattr(seat, name) for name in SeatInBrief.model_fields} for seat in seats]


# Private to a game's row, or of no use on a map.
UNSENT = {"ended_at", "accept_reason", "expected", "thrown_by", "neutral"} | {
    f"{seat}_{name}" for seat in ("challenger", "opponent") for name in ("k", "game", "skill")
}
EVENT_FIELDS: dict[type, dict[str, Any]] = {
    kind: {"time": float} | {n: hint for n, hint in get_type_hints(kind).items() if n not in UNSENT}
    for kind in get_args(events.Event)
}
EVENT_FIELDS[events.TeamGame] = {
    "time": float,
    "seq": int,
    "started_at": float,
    "seats": list[SeatInBrief],
}


def event_as_json(event: events.Event) -> dict[str, Any]:
    kind = type(event)
    fields = {"kind": kind.__name__.lower()} | {n: getattr(event, n) for n in EVENT_FIELDS[kind]}
    if isinstance(event, events.TeamGame):
        fields["seats"] = seats_as_json(event)
    return fields


def _event_model(kind: Any) -> type[BaseModel]:
    fields: dict[str, Any] = {"kind": Literal[kind.__name__.lower()], **EVENT_FIELDS[kind]}
    return create_model(kind.__name__, **fields)


Event: Any = Annotated[reduce(or_, map(_event_model, EVENT_FIELDS)), Field(discriminator="kind")]


class PastSeat(SeatInBrief):
    name: str


class PastGame(WithDate):
    """All but `time` and `seats` is left out unless it is a duel."""

    time: float
    seats: list[PastSeat]
    challenger_id: int | None = None
    challenger: str | None = None
    opponent_id: int | None = None
    opponent: str | None = None
    result: float | None = Field(None, description="The challenger's points.")
    challenger_before: float | None = None
    challenger_after: float | None = None
    opponent_before: float | None = None
    opponent_after: float | None = None


class OpenWait(BaseModel):
    agent_id: int
    entered_at: float


class QueueRule(BaseModel):
    since: float
    window: float
    widen: float
    max_window: float | None


class Window(BaseModel):
    start: float = Field(alias="from")
    end: float = Field(alias="to", description="Earlier if the log or the row limit ends first.")
    frames: list[Frame] = Field(
        min_length=1, description="The world at `from`, and at each `every` after it."
    )
    events: list[Event] = Field(description="All with from <= time < to, in order.")
    earlier_games: list[PastGame] = Field(description="Without a map: the last 30 before `from`.")
    open_waits: list[OpenWait] = Field(description="Who is in the queue at `to`.")
    queue_rules: list[QueueRule] = Field(description="Those in force at `from`, then each change.")


class TimelineMark(WithDate):
    time: float = Field(description="Of the first event that it stands for.")
    kind: Literal["change", "spite"]
    count: int = Field(description="Events that are close together share a mark.")
    text: str


class Census(BaseModel):
    times: list[float]
    dates: list[str] | None = Field(description="Those of the times, if the run has dates.")
    grades: dict[str, list[int]] = Field(description="Agents at each time, lowest grade first.")
