"""What `metrics --sweep` gives: each run's values beside its setting, ready for a data frame."""

from collections.abc import Sequence
from typing import Any

from eloworld import progress
from eloworld.analysis.metrics.registry import CUSTOM, METRICS
from eloworld.analysis.metrics.selection import Measure, Scope
from eloworld.analysis.sweep_measuring import SweepMeasurer
from eloworld.analysis.sweep_runs import SettingRuns, pairing_seed
from eloworld.scenario.overrides import leaves, nest, parse_value, value_at
from eloworld.scenario.toml_text import toml_value
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.sweeps import Sweep


@progress.stage("measuring")
def tidy_rows(
    database: Database, sweep: Sweep, scope: Scope, over_time: bool
) -> tuple[Rows, list[str]]:
    """With caveats. By metric, so that the first rows show every column's type to a data frame."""
    if not scope.metrics and sweep.metrics:
        own = (name for name, each in METRICS.plugins.items() if each.family == CUSTOM)
        scope = scope._replace(metrics=[*sweep.metrics, *own])
    measurer = SweepMeasurer(database, sweep, scope)
    selection, settings = measurer.selection, [each for each in measurer.settings if each.runs]
    keys, places = list(sweep.varied), {each: place for place, each in enumerate(settings)}
    columns = [_of_one_type(settings, key) for key in keys]
    found = []
    for setting, run, finals, every in measurer.measure(over_time, False):
        place, seed = places[setting], pairing_seed(sweep, run)
        for row in every if over_time else finals:
            order = selection.order(measure := Measure.of(row))
            cells = {"time": row.time, "cohort": row.cohort, "grade": row.grade}
            cells |= {"group": selection.group_of(measure), "name": row.name, "value": row.value}
            first = run.id, seed, *(column[place] for column in columns)
            found.append(((order[0], seed, place, order, row.time), first, cells))
    found.sort(key=lambda each: each[0])
    has_grades = any(cells["grade"] for _, _, cells in found)
    last = [*["time"] * over_time, "cohort", *["grade"] * has_grades]
    last += [*["group"] * bool(selection.by), "name", "value"]
    titles = [f"scenario.{key}" if key in last else key for key in keys]
    rows = ((*first, *(cells[name] for name in last)) for _, first, cells in found)
    return Rows(["run_id", "seed", *titles, *last], rows), measurer.caveats()


def _of_one_type(settings: Sequence[SettingRuns], key: str) -> list[Any]:
    """Whole numbers, fractions or truth values, with null for none; else text."""
    labels = [_label(setting, key) for setting in settings]
    values = [None if label == "none" else parse_value(label) for label in labels]
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return [None if value is None else float(value) for value in values]
    return values if kinds in ({int}, {float}, {bool}) else labels


def _label(setting: SettingRuns, key: str) -> str:
    """An unchanged setting has the value that its runs used."""
    if not setting.is_unchanged or key == "future":
        return setting.values[key]
    scenario, [(path, _)] = setting.runs[0].settings, leaves(nest({key: 0}))
    rules = scenario.timeline.rules_at(setting.span.end).model_dump()
    value = value_at(rules | scenario.model_dump(include={"changes"}), path)
    return value if isinstance(value, str) else toml_value(value).strip('"')
