"""Changing a run's rules from some time on: by resuming it, or in a fork that copies its past."""

from collections.abc import Mapping
from itertools import count
from typing import Any, NamedTuple

from eloworld import progress
from eloworld.engine.records import Batch, Origin
from eloworld.errors import EloworldError, InputError, PluginError, notices
from eloworld.history.log import LogReader
from eloworld.history.playback import check_time
from eloworld.runs.plugins import fingerprints_of, load_installed_plugins, warn_of_edited_plugins
from eloworld.runs.verification.discrepancy import Discrepancy
from eloworld.runs.verification.resimulation import Resimulation
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import differences, dotted, leaves, nest
from eloworld.scenario.sections import Change
from eloworld.scenario.settings import Scenario
from eloworld.scenario.toml_text import toml_value
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, When, read_run, simulated, time_of
from eloworld.store.runs.plugin_uses import Fingerprints
from eloworld.store.runs.status import Status
from eloworld.version import RULES_VERSION

OF_THE_WHOLE_RUN = ("changes", "until")  # keys that are edited, not changed from a time on


class Past(NamedTuple):
    """A run up to some time, rebuilt and found to be the same as what it stored."""

    parent_id: int
    origin: Origin
    batch: Batch  # the world at that time, with no events
    plugins: Fingerprints  # from before it was rebuilt, which may fill their caches


def fork_time(run: Run, at: When) -> float:
    simulated(run, "forked")
    try:
        return ticks(check_time(run, time_of(run, at))) / TICKS_PER_UNIT
    except InputError as error:
        raise InputError(f"at: {error}") from None


def change_name(scenario: Scenario, at: float) -> str:
    """The name for a change that is added at this time."""
    stem = f"at_{at:.15g}".replace(".", "_")
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in scenario.changes)


def as_change(scenario: Scenario, at: float, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that edit the scenario so that these settings hold from this time on."""
    keys = nest(settings)
    edits: dict[str, Any] = {name: keys.pop(name) for name in OF_THE_WHOLE_RUN if name in keys}
    change = {"reset": keys.pop("reset")} if "reset" in keys else {}
    if change := change | ({"set": keys} if keys else {}):
        edits[f"changes.{change_name(scenario, at)}"] = {"at": at, **change}
    return edits


def repeated_change(scenario: Scenario, at: float, settings: Mapping[str, Any]) -> Change | None:
    """The change that was last added before this time, if these settings would add it again."""
    added = [c for name, c in scenario.changes.items() if name.startswith("at_") and c.at <= at]
    name, edits = change_name(scenario, at), as_change(scenario, at, settings)
    if not added or f"changes.{name}" not in edits:
        return None
    new, last = build_scenario(scenario, edits).changes[name], added[-1]
    return last if (new.set, new.reset) == (last.set, last.reset) else None


def unless_repeated(
    run: Run, until: float | None, settings: Mapping[str, Any]
) -> Mapping[str, Any]:
    """A `resume` that is repeated, as after Ctrl-C, goes on and does not make its change twice."""
    if not (earlier := repeated_change(run.settings, run.time, settings)):
        return settings
    others = {key: value for key, value in nest(settings).items() if key in OF_THE_WHOLE_RUN}
    end = others.get("until") if until is None else until
    has_same_end = run.status != Status.FINISHED if end is None else end == run.until
    if not has_same_end and earlier.at != run.time:
        return settings
    notices.warning(
        f"run {run.id} already has this change, from time {earlier.at:.15g}, so it is not made "
        f"again; to repeat it, schedule it as changes.NAME with at = {run.time:.15g}"
    )
    return others


def changed_scenario(
    scenario: Scenario, at: float, edits: Mapping[str, Any], until: float | None = None
) -> Scenario:
    """Its plain run gives the scenario's log before `at`. `edits` come from `as_change`."""
    changed = build_scenario(scenario, edits, until)
    if changed.until < at:
        raise InputError(f"until: must not be before {at:.15g}, which the run has already reached")
    pasts = [
        {(e.tick, e.name): (e.effect, e.seeding) for e in each.timeline.changes(0, at)}
        for each in (scenario, changed)
    ]
    for tick, name in sorted({*pasts[0], *pasts[1]}):
        if pasts[0].get((tick, name)) != pasts[1].get((tick, name)):
            raise InputError(
                f"changes.{name}: this would alter the past, at time {tick / TICKS_PER_UNIT:.15g}; "
                f"fork at that time, or end it with changes.{name}.until={at:.15g} and add another"
            )
    return changed


def rebuild_past(database: Database, run: Run, at: float) -> Past:
    """Simulate the run again up to this time, comparing every row. Nothing is stored."""
    problem = f"run {run.id} cannot be forked, since its past cannot be rebuilt exactly"
    if run.rules_version != RULES_VERSION:
        raise EloworldError(
            f"{problem}: it followed version {run.rules_version} of the rules, and this release "
            f"follows version {RULES_VERSION}"
        )
    load_installed_plugins()
    with database.read() as connection, progress.stage("rebuilding the past"):
        log = LogReader(connection, read_run(connection, run.id))
        try:
            resimulation = Resimulation(log)
            plugins = fingerprints_of(run.settings)
            warn_of_edited_plugins(run, plugins, "a fork follows the new code")
            resimulation.check_up_to(at, extras_before=at)
        except (Discrepancy, PluginError) as cause:
            raise EloworldError(
                f"{problem} (has a plugin changed?): {cause}. Nothing was stored"
            ) from None
        return Past(run.id, log.origin(), resimulation.simulation.take_batch(), plugins)


def added_keys(parent: Run, fork: Run) -> list[str]:
    """The KEY=VALUE texts with which the fork was made."""
    old, new = (run.settings.model_dump(include={"changes"}) for run in (parent, fork))
    added = new["changes"].pop(change_name(parent.settings, fork.forked_at or 0), {})
    reset = {key: value for key, value in (added.get("reset") or {}).items() if value is not None}
    keys = [*leaves(added.get("set", {})), *leaves(reset, ("reset",))]
    keys += [
        (key, False if now is None and len(key) == 2 else now)
        for key, _, now in differences(old, new)
    ]
    return [f"{dotted(key)}={toml_value(value)}" for key, value in keys]
