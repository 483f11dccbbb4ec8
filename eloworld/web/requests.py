"""The JSON that the API takes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from eloworld.scenario.limits import MAX_NAME, MAX_SEED, MAX_TIME, TICK
from eloworld.sweeps.values import USUAL_SEEDS

Until = Annotated[
    float | None, Field(ge=TICK, le=MAX_TIME, description="The time at which to end.")
]
Name = Annotated[str | None, Field(description="Unique; by default based on the scenario's.")]
STRICT = "Refuse, with 409, what would get `warnings`."
Keys = dict[str, Any] | list[str]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Resumption(Body):
    until: Until = None


class NewRules(Resumption):
    set: Keys = Field(
        {},
        description='Scenario keys, as {"rating.k": 16} or, like --set, as ["rating.k=16"].',
        examples=[{"rating.k": 16}],
    )
    strict: bool = Field(False, description=STRICT)


class NewWorld(NewRules):
    scenario: str = Field("classic", max_length=MAX_NAME, description="A preset's name.")
    agents: int | None = Field(None, ge=1, description="Scale the starting cohorts to this many.")
    name: Name = None


class NewRun(NewWorld):
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Random if omitted.")


class NewFork(NewRules):
    at: float = Field(ge=0, le=MAX_TIME, description="The past is kept up to here.", examples=[10])
    name: Name = None


class NewGrid(NewRules):
    vary: dict[str, list[Any]] | list[str] = Field(
        {},
        description='As {"rating.k": [16, 32]} or, like --vary, as ["rating.k=16,32"].',
        examples=[{"rating.k": [16, 32]}],
    )
    seeds: int = Field(USUAL_SEEDS, ge=1, description="The number of runs of each setting.")


class NewSweep(NewGrid, NewWorld):
    pass


class NewFutures(NewGrid, NewFork):
    pass


class NewWhatIf(NewGrid):
    run: int | str | None = Field(None, description="A run's id or name, or else give `scenario`.")
    scenario: str = Field("classic", max_length=MAX_NAME, description="A preset's name.")
    now: Keys = Field({}, description="Corrections to today's rules, in the form of `set`.")
    at: float | None = Field(None, ge=0, le=MAX_TIME, description="When the change comes.")
    name: Name = None


class Rerating(Body):
    system: list[str] = Field([], max_length=20, description="Rating systems; by default all.")
    set: Keys = Field({}, description="Keys of `rating`, `grades` and `changes` to hold fixed.")
    tune: bool = Field(False, description="Fit the other keys on the first 80% of the games.")
    save: str | None = Field(None, description="A name for a new run, rated as the best row.")


class SqlRequest(Body):
    query: str = Field(description="One read-only query.", examples=["select * from runs"])
    limit: int | None = Field(None, ge=1, description="Rows wanted, up to the service's limit.")
    format: Literal["json", "csv"] = "json"
    with_csv: bool = Field(False, description="In JSON, also give the same rows as `csv`.")
    exact: bool = Field(
        False, description="Give as text the numbers that JSON readers round, and infinities."
    )
