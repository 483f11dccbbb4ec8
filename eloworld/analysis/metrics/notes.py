"""What must be said beside metrics: why one has no value, and who is counted in a grade."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from eloworld.analysis.metrics.by_group import AnyRow
from eloworld.analysis.metrics.definitions import OF_TRUE_RATINGS
from eloworld.analysis.metrics.registry import METRICS, base_name
from eloworld.analysis.metrics.selection import Measure, Selection
from eloworld.analysis.sampling.agent_columns import has_true_ratings
from eloworld.option_names import unless_on_page
from eloworld.store.runs.catalog import Run


def grades_of_a_run() -> str:
    return (
        "A grade holds whoever is in it at the time, so its values do not follow the same players."
    ) + unless_on_page(" To follow those who were in it at --from, use --by grade.")


def grades_of_a_sweep() -> str:
    return (
        "Each setting is grouped by its own grades, so a grade's difference compares different "
        "players, and does not say who gained."
    ) + unless_on_page(" To follow the same players, use --by grade.")


class MissingValues:
    """Collects the chosen metrics that lack a final value, by cause."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._names: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, run: Run, final_rows: Iterable[AnyRow]) -> None:
        values: defaultdict[str, list[float | None]] = defaultdict(list)
        of_the_world = set[str]()
        for row in final_rows:
            if row.value is not None and row.cohort is None:
                of_the_world.add(base_name(row.name))
            # An empty grade is too usual to be worth a note.
            if Measure.of(row) in self._selection and (row.grade is None or row.value is not None):
                values[base_name(row.name)].append(row.value)
        for name in self._selection.metrics:
            if name in of_the_world and name not in values:
                self._names["cohorts are chosen, as it describes the whole world"][name] = None
            elif None in values.get(name, [None]):
                self._names[self._cause(name, run)][name] = None

    def notes(self, explained: Collection[str] = ()) -> Iterator[str]:
        for cause, every_name in self._names.items():
            if names := [name for name in every_name if name not in explained]:
                verb = "has" if len(names) == 1 else "have"
                yield f"{', '.join(names)} {verb} no value where {cause}."
        own = [name for name in self._selection.metrics if name not in METRICS.built_in]
        if own and set(self._selection.by) - {"cohort"}:
            yield f"Only built-in metrics are taken by fixed groups, and not {', '.join(own)}."

    def _cause(self, name: str, run: Run) -> str:
        metric = self._selection.metrics[name]
        if not metric.applies_to(run):
            return metric.inapplicable_if
        if name in OF_TRUE_RATINGS and not has_true_ratings(run):
            return f"game.dice is {run.settings.game.dice}: only logistic gives true ratings"
        return metric.undefined_if
