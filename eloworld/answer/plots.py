"""The plots of an answer's page. Each is narrow enough to read on a phone."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from eloworld.analysis.comparison import Estimate
from eloworld.analysis.report import drawing
from eloworld.analysis.report.metric_axis import as_arrays
from eloworld.analysis.report.page import Report
from eloworld.analysis.sampling.fixed_groups import FIFTHS
from eloworld.analysis.sweep_runs import SettingRuns
from eloworld.answer import wording
from eloworld.answer.effects import Effect
from eloworld.answer.measuring import Evidence
from eloworld.history.log import Array

GAIN, LOSS, NEITHER, UNCLEAR = drawing.COLOURS[0], drawing.COLOURS[4], "#555555", "#c4c4c4"
# From light to dark, so that the order shows in grey too.
SHADES = dict(zip(FIFTHS, ("#e8b000", "#7cc24a", "#1fa187", "#365c8d", "#30003d"), strict=True))
OTHER_COLOURS = ("#d55e00", "#cc79a7", "#777777")


def who_gains(page: Report, figure: str, effects: Sequence[Effect]) -> None:
    """Of one metric, for each group."""
    caption = (
        f"The change in {wording.label(effects[0])} for each group. Blue is a clear gain, orange "
        "a clear loss, and pale grey is unclear. The thin lines are 95% intervals."
    )
    colours = {True: GAIN, False: LOSS, None: NEITHER}
    with page.plot(figure, caption, 1, 0.7 + 0.24 * len(effects)) as (panel,):
        means, lows, highs = as_arrays(wording.scaled(each, each.difference) for each in effects)
        rows = np.arange(len(effects))
        bars = [colours[wording.is_gain(e)] if e.is_clear else UNCLEAR for e in effects]
        panel.barh(rows, means, 0.66, color=bars)
        panel.hlines(rows, lows, highs, color="black", linewidth=0.9)
        panel.axvline(0, color="black", linewidth=0.8)
        panel.set_yticks(rows, [drawing.short(each.who) for each in effects])
        panel.invert_yaxis()
        panel.tick_params(axis="y", length=0)
        panel.spines["left"].set_visible(False)
        panel.use_sticky_edges = False
        panel.locator_params(axis="x", nbins=5)
        panel.set_xlabel(f"Change in {wording.label(effects[0])}")


def over_time(
    page: Report, figure: str, evidence: Evidence, setting: SettingRuns, effect: Effect
) -> None:
    """Everybody's value, with the change and without."""
    so_far = "" if effect.metric.is_momentary else ", counted over all that has happened so far"
    caption = (
        f"{wording.label(effect).capitalize()}{so_far}. The band is the 95% interval of the "
        "difference: where it covers the black line, the two cannot be told apart."
    )
    times, before = _course(evidence, evidence.pairs[setting], effect)
    baseline = as_arrays(wording.scaled(effect, each.value) for each in before)[0]
    _, after = _course(evidence, setting, effect)
    means, *band = baseline + as_arrays(wording.scaled(effect, e.difference) for e in after)
    looks = {"now": {"color": "black"}, "changed": {"color": GAIN}}
    with page.plot(figure, caption, 1, 2.5) as (panel,):
        drawing.line(panel, times, baseline, looks["now"])
        drawing.line(panel, times, means, looks["changed"], band)
        _label(panel, evidence, wording.label(effect).capitalize())
        drawing.legend(panel, looks)


def groups_over_time(
    page: Report, figure: str, evidence: Evidence, setting: SettingRuns, effects: Sequence[Effect]
) -> None:
    label, looks = wording.label(effects[0]), {}
    cohorts = evidence.comparison.selection.cohorts
    caption = f"The change in {label} for each group, over time. Above 0 is more than now."
    with page.plot(figure, caption, 1, 2.9) as (panel,):
        panel.axhline(0, **drawing.GUIDE)
        for place, effect in enumerate(effects):
            times, estimates = _course(evidence, setting, effect)
            means = as_arrays(wording.scaled(effect, each.difference) for each in estimates)[0]
            other = {"color": OTHER_COLOURS[place % len(OTHER_COLOURS)], "linestyle": "--"}
            if effect.who in SHADES:
                other = {"color": SHADES[effect.who]}
            elif cohort := evidence.measures[effect.name, effect.group].cohort:
                other["color"] = drawing.look(cohorts[cohort])["color"]
            looks[effect.who] = other
            drawing.line(panel, times, means, looks[effect.who])
        _label(panel, evidence, f"Change in {label}")
        drawing.legend(panel, looks, columns=3)


def _course(
    evidence: Evidence, setting: SettingRuns, effect: Effect
) -> tuple[Array, list[Estimate]]:
    course = evidence.course(setting, effect)
    return np.array(list(course)), list(course.values())


def _label(panel: Axes, evidence: Evidence, values: str) -> None:
    panel.set_xlabel(f"{evidence.time_unit.capitalize()} since the change")
    panel.set_ylabel(drawing.axis_label(values))
    panel.locator_params(nbins=5)
