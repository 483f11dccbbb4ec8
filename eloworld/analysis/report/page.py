"""A report: its text, its figures by name, and its HTML, in which every text is escaped."""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any, Literal, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from eloworld.analysis.report.drawing import WIDTH, StyledFigure, lettered_panels, styled
from eloworld.analysis.tables import Table
from eloworld.errors import InputError, NotFoundError, suggest
from eloworld.markup import tag
from eloworld.store.outputs import replacing
from eloworld.version import __version__

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; line-height: 1.25 }
h2 { font-size: 1.25rem; margin-top: 2.5rem; border-bottom: 1px solid #ccc; break-after: avoid }
figure { margin: 1.5rem 0; break-inside: avoid }
img { width: 100%; min-width: 44rem }  /* on a phone it scrolls, since it cannot shrink */
@media print { img { min-width: 0 } }
figcaption, footer { font-size: .9rem; color: #444 }
footer { margin-top: 3rem }
.caveat { border-left: 4px solid #e69f00; background: #fdf5e5; padding: .5rem 1rem }
.table, .plot, pre { overflow-x: auto }
pre { font-size: .8rem }
summary { cursor: pointer; margin: .5rem 0 }
table { border-collapse: collapse; margin: 1rem 0; font-size: .9rem; min-width: 65%;
        font-variant-numeric: tabular-nums; border-bottom: 1px solid; overflow-wrap: normal }
caption { text-align: left; font-weight: 600; padding-bottom: .25rem }
thead { border-top: 1px solid; border-bottom: 1px solid }
th, td { padding: .15rem .75rem; text-align: right }
tr > :first-child, .labels-2 tr > :nth-child(2) { text-align: left }
tbody tr:nth-child(even) { background: #f5f5f5 }
"""
Paragraph = Literal["text", "lead", "term", "caveat"]
TAGS = {"title": "h1", "heading": "h2", "text": "p", "listing": "pre"}
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def check_path(path: str | os.PathLike[str]) -> None:
    """Before the work of making a report."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out: the file name must end in .html (got {path})")
    if not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


class Block(NamedTuple):
    """A part of a page, for whoever draws it. A "fold" holds the blocks up to its "end"."""

    kind: Paragraph | Literal["title", "heading", "listing", "table", "figure", "fold", "end"]
    text: str = ""  # of a figure, its name
    table: Table | None = None


class Report:
    style, figure_width = STYLE, WIDTH
    footer = f"Made by Eloworld {__version__}. Every metric is defined in docs/metrics.md."

    def __init__(self, title: str) -> None:
        self.title = title
        self.figures: dict[str, StyledFigure] = {}
        self.captions: dict[str, str] = {}
        self.caveats: list[str] = []
        self.blocks = [Block("title", title)]

    def __repr__(self) -> str:
        return f"<Report on {self.title}, with the figures {', '.join(self.figures)}>"

    def figure(self, name: str) -> Figure:
        if name not in self.figures:
            raise NotFoundError(f"the report has no figure '{name}'; {suggest(name, self.figures)}")
        return self.figures[name]

    def save(self, path: str | os.PathLike[str]) -> None:
        page = self.html()
        with replacing(Path(path)) as file:
            file.write(page)

    def heading(self, text: str) -> None:
        self.blocks.append(Block("heading", text))

    def paragraph(self, text: str, kind: Paragraph = "text") -> None:
        self.blocks.append(Block(kind, text))

    def caveat(self, text: str) -> None:
        self.caveats.append(text)
        self.paragraph(text, "caveat")

    def listing(self, text: str) -> None:
        self.blocks.append(Block("listing", text))

    def table(self, table: Table) -> None:
        self.blocks.append(Block("table", table=table))

    @contextmanager
    def plot(
        self,
        name: str,
        caption: str,
        count: int,
        height: float = 2.7,
        across: int = 0,
        **layout: Any,
    ) -> Iterator[list[Axes]]:
        """A figure of lettered panels, by default in one row."""
        with styled():
            self.figures[name] = figure = StyledFigure((self.figure_width, height))
            self.captions[name] = caption
            self.blocks.append(Block("figure", name))
            yield lettered_panels(figure, count, across or count, **layout)

    def add_to_caption(self, text: str) -> None:
        """Once, to that of the latest figure."""
        name = next(reversed(self.captions))
        self.captions[name] += text * (text not in self.captions[name])

    @contextmanager
    def folded(self, summary: str) -> Iterator[None]:
        self.blocks.append(Block("fold", summary))
        yield
        self.blocks.append(Block("end"))

    def html(self) -> str:
        lines = (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"{tag('title', self.title)}<style>{self.style}</style></head><body>",
            f"{self._body()}</body></html>\n",
        )
        return "\n".join(lines)

    def fragment(self) -> str:
        """For a notebook, to which its style must not spread."""
        style = f".eloworld {{ {self.style.replace('body {', '& {')} }}"
        return f'<div class="eloworld"><style>{style}</style>{self._body()}</div>'

    def svg(self, name: str) -> bytes:
        return self.figures[name].as_bytes("svg", metadata={"Date": None, "Creator": None})

    def _body(self) -> str:
        return "\n".join([*map(self._as_html, self.blocks), tag("footer", self.footer)])

    def _as_html(self, block: Block) -> str:
        kind, text, table = block
        if table:
            return table.html()
        if kind == "figure":
            return self._image(text)
        if kind in ("fold", "end"):
            return f"<details>{tag('summary', text)}" if kind == "fold" else "</details>"
        return tag(TAGS[kind], text) if kind in TAGS else f'<p class="{kind}">{escape(text)}</p>'

    def _image(self, name: str) -> str:
        """An image, and not inline, so that a reader can save it as an SVG file."""
        source = f"data:image/svg+xml;base64,{b64encode(self.svg(name)).decode()}"
        number, caption = list(self.figures).index(name) + 1, escape(self.captions[name])
        return (
            f'<figure><div class="plot"><img src="{source}" alt="{caption}"></div>'
            f"<figcaption><b>Figure {number}.</b> {caption} {tag('code', name)}</figcaption>"
            "</figure>"
        )
