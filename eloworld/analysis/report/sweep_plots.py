"""The figures of a sweep's report. Each method adds one, named after itself and its metric."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from eloworld.analysis.comparison import Comparison, Estimate
from eloworld.analysis.intervals import Interval, show_number
from eloworld.analysis.metrics.selection import Measure
from eloworld.analysis.report import drawing
from eloworld.analysis.report.drawing import MOST_LOOKS, Look, short
from eloworld.analysis.report.metric_axis import MetricAxis, as_arrays
from eloworld.analysis.report.page import Report
from eloworld.analysis.report.time_axis import TimeAxis
from eloworld.history.log import Array
from eloworld.scenario.overrides import parse_value

TALLEST = 40.0  # inches
FEWEST_ON_A_CURVE = 3
MOST_LABELLED_POINTS = MOST_PANELS = 12


class Line(NamedTuple):
    look: Look
    places: Array
    estimates: list[Estimate]


class SweepPlots:
    def __init__(self, page: Report, comparison: Comparison) -> None:
        self._page, self._comparison = page, comparison
        self._measured, self._varied = comparison.by_metric(), comparison.sweep.varied
        self._metric, self._cohorts = comparison.selection.metric, [*comparison.selection.cohorts]
        self._count = 2 if comparison.baselines else 1  # panels: the means, and the differences
        self._keys = ", ".join(map(short, self._varied))
        numeric = {key: _numbers(labels) for key, labels in self._varied.items()}
        curves = [key for key in numeric if len(numeric[key]) >= FEWEST_ON_A_CURVE]
        curves *= comparison.sweep.is_grid
        self._numeric = numeric
        self._along = max(curves, key=lambda key: len(numeric[key]), default=None)
        self._number = numeric[self._along] if self._along else {}

    def final(self, name: str) -> None:
        """Whichever suit the varied keys."""
        if not self._comparison.sweep.is_grid:
            self.scatter(name)
            return
        if len(self._varied) == 2 and all(len(each) > 1 for each in self._varied.values()):
            self.heatmap(name)
        if self._along and len(self._varied) <= 2:
            self.curve(name)
        else:
            self.means(name)

    def scatter(self, name: str) -> None:
        """Of listed points, in which all the keys differ at once: a panel for each key."""
        (measure, estimates), *_ = self._measured[name].items()
        keys, known = list(self._varied)[:MOST_PANELS], [e for e in estimates if e.value.n]
        caption = (
            f"{self._metric(name).title} [{name}] of {measure.who} against each key: a point for "
            f"each setting, at its mean over seeds.{_only(len(keys), len(self._varied), 'keys')}"
        )
        across, means = min(len(keys), 4), as_arrays(each.value for each in known)[0]
        size = len(keys), 2.2 * -(-len(keys) // across), across
        with self._page.plot(f"scatter:{name}", caption, *size, sharey=True) as panels:
            for key, panel in zip(keys, panels, strict=False):
                labels, numbers = [each.setting.values[key] for each in known], self._numeric[key]
                places = numbers or {label: n for n, label in enumerate(self._varied[key])}
                panel.plot([places[each] for each in labels], means, "o", markersize=3)
                if not numbers:
                    panel.set_xticks(list(places.values()), list(map(short, places)), rotation=30)
                panel.set_xlabel(short(key))
            panels[0].set_ylabel(drawing.axis_label(self._metric(name).label))

    def means(self, name: str) -> None:
        settings, measures = self._comparison.settings, self._measured[name]
        looks = drawing.looks_of(list(measures), self._cohorts)
        height = min(1.25 + len(settings) * (0.14 + 0.11 * len(looks)), TALLEST)
        caption = self._caption(name, "") + _only(len(looks), len(measures), "groups")
        with self._page.plot(f"means:{name}", caption, self._count, height, sharey=True) as panels:
            for place, (measure, look) in enumerate(looks.items()):
                rows = np.arange(len(settings)) + 0.7 * ((place + 0.5) / len(looks) - 0.5)
                for part, panel in enumerate(panels):
                    means, lows, highs = as_arrays(each.parts[part] for each in measures[measure])
                    panel.hlines(rows, lows, highs, color=look["color"])
                    panel.plot(means, rows, linestyle="none", **look)
            panels[0].set_yticks(range(len(settings)), [short(each.label) for each in settings])
            panels[0].set_ylim(len(settings) - 0.5, -0.5)
            if self._varied:
                keys = panels[0].figure.suptitle(self._keys, x=0.01)
                keys.set(horizontalalignment="left", fontsize=8, fontstyle="italic")
            for panel in panels:
                panel.tick_params(axis="y", length=0)
                panel.locator_params(axis="x", nbins=5)
                for row in range(1, len(settings), 2):
                    panel.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
            self._scale(panels, "x", name, [e for each in looks for e in measures[each]])
            drawing.legend(panels[0], {measure.who: look for measure, look in looks.items()})

    def curve(self, name: str) -> None:
        """With a second key, its values take the colours in place of the cohorts."""
        measures, along = self._measured[name], str(self._along)
        if len(self._varied) == 1:
            looks = drawing.looks_of(list(measures), self._cohorts)
            lines = {m.who: self._line(look, measures[m]) for m, look in looks.items()}
            self._curves(f"curve:{name}", name, lines, "", len(measures))
            return
        (other,) = self._varied.keys() - {along}
        for figure, measure in _one_figure_each(f"curve:{name}", list(measures)).items():
            each = measures[measure]
            lines = {
                label: self._line(
                    drawing.look(n), [e for e in each if e.setting.values[other] == label]
                )
                for n, label in enumerate(self._varied[other][:MOST_LOOKS])
            }
            self._curves(figure, name, lines, measure.who, len(self._varied[other]), short(other))

    def _curves(
        self, figure: str, name: str, lines: Mapping[str, Line], who: str, of: int, title: str = ""
    ) -> None:
        caption = self._caption(name, who) + _only(len(lines), of, "lines")
        with self._page.plot(figure, caption, self._count) as panels:
            self._draw_lines(panels, name, lines, title)
            for panel in panels:
                panel.set_xlabel(short(str(self._along)))
                drawing.scale_to(panel, sorted(self._number.values()))

    def over_time(self, name: str) -> None:
        courses = {m: each for m, each in self._comparison.courses.items() if m.name == name}
        settings = [each for each in self._comparison.settings if each.runs][:MOST_LOOKS]
        axis = TimeAxis((each.runs[0], each.span) for each in settings)
        measures = [each for each in self._measured[name] if len(courses.get(each, ())) > 1]
        for figure, measure in _one_figure_each(f"over_time:{name}", measures).items():
            lines = {}
            for number, setting in enumerate(settings):
                column = self._comparison.settings.index(setting)
                known = {
                    t: row[column] for t, row in courses[measure].items() if row[column].value.n
                }
                lines[setting.label] = Line(
                    drawing.look(number), np.array([*known]), [*known.values()]
                )
            caption = self._caption(name, f"{measure.who}, over time")
            caption += f" Events are counted from time {settings[0].span.start:,.15g} on."
            if self._count > 1:
                caption += " Where a band in (b) covers 0, these seeds do not tell the two apart."
            caption += axis.remark + _only(len(lines), len(self._comparison.settings), "settings")
            with self._page.plot(figure, caption, self._count) as panels:
                self._draw_lines(panels, name, lines, self._keys)
                for panel in panels:
                    axis.draw(panel)

    def heatmap(self, name: str) -> None:
        comparison, measures = self._comparison, self._measured[name]
        rows, columns = map(len, self._varied.values())
        caption = (
            f"{self._metric(name).label} [{name}]: mean over seeds. * marks a cell that differs "
            f"from its baseline ({comparison.baseline_text}): the 95% interval of the paired "
            "difference excludes 0. A baseline is boxed. Each panel has its own colours."
        )
        across, height = 3 if columns <= 3 else 2 if columns <= 6 else 1, min(0.9 + 0.3 * rows, 5)
        figure = f"heatmap:{name}"
        for measure, panel in self._panel_each(figure, caption, list(measures), across, height):
            cells = [each for each in measures[measure] if not each.setting.is_unchanged]
            grid = dict(zip(np.ndindex(rows, columns), cells, strict=True))
            means = as_arrays(each.value for each in cells)[0].reshape(rows, columns)
            stars = {place: "*" for place, each in grid.items() if each.differs}
            drawing.heatmap(panel, means, self._varied, partial(show_number, digits=3), stars)
            for (row, column), each in grid.items():
                if each.setting in comparison.baselines.values():
                    panel.bar(column, 0.88, 0.88, row - 0.44, fill=False, edgecolor="#999999")
            panel.figure.suptitle(self._metric(name).label, fontsize=9)

    def tradeoff(self, name: str, against: str) -> None:
        ys, xs = self._measured[name], self._measured[against]
        paired = {m: xs[o] for m in ys if (o := m._replace(name=against)) in xs}
        if not paired:
            self._page.caveat(f"No cohort has both {name} and {against}, so they are not plotted.")
            return
        caption = (
            f"{self._metric(name).title} [{name}] against {self._metric(against).title.lower()} "
            f"[{against}]: a point for each setting, at its means over seeds, with 95% intervals."
        )
        if lacking := sorted({m.who for m in (*xs, *ys)} - {m.who for m in paired}):
            caption += f" Not drawn, since one of the two is undefined: {', '.join(lacking)}."
        series = self._series()
        caption += _only(sum(map(len, series.values())), len(self._comparison.settings), "settings")
        if self._along:
            caption += f" Lines and labels follow {self._along}."
        looks = {label: drawing.look(place) for place, label in enumerate(series)}
        own_looks = drawing.looks_of(list(paired), self._cohorts)
        figure = f"tradeoff:{name}:{against}"
        for measure, panel in self._panel_each(figure, caption, list(paired), 3, 2.6):
            x, y = ([each.value for each in side[measure]] for side in (paired, ys))
            labelled: set[str] = set()  # once each, as lines often lie close
            for label, points in series.items():
                look = looks[label] if len(series) > 1 else own_looks[measure]
                look = look | {"linestyle": "-" if self._along else "none"}
                _crosses(panel, [x[n] for n in points], [y[n] for n in points], look)
                for n, text in points.items() if len(points) <= MOST_LABELLED_POINTS else ():
                    if x[n].n and y[n].n and text not in labelled:
                        labelled.add(text)
                        _label_point(panel, text, x[n].mean, y[n].mean, look)
            for axis, each, intervals in ("x", against, x), ("y", name, y):
                scale = MetricAxis(each, self._metric(each), may_omit_zero=True)
                self._fit(panel, axis, scale, intervals)
            if len(series) > 1 and not panel.figure.legends:
                others = (short(key) for key in self._varied if key != self._along)
                drawing.legend(panel, looks, ", ".join(others))

    def _panel_each(
        self, figure: str, caption: str, measures: list[Measure], across: int, row_height: float
    ) -> Iterator[tuple[Measure, Axes]]:
        count = min(len(measures), MOST_LOOKS)
        caption += _only(count, len(measures), "groups")
        across = min(across, 2 if count == 4 else count)
        height = row_height * -(-count // across)
        with self._page.plot(figure, caption, count, height, across) as panels:
            for measure, panel in zip(measures, panels, strict=False):
                title = f"{panel.get_title('left')} {short(measure.who)}"
                panel.set_title(title.strip(), fontweight="bold")
                yield measure, panel

    def _series(self) -> dict[str, dict[int, str]]:
        """Settings that differ only in the numeric key, in its order: their places and labels."""
        series: dict[str, dict[int, str]] = {}
        settings = self._comparison.settings
        if not self._along:
            return {"": {place: each.label for place, each in enumerate(settings)}}
        labels = [each.values[self._along] for each in settings]
        for place in sorted(range(len(labels)), key=lambda n: self._number.get(labels[n], -np.inf)):
            setting = settings[place]
            others = ", ".join(v for key, v in setting.values.items() if key != self._along)
            name = setting.label if setting.is_unchanged else others or self._along
            series.setdefault(name, {})[place] = labels[place]
        return dict(list(series.items())[:MOST_LOOKS])

    def _line(self, look: Look, of_settings: Sequence[Estimate]) -> Line:
        """Along the numeric key, on which an unchanged future has no place."""
        points = sorted(
            (
                (self._number[e.setting.values[str(self._along)]], e)
                for e in of_settings
                if not e.setting.is_unchanged
            ),
            key=lambda point: point[0],
        )
        return Line(look, np.array([place for place, _ in points]), [each for _, each in points])

    def _draw_lines(
        self, panels: list[Axes], name: str, lines: Mapping[str, Line], title: str
    ) -> None:
        bases = set(self._comparison.baselines.values()) - set(self._comparison.baselines)
        for look, places, points in lines.values():
            # A baseline's difference from itself is 0, and anchors the line.
            points = [each.as_baseline() if each.setting in bases else each for each in points]
            for part, panel in enumerate(panels):
                means, *band = as_arrays(each.parts[part] for each in points)
                drawing.line(panel, places, means, look, band)
        self._scale(panels, "y", name, [e for line in lines.values() for e in line.estimates])
        drawing.legend(panels[0], {label: line.look for label, line in lines.items()}, title)

    def _scale(self, panels: list[Axes], axis: str, name: str, shown: Sequence[Estimate]) -> None:
        """The axes of the means, and of the differences."""
        for part, panel in enumerate(panels):
            scale = MetricAxis(name, self._metric(name), is_difference=part == 1)
            self._fit(panel, axis, scale, [each.parts[part] for each in shown])

    def _fit(self, panel: Axes, axis: str, scale: MetricAxis, intervals: list[Interval]) -> None:
        if scale.draw_around(panel, axis, intervals):
            self._page.add_to_caption(" The axes leave out the far ends of some intervals.")

    def _caption(self, name: str, who: str) -> str:
        start = f"{self._metric(name).title} [{name}]{f' of {who}' if who else ''}: "
        if self._count == 1:
            return f"{start}mean over seeds, with its 95% interval."
        return (
            f"{start}(a) mean over seeds and (b) paired difference from "
            f"{self._comparison.baseline_text}, with 95% intervals."
        )


def _crosses(panel: Axes, xs: Sequence[Interval], ys: Sequence[Interval], look: Look) -> None:
    (x, left, right), (y, bottom, top) = as_arrays(xs), as_arrays(ys)
    faint: dict[str, Any] = {"color": look["color"], "alpha": 0.4, "linewidth": 0.9}
    panel.hlines(y, left, right, **faint)
    panel.vlines(x, bottom, top, **faint)
    panel.plot(x, y, **look)


def _label_point(panel: Axes, text: str, x: Any, y: Any, look: Look) -> None:
    offset: dict[str, Any] = {"xytext": (3, 3), "textcoords": "offset points"}
    panel.annotate(short(text), (x, y), color=look["color"], fontsize=6.5, **offset)


def _one_figure_each(name: str, measures: Sequence[Measure]) -> dict[str, Measure]:
    """Where settings take the colours: everybody alone, unless cohorts were asked for."""
    shown = [each for each in measures if each.is_of_everybody] or measures
    return {f"{name}:{each.who}" if place else name: each for place, each in enumerate(shown)}


def _numbers(labels: Sequence[str]) -> dict[str, float]:
    """The values of a key, if they are all numbers."""
    values = {label: parse_value(label) for label in labels}
    is_numeric = all(type(each) in (int, float) and isfinite(each) for each in values.values())
    return values if is_numeric else {}


def _only(drawn: int, total: int, things: str) -> str:
    return f" Only {drawn} of {total} {things} are drawn." if drawn < total else ""
