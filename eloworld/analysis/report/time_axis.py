"""The axis of a plot over time: its dates, and the marks of changes to the rules."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import matplotlib.dates
from matplotlib.axes import Axes

from eloworld.analysis.sampling.agent_columns import is_simulated
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.history.log import Array
from eloworld.scenario.timeline import Era
from eloworld.store.runs.catalog import Run

dates: Any = matplotlib.dates  # which has no type annotations
MOST_MARKS = 40  # more lines than this would hide the data, so they shrink to ticks


def changes_in(run: Run, span: TimeSpan) -> list[Era]:
    """Fresh seeds alone change no rule."""
    return [era for era in run.settings.timeline.changes(*span) if any(era.effect)]


class TimeAxis:
    def __init__(self, measured: Iterable[tuple[Run, TimeSpan]]) -> None:
        runs, spans = zip(*measured, strict=True)
        self._span = min(span.start for span in spans), max(span.end for span in spans)
        self._changes = sorted({e.time for each in map(changes_in, runs, spans) for e in each})
        self._epoch = runs[0].epoch
        self._has_clock = is_simulated(runs[0])
        self._zero = float(dates.date2num(date.fromisoformat(self._epoch))) if self._epoch else 0.0

    @property
    def remark(self) -> str:
        """For a caption."""
        return " Dotted lines mark changes of the rules." if self._changes else ""

    def place(self, times: Array) -> Array:
        """Matplotlib's dates are days too, from an epoch of its own."""
        return times + self._zero

    def draw(self, panel: Axes) -> None:
        panel.update_datalim([(time + self._zero, 0) for time in self._span], updatey=False)
        if self._epoch:
            locator = dates.AutoDateLocator(minticks=3, maxticks=7)
            panel.xaxis.set(
                major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator)
            )
        unit = "Time (world units)" if self._has_clock else "Game number"
        panel.set_xlabel("Date" if self._epoch else unit)
        if self._changes:
            panel.vlines(
                [time + self._zero for time in self._changes],
                0,
                1 if len(self._changes) <= MOST_MARKS else 0.04,
                transform=panel.get_xaxis_transform(),
                colors="#555555",
                linestyles=":",
                linewidth=0.8,
                gid="changes",
            )
