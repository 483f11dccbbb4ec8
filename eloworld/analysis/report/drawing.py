"""The look that all plots share."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from string import ascii_lowercase
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import rc_context, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from eloworld.history.log import Array

Look = dict[str, Any]
WIDTH = 7.2  # inches: the two columns of a journal
# Okabe and Ito's colours, less the yellow. Markers repeat the distinction for print in grey.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
MARKERS = "os^Dvp"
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


def name_panel(panel: Axes, name: str) -> None:
    panel.set_title(f"{panel.get_title('left')} {short(name)}".strip(), fontweight="bold")


def label_point(panel: Axes, text: str, x: Any, y: Any, look: Look) -> None:
    offset: dict[str, Any] = {"xytext": (3, 3), "textcoords": "offset points"}
    panel.annotate(short(text), (x, y), color=look["color"], fontsize=6.5, **offset)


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
    return {"color": COLOURS[place], "marker": MARKERS[place]}


def short(name: str) -> str:
    """Long names often differ at one end only, so the middle goes."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}"


def axis_label(text: str) -> str:
    """On two lines if it is longer than a panel is high."""
    if len(text) > LONGEST_LABEL and " (" in text:
        return text.replace(" (", "\n(")
    return fill(text, LONGEST_LABEL)


def legend(panel: Axes, looks: dict[str, Look], title: str | None = None) -> None:
    """Under the whole figure, where it hides nothing."""
    handles = [Line2D([], [], **each) for each in looks.values()]
    longest = max(len(short(name)) for name in looks)
    columns = min(len(looks), 100 // (longest + 8))
    key = panel.figure.legend(
        handles, ["name"] * len(looks), loc="outside lower center", ncols=columns, title=title
    )
    _name_entries(key.get_texts(), list(looks))


def side_legend(panel: Axes, handles: Sequence[Artist], names: Sequence[str], title: str) -> None:
    key = panel.legend(
        handles, ["name"] * len(names), loc="center left", bbox_to_anchor=(1, 0.5), title=title
    )
    _name_entries(key.get_texts(), names)


def _name_entries(texts: Sequence[Any], names: Sequence[str]) -> None:
    # Afterwards, because a legend may drop a label that starts with an underscore.
    for text, name in zip(texts, names, strict=True):
        text.set_text(short(name))


def count_upward(panel: Axes) -> None:
    panel.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    panel.update_datalim([(0, 0)], updatex=False)


def say_if_empty(panel: Axes, values: Array | Sequence[float]) -> None:
    if not np.isfinite(values).any():
        panel.text(0.5, 0.5, "undefined in this world", ha="center", transform=panel.transAxes)
        panel.set(xticks=[], yticks=[])


def label_cells(
    panel: Axes, rows: Sequence[str], columns: Sequence[str], y_label: str, x_label: str
) -> None:
    for axis, names in (panel.yaxis, rows), (panel.xaxis, columns):
        places = range(0, len(names), 1 + (len(names) - 1) // MOST_LABELLED_CELLS)
        labels = [short(names[place]) for place in places]
        is_crowded = axis is panel.xaxis and sum(map(len, labels)) > 24
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if is_crowded else {}
        axis.set_ticks(places, labels, **slant)
    panel.set(xlabel=short(x_label), ylabel=short(y_label))
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)


def heatmap(panel: Axes, shares: Array, names: Sequence[str], rows: str, columns: str) -> None:
    """Shares from 0 to 1. A cell with no observations stays grey."""
    panel.set_facecolor("#dddddd")
    edges = np.arange(len(names) + 1) - 0.5
    is_small = len(names) <= MOST_LABELLED_CELLS
    mesh = panel.pcolormesh(
        edges, edges, shares, cmap="Blues", vmin=0, vmax=1, rasterized=not is_small
    )
    label_cells(panel, names, names, rows, columns)
    if not is_small:
        panel.figure.colorbar(mesh, label="Share")
        return
    for row, column in zip(*np.nonzero(~np.isnan(shares)), strict=True):
        share = shares[row, column]
        text = "0" if share == 0 else "<1%" if share < 0.005 else f"{share:.0%}"
        colour = "white" if share > 0.6 else "black"
        panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
