"""The figures of a sweep's report. Each method adds one, named after itself and its metric."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from eloworld.analysis.comparison import Comparison, Estimate
from eloworld.analysis.metrics.registry import METRICS, base_name
from eloworld.analysis.metrics.selection import Measure
from eloworld.analysis.report import drawing, estimates
from eloworld.analysis.report.drawing import COLOURS, GUIDE, Look, axis_label, short
from eloworld.analysis.report.estimates import UNBOUNDED, Limits
from eloworld.analysis.report.page import Report
from eloworld.analysis.report.time_axis import TimeAxis
from eloworld.history.log import Array
from eloworld.scenario.overrides import parse_value

TALLEST = 40.0  # inches
FEWEST_ON_A_CURVE = 3
MOST_PANELS = 6
MOST_LABELLED_POINTS = 12
CUT = " The axes leave out the far ends of some intervals."


class Line(NamedTuple):
    look: Look
    places: Array
    estimates: list[Estimate]


class SweepPlots:
    def __init__(self, page: Report, comparison: Comparison) -> None:
        self._page, self._comparison = page, comparison
        self._measured, self._varied = comparison.by_metric(), comparison.sweep.varied
        self._metric = comparison.selection.metric
        numeric = {key: _numbers(labels) for key, labels in self._varied.items()}
        curves = [key for key in numeric if len(numeric[key]) >= FEWEST_ON_A_CURVE]
        self._along = max(curves, key=lambda key: len(numeric[key]), default=None)
        self._number = numeric[self._along] if self._along else {}

    def final(self, name: str) -> None:
        """Whichever suit the varied keys."""
        if len(self._varied) == 2 and all(len(each) > 1 for each in self._varied.values()):
            self.heatmap(name)
        if self._along and len(self._varied) <= 2:
            self.curve(name)
        else:
            self.means(name)

    def means(self, name: str) -> None:
        settings, measures = self._comparison.settings, self._measured[name]
        looks = self._looks(list(measures))
        height = min(1.25 + len(settings) * (0.14 + 0.11 * len(looks)), TALLEST)
        caption = self._caption(name, "") + _only(len(looks), len(measures), "cohorts and grades")
        with self._page.plot(f"means:{name}", caption, self._count, height, sharey=True) as panels:
            for place, (measure, look) in enumerate(looks.items()):
                rows = np.arange(len(settings)) + 0.7 * ((place + 0.5) / len(looks) - 0.5)
                for part, panel in enumerate(panels):
                    estimates.bars(
                        panel, rows, [each.parts[part] for each in measures[measure]], look
                    )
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
            looks = self._looks(list(measures))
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
                for n, label in enumerate(self._varied[other][: len(COLOURS)])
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
        settings = [each for each in self._comparison.settings if each.runs][: len(COLOURS)]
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
        shown, (rows, columns) = list(measures)[:MOST_PANELS], map(len, self._varied.values())
        caption = (
            f"{self._metric(name).label} [{name}]: mean over seeds. * marks a cell that differs "
            f"from its baseline ({comparison.baseline_text}): the 95% interval of the paired "
            "difference excludes 0. A baseline is boxed. Each panel has its own colours."
        ) + _only(len(shown), len(measures), "cohorts and grades")
        across = min(
            len(shown), 3 if columns <= 3 and len(shown) != 4 else 2 if columns <= 6 else 1
        )
        height = -(-len(shown) // across) * min(0.9 + 0.3 * rows, 5)
        bases = set(comparison.baselines.values())
        with self._page.plot(f"heatmap:{name}", caption, len(shown), height, across) as panels:
            for panel, measure in zip(panels, shown, strict=True):
                cells = [each for each in measures[measure] if not each.setting.is_unchanged]
                estimates.grid(panel, cells, self._varied, [e.setting in bases for e in cells])
                drawing.name_panel(panel, measure.who)
            panels[0].figure.suptitle(self._metric(name).label, fontsize=9)

    def tradeoff(self, name: str, against: str) -> None:
        ys, xs = self._measured[name], self._measured[against]
        paired = {m: xs[o] for m in ys if (o := m._replace(name=against)) in xs}
        shown = list(paired)[:MOST_PANELS]
        if not shown:
            self._page.caveat(f"No cohort has both {name} and {against}, so they are not plotted.")
            return
        caption = (
            f"{self._metric(name).title} [{name}] against {self._metric(against).title.lower()} "
            f"[{against}]: a point for each setting, at its means over seeds, with 95% intervals."
        ) + _only(len(shown), len(paired), "cohorts and grades")
        if lacking := sorted({m.who for m in (*xs, *ys)} - {m.who for m in paired}):
            caption += f" Not drawn, since one of the two is undefined: {', '.join(lacking)}."
        series = self._series()
        caption += _only(sum(map(len, series.values())), len(self._comparison.settings), "settings")
        across = min(len(shown), 2 if len(shown) == 4 else 3)
        height = 0.4 + 2.4 * -(-len(shown) // across)
        looks = {label: drawing.look(place) for place, label in enumerate(series)}
        with self._page.plot(
            f"tradeoff:{name}:{against}", caption, len(shown), height, across
        ) as panels:
            for panel, measure in zip(panels, shown, strict=True):
                x, y = ([each.value for each in side[measure]] for side in (paired, ys))
                labelled: set[str] = set()  # once each, as lines often lie close
                for label, points in series.items():
                    look = looks[label] | {"linestyle": "-" if self._along else "none"}
                    estimates.crosses(panel, [x[n] for n in points], [y[n] for n in points], look)
                    for n, text in points.items() if len(points) <= MOST_LABELLED_POINTS else ():
                        if x[n].n and y[n].n and text not in labelled:
                            labelled.add(text)
                            drawing.label_point(panel, text, x[n].mean, y[n].mean, look)
                for axis, metric, intervals in ("x", against, x), ("y", name, y):
                    if estimates.fit(panel, axis, intervals, _possible(metric)):
                        self._page.add_to_caption(CUT)
                    panel.set(**{f"{axis}label": axis_label(self._metric(metric).label)})
                drawing.name_panel(panel, measure.who)
            if self._along:
                self._page.add_to_caption(f" Lines and labels follow {self._along}.")
            if len(series) > 1:
                others = (short(key) for key in self._varied if key != self._along)
                drawing.legend(panels[0], looks, ", ".join(others))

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
        return dict(list(series.items())[: len(COLOURS)])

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
                estimates.band(panel, places, [each.parts[part] for each in points], look)
        self._scale(panels, "y", name, [e for line in lines.values() for e in line.estimates])
        drawing.legend(
            panels[0], {label: line.look for label, line in lines.items()}, title or None
        )

    def _scale(self, panels: list[Axes], axis: str, name: str, shown: Sequence[Estimate]) -> None:
        """The axes of the means, and of the differences."""
        metric, (low, high) = self._metric(name), _possible(name)
        labels = metric.label, metric._replace(title="Difference from the baseline").label
        limits = (low, high), (low - high, high - low)
        for part, panel in enumerate(panels):
            intervals = [each.parts[part] for each in shown]
            if estimates.fit(panel, axis, intervals, limits[part], with_zero=part == 1):
                self._page.add_to_caption(CUT)
            panel.set(**{f"{axis}label": axis_label(labels[part]) if axis == "y" else labels[part]})
        for panel in panels[1:]:
            (panel.axvline if axis == "x" else panel.axhline)(0, **GUIDE)

    @property
    def _count(self) -> int:
        return 2 if self._comparison.baselines else 1

    @property
    def _keys(self) -> str:
        return ", ".join(map(short, self._varied))

    def _caption(self, name: str, who: str) -> str:
        start = f"{self._metric(name).title} [{name}]{f' of {who}' if who else ''}: "
        if self._count == 1:
            return f"{start}mean over seeds, with its 95% interval."
        return (
            f"{start}(a) mean over seeds and (b) paired difference from "
            f"{self._comparison.baseline_text}, with 95% intervals."
        )

    def _looks(self, measures: list[Measure]) -> dict[Measure, Look]:
        """If there are few enough, a cohort keeps its look from one figure to the next."""
        cohorts = self._comparison.selection.cohorts
        looks = {each: drawing.EVERYBODY for each in measures if not (each.cohort or each.grade)}
        for place, each in enumerate(
            [each for each in measures if each not in looks][: len(COLOURS)]
        ):
            keeps_look = each.cohort is not None and len(cohorts) <= len(COLOURS)
            looks[each] = drawing.look(cohorts[each.who] if keeps_look else place)
        return looks


def _one_figure_each(name: str, measures: Sequence[Measure]) -> dict[str, Measure]:
    """Where settings take the colours: everybody alone, unless cohorts were asked for."""
    shown = [each for each in measures if not (each.cohort or each.grade)] or measures
    return {f"{name}:{each.who}" if place else name: each for place, each in enumerate(shown)}


def _numbers(labels: Sequence[str]) -> dict[str, float]:
    """The values of a key, if they are all numbers."""
    values = {label: parse_value(label) for label in labels}
    is_numeric = all(type(each) in (int, float) and isfinite(each) for each in values.values())
    return values if is_numeric else {}


def _possible(name: str) -> Limits:
    metric = METRICS.built_in.get(base_name(name))
    return (0, 1) if metric and (metric.across or name.endswith("_share")) else UNBOUNDED


def _only(drawn: int, total: int, things: str) -> str:
    return f" Only {drawn} of {total} {things} are drawn." if drawn < total else ""
