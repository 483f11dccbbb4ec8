"""Metrics and comparisons as tables of text, for the terminal and the report alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from eloworld.analysis.comparison import Comparison
from eloworld.analysis.intervals import show_number
from eloworld.analysis.registry import MATRICES, METRICS, base_name
from eloworld.analysis.selection import Measure, Selection
from eloworld.store.metric_rows import MetricRow

KEY = (
    "Each mean over seeds is given ± its 95% interval (Student's t). A difference is from the "
    "first setting, paired by seed; * marks one whose interval excludes 0, as 1 in 20 will by "
    "chance alone."
)


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    labels: int = 1  # so many columns hold names; the rest hold numbers


def final_tables(selection: Selection, rows: Iterable[MetricRow]) -> Iterator[Table]:
    """A table for each family and each matrix, without what is undefined throughout."""
    values = {Measure.of(row): row.value for row in selection.pick(rows) if row.value is not None}
    groups: defaultdict[str, list[Measure]] = defaultdict(list)
    for measure in selection.readable(values):
        name = base_name(measure.name)
        groups[name if name in MATRICES else METRICS[name].family].append(measure)
    for group, measures in groups.items():
        names = list(dict.fromkeys(measure.name for measure in measures))
        slices = sorted({each._replace(name=names[0]) for each in measures}, key=selection.order)
        if group in MATRICES:
            others = (name.partition(":")[2] for name in names)
            lines = [
                [each.cohort or each.grade or "", *(_cell(values, name, each) for name in names)]
                for each in slices
            ]
            corner = "from \\ to" if group == "transition_to" else "challenged \\ challenger"
            yield Table(_title(group), [corner, *others], lines)
        else:
            lines = [[name, *(_cell(values, name, each) for each in slices)] for name in names]
            yield Table(group.capitalize(), ["metric", *(each.who for each in slices)], lines)


def comparison_tables(comparison: Comparison) -> dict[str, Table]:
    """A table for each metric."""
    columns = ["who", "setting", "seeds", "mean", "difference"]
    if len(comparison.settings) == 1:
        columns.pop()
    tables = {}
    for name, measures in comparison.by_metric().items():
        lines = [
            [
                *(measure.who, each.setting.label, each.show_seeds()),
                *(each.value.show(), each.show_difference()),
            ][: len(columns)]
            for measure, estimates in measures.items()
            for each in estimates
        ]
        tables[name] = Table(_title(name), columns, lines, labels=2)
    return tables


def _cell(values: Mapping[Measure, float], name: str, of: Measure) -> str:
    return show_number(values.get(of._replace(name=name)))


def _title(name: str) -> str:
    return f"{name}: {METRICS[base_name(name)].label}"
