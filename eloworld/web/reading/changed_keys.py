"""What sets a run apart from others of its scenario."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from eloworld.analysis.sweep_runs import ADDED_CHANGE
from eloworld.imports.settings import import_scenario
from eloworld.scenario.loading import NAMED_TABLES, PRESETS, load_scenario
from eloworld.scenario.overrides import differences, dotted
from eloworld.scenario.toml_text import toml_value
from eloworld.store import schema
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import
from eloworld.store.runs.sweeps import settings_by_run
from eloworld.web.reading.changes_in_words import describe_changes

SHOWN_ELSEWHERE = {"name", "description", "until"}
LONGEST_VALUE = 200


def changed_keys(database: Database, runs: Sequence[Run]) -> dict[int, dict[str, str]]:
    """By run id: the keys that its sweep varies, then those that differ from its preset's."""
    changed = settings_by_run(database, schema.runs.c.id.in_([run.id for run in runs]))
    for run in runs:
        if is_import(run) or run.scenario in PRESETS:
            usual = _usual(None if is_import(run) else run.scenario)
            for path, old, new in differences(usual, run.settings.model_dump(include=set(usual))):
                is_removed = new is None and isinstance(old, dict) and path[0] in NAMED_TABLES
                if path[0] == "changes" and isinstance(new, dict):
                    new = {key: each for key, each in new.items() if each != {}}
                text = toml_value(False if is_removed and len(path) == 2 else new)
                changed[run.id].setdefault(dotted(path), text)
    return {run.id: {key: _shortened(v) for key, v in changed[run.id].items()} for run in runs}


def own_changes(run: Run, changed: Collection[str]) -> dict[str, list[str]]:
    """By name, in words: those that were added on the way, or are among its changed keys."""
    return {
        name: phrases
        for name, phrases in describe_changes(run.settings).items()
        if ADDED_CHANGE.fullmatch(name) or dotted(("changes", name)) in changed
    }


@cache
def _usual(preset: str | None) -> dict[str, Any]:
    """A preset's keys, or else those that an import takes, with their defaults."""
    if preset is None:
        return import_scenario({}, "import", 2, 1, False).model_dump(include={"rating", "changes"})
    return load_scenario(preset, allow_files=False).model_dump(exclude=SHOWN_ELSEWHERE)


def _shortened(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"
