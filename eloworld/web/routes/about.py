"""What the service is and offers."""

from functools import cache
from typing import Any

from fastapi import APIRouter

from eloworld.model.registry import RATING_SYSTEMS, STRATEGIES
from eloworld.scenario.loading import PRESETS, load_scenario
from eloworld.version import __version__
from eloworld.web import responses
from eloworld.web.context import Shared
from eloworld.web.paging import Page, Paging
from eloworld.web.routes.sql import sql_refusal

router = APIRouter(tags=["Service"])


@router.get("/service", response_model=responses.Service)
def read_service(shared: Shared) -> Any:
    """The version, the database, the limits, and the available strategies and rating systems."""
    return {
        "version": __version__,
        "database": shared.database.label,
        "dialect": shared.database.engine.dialect.name,
        "workers": shared.dispatcher.workers,
        "sql_refusal": sql_refusal(shared),
        "strategies": STRATEGIES.names,
        "rating_systems": RATING_SYSTEMS.names,
        "limits": shared.limits,
    }


@router.get("/scenarios", response_model=Page[responses.Preset])
def list_scenarios(pager: Paging) -> Any:
    """The presets, each with all its keys."""
    return pager.of_all(list(map(_preset, PRESETS)))


@cache
def _preset(name: str) -> responses.Preset:
    scenario = load_scenario(name, allow_files=False)
    return responses.Preset(
        name=name,
        description=scenario.description,
        agents=scenario.starting_agents,
        settings=scenario.model_dump(),
    )
