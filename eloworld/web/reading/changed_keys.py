"""What sets a run apart from others of its scenario."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from eloworld.scenario.loading import PRESETS, load_scenario
from eloworld.scenario.overrides import differences, dotted
from eloworld.scenario.toml_text import toml_value
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import
from eloworld.store.schema import run_settings

SHOWN_ELSEWHERE = {"name", "description", "until"}
LONGEST_VALUE = 200


def changed_keys(database: Database, runs: Sequence[Run]) -> dict[int, dict[str, str]]:
    """By run id: the keys that its sweep varies, then those that differ from its preset's."""
    changed: dict[int, dict[str, str]] = {run.id: {} for run in runs}
    query = sa.select(run_settings).where(run_settings.c.run_id.in_(changed))
    with database.read() as connection:
        for run_id, key, value in sorted(map(tuple, connection.execute(query))):
            changed[run_id][key] = _shortened(value)
    for run in runs:
        if run.scenario in PRESETS and not is_import(run):
            settings = run.settings.model_dump(exclude=SHOWN_ELSEWHERE)
            for path, _, value in differences(_preset(run.scenario), settings):
                changed[run.id].setdefault(dotted(path), _shortened(toml_value(value)))
    return changed


@cache
def _preset(name: str) -> dict[str, Any]:
    return load_scenario(name, allow_files=False).model_dump(exclude=SHOWN_ELSEWHERE)


def _shortened(value: str) -> str:
    return value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"
