"""From a preset or a file, with settings on top, to a validated scenario."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from eloworld.errors import InputError, notices, suggest
from eloworld.files.text import read_text
from eloworld.scenario.crowd import check_crowd
from eloworld.scenario.csv_files.fixtures import read_fixtures
from eloworld.scenario.csv_files.roster import read_roster
from eloworld.scenario.ignored import warn_of_clashes, warn_of_ignored_keys
from eloworld.scenario.matchmaking import Matchmaking, with_implied_pairing
from eloworld.scenario.overrides import (
    Data,
    apportion,
    merge,
    nest,
    plain,
    refuse_mistyped_cohorts,
    value_at,
)
from eloworld.scenario.settings import Scenario
from eloworld.scenario.toml_text import TooDeepError, parse_toml

PRESETS = (
    *("classic", "flat", "growing", "peck2012"),
    *("duel", "arena"),
    *("inflation", "farming", "smurfs", "villages"),
    *("seasons", "queue", "churn", "league"),
    *("squads", "race"),
)
# Levels of resources that a scenario lacks are left out.
ARCHETYPES: dict[str, dict[str, float]] = {
    "fresh": {},
    "hurt": {"health": 0.2, "armor": 0.6, "weapon": 0.8, "ammo": 0.5},
    "equipped": {"health": 1, "armor": 1, "weapon": 1, "ammo": 1},
}
NAMED_TABLES = ("grades", "cohorts", "resources", "items", "changes")


def load_scenario(
    source: str | os.PathLike[str] | Scenario = "classic",
    settings: Mapping[str, Any] | None = None,
    *,
    until: float | None = None,
    agents: int | None = None,
    allow_files: bool = True,
) -> Scenario:
    """Load a preset by name or a TOML file by path, or edit a scenario already loaded.

    `settings` maps dotted keys to values. `agents` scales the starting cohorts to that total.
    Without `allow_files` nothing is read from disk, for input that comes from strangers.
    """
    settings = settings or {}
    scenario = build_scenario(source, settings, until, agents, allow_files)
    warn_of_clashes(scenario, settings, until, agents)
    warn_of_ignored_keys([scenario], settings)
    return scenario


def build_scenario(
    source: str | os.PathLike[str] | Scenario,
    settings: Mapping[str, Any],
    until: float | None = None,
    agents: int | None = None,
    allow_files: bool = True,
) -> Scenario:
    """`load_scenario`, without its warnings about the settings."""
    if isinstance(source, Scenario):
        data = source.model_dump()
    elif isinstance(source, str) and source in PRESETS:
        data = _preset(source)
    elif allow_files and (os.path.exists(source) or Path(source).suffix):
        data = _file(Path(source))
    else:
        what = "preset or file" if allow_files else "preset"
        raise InputError(f"no {what} named '{source}'; {suggest(str(source), PRESETS)}")
    edits = nest({**settings, **({} if until is None else {"until": until})})
    refuse_mistyped_cohorts(data, edits)
    data = merge(data, _files_in(edits, Path() if allow_files else None))
    data = _with_archetypes(data, source if isinstance(source, Scenario) else None)
    scenario = Scenario.from_data(_with_files_read(_without_removed(data)))
    scenario = scenario if agents is None else _scaled(scenario, plain(agents))
    check_crowd(scenario.timeline)  # which checks its changes too
    _check_games_form(scenario)
    return scenario


def _check_games_form(scenario: Scenario) -> None:
    """Once the cohorts are scaled, and with those that changes add."""
    match, every = scenario.match, scenario.timeline.rules
    sizes = range(match.size, 0, -1)
    if not (match.is_duel or any(rules.can_seat(size) for rules in every for size in sizes)):
        keys = ", ".join(f"cohorts.{name}" for name in scenario.timeline.cohorts)
        raise InputError(
            f"match: no game can be formed: {match.describe()}, and the count and party of {keys} "
            "cannot fill such sides"
        )


def refuse_files(settings: Mapping[str, Any]) -> None:
    """For settings that come from strangers, whatever they are then applied to."""
    _files_in(nest(settings), None)


def _preset(name: str) -> Data:
    text = files(__package__).joinpath("presets", f"{name}.toml").read_text(encoding="utf-8")
    data = {"name": name, **tomllib.loads(text)}
    return data if name == "classic" else _on_its_base(data)


def _file(path: Path) -> Data:
    try:
        data = plain(parse_toml(read_text(path)))
    except TooDeepError:
        raise TooDeepError(path) from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    return _on_its_base({"name": path.stem, "description": "", **_files_in(data, path.parent)})


def _on_its_base(data: Data) -> Data:
    parent = data.pop("extends", None)
    if parent == "none":
        return data | {"extends": None}
    if parent is not None and parent not in PRESETS:
        raise InputError(f"extends: no preset '{parent}'; {suggest(str(parent), PRESETS)}")
    base = _preset(parent or "classic")
    if parent is None and "cohorts" in data:
        del base["cohorts"]
    if parent is not None:
        refuse_mistyped_cohorts(base, data)
    if _is_new_grade_scale(data.get("grades"), base["grades"]):
        del base["grades"]
    return merge(base, data)


def _is_new_grade_scale(grades: Any, old: Data) -> bool:
    """Whether the grades have only new names, and a top grade of their own."""
    return (
        isinstance(grades, dict)
        and grades.keys().isdisjoint(old)
        and any(isinstance(g, dict) and g.get("up_to", "none") == "none" for g in grades.values())
    )


def _cohort_tables(data: Data) -> Iterator[tuple[str, Data]]:
    cohorts = data.get("cohorts")
    for name, cohort in cohorts.items() if isinstance(cohorts, dict) else ():
        if isinstance(cohort, dict):
            yield f"cohorts.{name}", cohort
    changes = data.get("changes")
    for name, change in changes.items() if isinstance(changes, dict) else ():
        if isinstance(edits := value_at(change, ("set",)), dict):
            yield from ((f"changes.{name}.set.{k}", each) for k, each in _cohort_tables(edits))


def _files_in(data: Data, folder: Path | None) -> Data:
    """Place each file in its folder. It is read last, once a roster's `columns` are known."""
    if _is_path(fixtures := value_at(data, ("schedule", "fixtures"))):
        data["schedule"]["fixtures"] = _placed("schedule.fixtures", fixtures, folder)
    if fixtures is not None:  # before the merge, so that it overrules an inherited pairing
        data["schedule"] = with_implied_pairing(data["schedule"])
    for key, cohort in _cohort_tables(data):
        if _is_path(path := cohort.get("roster")):
            if "count" in cohort:
                notices.warning(f"{key}.count has no effect: the roster gives the cohort's size")
            cohort.update(roster=_placed(f"{key}.roster", path, folder), count=None)
    return data


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike) and value != "none"


def _placed(key: str, path: Any, folder: Path | None) -> Path:
    if folder is None:
        raise InputError(f"{key}: file paths are not allowed here")
    return Path(folder, path)


def _with_files_read(data: Data) -> Data:
    """Replace each file's path by its rows, so that the scenario stands alone."""
    if isinstance(fixtures := value_at(data, ("schedule", "fixtures")), Path):
        data["schedule"]["fixtures"] = read_fixtures(fixtures)
    for key, cohort in _cohort_tables(data):
        columns = cohort.pop("columns", None)
        if isinstance(cohort.get("roster"), Path):
            cohort["roster"] = read_roster(
                cohort["roster"], columns, cohort=key.partition("cohorts.")[2]
            )
            cohort["count"] = len(cohort["roster"]) if cohort["count"] is None else cohort["count"]
        elif columns is not None:
            raise InputError(f"{key}.columns: this needs a roster file; set {key}.roster too")
    return data


def _with_archetypes(data: Data, loaded: Scenario | None) -> Data:
    """Give the archetypes their usual levels of new resources, and forget removed ones."""
    if stands_alone := data.get("extends", "classic") is None:
        del data["extends"]
    if stands_alone and value_at(data, ("spite", "archetypes")) is not None:
        return data
    resources = data.get("resources")
    present = {k for k, v in resources.items() if v} if isinstance(resources, dict) else set()
    known = set(loaded.resources if loaded else ())
    archetypes = {
        name: {resource: level for resource, level in levels.items() if resource in present - known}
        for name, levels in ARCHETYPES.items()
        if loaded is None or name in loaded.spite.archetypes
    }
    data = merge({"spite": {"archetypes": archetypes}}, data)
    for resource in known - present:
        with suppress(TypeError, AttributeError):  # validation names a table that is no table
            for levels in filter(None, data["spite"]["archetypes"].values()):
                levels.pop(resource, None)
    return data


def _without_removed(data: Data) -> Data:
    """`cohorts.low = false` takes an inherited entry away."""

    def kept(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {name: entry for name, entry in table.items() if entry is not False}

    data = {key: kept(value) if key in NAMED_TABLES else value for key, value in data.items()}
    for way in Matchmaking.__subclasses__():
        if data.get(way.name) is False:
            del data[way.name]
    spite = data.get("spite")
    if isinstance(spite, dict) and "archetypes" in spite:
        data["spite"] = {**spite, "archetypes": kept(spite["archetypes"])}
    return data


def _scaled(scenario: Scenario, agents: int) -> Scenario:
    if type(agents) is not int:
        raise InputError(f"agents: must be a whole number, not {agents!r}")
    starting = {name: each for name, each in scenario.cohorts.items() if each.joins_at == 0}
    listed = sum(len(cohort.roster or ()) for cohort in starting.values())
    counts = {name: cohort.count for name, cohort in starting.items() if cohort.roster is None}
    if listed and counts and agents <= listed:
        raise InputError(f"agents: must be more than the {listed:,} listed in rosters")
    shares = apportion(counts, agents - listed if counts else agents)
    cohorts = {name: {"count": count} for name, count in shares.items()}
    return Scenario.from_data(merge(scenario.model_dump(), {"cohorts": cohorts}))
