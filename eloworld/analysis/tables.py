"""Metrics and comparisons as tables of text, for the terminal and the report alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from eloworld.analysis.intervals import show_number
from eloworld.analysis.metrics.by_group import AnyRow
from eloworld.analysis.metrics.registry import MATRICES, base_name
from eloworld.analysis.metrics.selection import Measure, Selection
from eloworld.markup import html_table, tag


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]
    labels: int = 1  # so many columns hold names; the rest hold numbers
    note: str = ""  # what the numbers mean

    def html(self) -> str:
        caption = f"{self.title}. {self.note}" if self.note else self.title
        return html_table(caption, self.columns, self.rows, f"labels-{self.labels}")


def as_html(heading: str, tables: Iterable[Table], notes: Iterable[str]) -> str:
    """A fragment, for a notebook."""
    parts = tag("h4", heading), *map(Table.html, tables), *(tag("p", note) for note in notes)
    return "\n".join(parts)


def final_tables(selection: Selection, rows: Iterable[AnyRow]) -> Iterator[Table]:
    """A table for each family and each matrix, without what is undefined throughout."""
    values = {Measure.of(row): row.value for row in selection.pick(rows) if row.value is not None}
    groups: defaultdict[str, list[Measure]] = defaultdict(list)
    for measure in selection.readable(values):
        name = base_name(measure.name)
        groups[name if name in MATRICES else selection.metric(name).family].append(measure)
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
            yield Table(title_of(selection, group), [corner, *others], lines)
        else:
            lines = [[name, *(_cell(values, name, each) for each in slices)] for name in names]
            columns = ["metric", *(each.who for each in slices)]
            yield Table(group.capitalize(), columns, lines, note=_directions(selection, names))


def _directions(selection: Selection, names: Iterable[str]) -> str:
    by_direction: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        if better := selection.metric(name).better:
            by_direction[better].append(name)
    return " ".join(
        f"{better.capitalize()} is better: {', '.join(its)}."
        for better, its in by_direction.items()
    )


def _cell(values: Mapping[Measure, float], name: str, of: Measure) -> str:
    return show_number(values.get(of._replace(name=name)))


def title_of(selection: Selection, name: str) -> str:
    return f"{name}: {selection.metric(name).label}"
