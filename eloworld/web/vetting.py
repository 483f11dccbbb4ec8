"""A stranger's scenario keys: parsed, kept from files, held to the limits, and warned about."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eloworld.errors import InputError, collecting_warnings
from eloworld.scenario.loading import build_scenario, load_scenario, refuse_files
from eloworld.scenario.overrides import merge, nest, parse_assignments
from eloworld.scenario.settings import Scenario
from eloworld.web.errors import WarnedError
from eloworld.web.limits import Limits
from eloworld.web.requests import Keys, NewRun


@contextmanager
def heeding_warnings(is_strict: bool) -> Iterator[list[str]]:
    """Gives the block's warnings, each once, when it has ended. Store nothing within it."""
    warnings: list[str] = []
    try:
        with collecting_warnings() as found:
            yield warnings
    except RecursionError:
        raise InputError("set: the settings are nested too deeply") from None
    warnings += dict.fromkeys(found)
    if is_strict and warnings:
        raise WarnedError(*warnings)


def vetted_keys(keys: Keys, base: Scenario, until: float | None, limits: Limits) -> dict[str, Any]:
    """Every request's keys pass through here. They are then safe to load on top of `base`."""
    settings = parse_assignments(keys) if isinstance(keys, list) else keys
    refuse_files(settings)
    data = merge(base.model_dump(include={"changes", "until"}), nest(settings))
    limits.check_changes(data["changes"], until or data["until"])
    return settings


def preset_named(name: str) -> Scenario:
    return build_scenario(name, {}, allow_files=False)


def scenario_of(body: NewRun, limits: Limits) -> Scenario:
    settings = vetted_keys(body.set, preset_named(body.scenario), body.until, limits)
    scenario = load_scenario(body.scenario, settings, until=body.until, agents=body.agents)
    limits.check(scenario)
    return scenario
