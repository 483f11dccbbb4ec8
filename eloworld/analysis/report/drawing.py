"""The look that all plots share."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BytesIO
from string import ascii_lowercase
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eloworld.analysis.metrics.selection import Measure
from eloworld.history.log import Array

Look = dict[str, Any]
WIDTH = 7.2  # inches: the two columns of a journal
# The app has the same list. The first six are Okabe and Ito's, less the yellow.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#8c6bd8", "#999933", "#aa4499", "#44aa99", "#cc6677", "#a6761d"),
)
MARKERS = "os^DvpP"  # for print in grey, and to tell apart those who share a colour
MOST_LOOKS = 6  # in one plot
EVERYBODY: Look = {"color": "black", "marker": "x"}
GUIDE: dict[str, Any] = {"color": "#777777", "linewidth": 0.8, "linestyle": "--", "zorder": 1}
LONGEST_LABEL = 28
MOST_LABELLED_CELLS = 10
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": "eloworld",
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.07,
    "savefig.dpi": 300,
}


class StyledFigure(Figure):
    """It keeps its style wherever it is drawn: ticks, for one, are made only then."""

    def draw(self, renderer: RendererBase) -> None:
        with rc_context(STYLE):
            super().draw(renderer)

    def as_bytes(self, form: str, **options: Any) -> bytes:
        with styled():
            self.savefig(file := BytesIO(), format=form, **options)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        """A notebook shows it even if pyplot was never imported."""
        return self.as_bytes("png", dpi=130)


@contextmanager
def styled() -> Iterator[None]:
    with style.context(["default", STYLE]), warnings.catch_warnings():
        # Text stays text, so the reader's own fonts draw what matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def lettered_panels(canvas: Figure, count: int, across: int, **layout: Any) -> list[Axes]:
    panels = list(canvas.subplots(-(-count // across), across, squeeze=False, **layout).flat)
    for spare in panels[count:]:
        spare.remove()
    for panel, letter in zip(panels[:count] if count > 1 else (), ascii_lowercase, strict=False):
        panel.set_title(f"({letter})", fontweight="bold")
    return panels[:count]


def scale_to(panel: Axes, values: Sequence[float]) -> None:
    """A logarithmic x axis for values that it spaces much more evenly, such as doublings."""
    if values[0] > 0 and values[-1] >= 8 * values[0]:
        plain, logs = np.diff(values), np.diff(np.log(values))
        if logs.std() / logs.mean() < 0.5 * plain.std() / plain.mean():
            panel.set_xscale("log")
            panel.minorticks_off()
            ticks = values[:: 1 + (len(values) - 1) // 8]
            panel.set_xticks(ticks, [f"{value:g}" for value in ticks])


def look(place: int) -> Look:
    return {"color": COLOURS[place % len(COLOURS)], "marker": MARKERS[place % len(MARKERS)]}


def looks_of(measures: Sequence[Measure], cohorts: Sequence[str]) -> dict[Measure, Look]:
    """For everybody and the first few others. A cohort's is that of its place in the scenario."""
    looks = {each: EVERYBODY for each in measures if each.is_of_everybody}
    for place, each in enumerate([each for each in measures if each not in looks][:MOST_LOOKS]):
        looks[each] = look(cohorts.index(each.cohort) if each.cohort else place)
    return looks


def short(name: str) -> str:
    """Long names often differ at one end only, so the middle goes."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}"


def axis_label(text: str) -> str:
    """On two lines if it is longer than a panel's side."""
    if len(text) > LONGEST_LABEL and " (" in text:
        return text.replace(" (", "\n(")
    return fill(text, LONGEST_LABEL)


def legend(
    panel: Axes, looks: Mapping[str, Look], title: str = "", beside: bool = False, columns: int = 0
) -> None:
    """Under the whole figure, or beside the panel, where it hides nothing."""
    entries = [Line2D([], [], **each) for each in looks.values()], ["name"] * len(looks)
    if beside:
        key = panel.legend(*entries, loc="center left", bbox_to_anchor=(1, 0.5), title=title)
    else:
        columns = columns or min(len(looks), 100 // (max(len(short(name)) for name in looks) + 8))
        key = panel.figure.legend(*entries, loc="outside lower center", ncols=columns, title=title)
    # Afterwards, because a legend may drop a label that starts with an underscore.
    for text, name in zip(key.get_texts(), looks, strict=True):
        text.set_text(short(name))


def line(panel: Axes, xs: Array, ys: Array, look: Look, band: Sequence[Array] = ()) -> None:
    """`band` is the lows and the highs to shade."""
    if band:
        panel.fill_between(xs, band[0], band[1], color=look["color"], alpha=0.15, linewidth=0)
    panel.plot(xs, ys, markersize=2.5, **look)


def heatmap(
    panel: Axes,
    values: Array,
    keys: Mapping[str, Sequence[str]],
    show: Callable[[float], str],
    notes: Mapping[tuple[int, ...], str] = {},
    **limits: Any,
) -> None:
    """`keys` name the rows and then the columns. A cell with no value stays grey."""
    panel.set_facecolor("#dddddd")
    has_room = len(values) <= 2 * MOST_LABELLED_CELLS and values.shape[1] <= MOST_LABELLED_CELLS
    edges = (np.arange(size + 1) - 0.5 for size in reversed(values.shape))
    mesh = panel.pcolormesh(*edges, values, cmap="Blues", rasterized=not has_room, **limits)
    for axis, (key, names) in zip((panel.yaxis, panel.xaxis), keys.items(), strict=True):
        places = range(0, len(names), 1 + (len(names) - 1) // MOST_LABELLED_CELLS)
        labels = [short(names[place]) for place in places]
        is_crowded = axis is panel.xaxis and sum(map(len, labels)) > 24
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if is_crowded else {}
        axis.set_ticks(places, labels, **slant)
        axis.set_label_text(short(key))
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    if not has_room:
        panel.figure.colorbar(mesh)
    for (row, column), value in np.ndenumerate(values):
        text = show(value) * has_room + notes.get((row, column), "") if np.isfinite(value) else ""
        if text:
            colour = "white" if np.asarray(mesh.norm(value)) > 0.6 else "black"
            panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
