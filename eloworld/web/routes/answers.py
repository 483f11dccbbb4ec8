"""What if a rule changed? Asking, and reading the answer."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from eloworld.analysis.sampling.fixed_groups import check_grouping
from eloworld.errors import EloworldError, InputError
from eloworld.store.runs.catalog import is_import
from eloworld.store.runs.current import current_run
from eloworld.web.context import HasHungUp, Shared
from eloworld.web.downloads import download
from eloworld.web.reading.sweeps import SweepState
from eloworld.web.requests import NewWhatIf
from eloworld.web.responses import Warnings
from eloworld.web.routes.sweeps import NamedSweep, started
from eloworld.web.tasks.answering import SweepAnswer, answer_sweep
from eloworld.web.tasks.sweeping import enrol_whatif, plan_whatif

router = APIRouter(tags=["What if?"])
OR_HTML: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}}}}


class StartedWhatIf(BaseModel):
    sweep: SweepState | None = Field(description="Null if the change can do nothing.")
    idle: list[str] = Field(description="A sentence for each part of it that can do nothing.")
    warnings: Warnings


@router.post("/whatif", response_model=StartedWhatIf, status_code=201)
def ask_whatif(shared: Shared, body: NewWhatIf, response: Response, has_hung_up: HasHungUp) -> Any:
    """Queue the sweep that tries a change, `set` or `vary`, on a run, real games or a preset.

    For real games, a world is fitted first. Repeating a request finds the same sweep.
    """
    if body.run is not None and "scenario" in body.model_fields_set:
        raise InputError("scenario: give a run or a preset, not both")
    shared.dispatcher.refuse_if_full()
    run = None if body.run is None else current_run(shared.database, body.run)
    # Only the fit goes on for a caller who has left. A sweep stored then would wait for ever.
    fit = shared.questions.lasting(plan_whatif, has_hung_up)
    planned = fit(run, body, shared.limits) if run and is_import(run) else None
    enrol = shared.preparations.of(enrol_whatif)
    sweep, idle, warnings = enrol(run, body, shared.limits, shared.plugin_digests, planned)
    if sweep and has_hung_up():
        shared.dispatcher.stop_sweep(sweep)  # asking again, as a reload does, resumes it
        raise EloworldError("the request was withdrawn")
    state = sweep and started(shared, response, sweep, warnings)
    return {"sweep": state, "idle": idle, "warnings": warnings}


@router.get("/sweeps/{sweep}/answer", response_model=SweepAnswer, responses=OR_HTML)
def read_answer(
    shared: Shared,
    sweep: NamedSweep,
    has_hung_up: HasHungUp,
    by: Annotated[str | None, Query(description="rating, skill, games, grade or cohort.")] = None,
    page: Annotated[bool, Query(description="The whole page, with its plots.")] = False,
    form: Annotated[Literal["json", "html"], Query(alias="format")] = "json",
) -> Any:
    """Who gains and who pays under each setting, from the runs that have finished."""
    check_grouping(by)
    answer = shared.questions.lasting(answer_sweep, has_hung_up)(sweep, by, page or form == "html")
    return download(f"answer-{sweep.id}.html", answer.html or "") if form == "html" else answer
