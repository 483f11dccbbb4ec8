"""The HTML of a report. Every text passes through `escape` here, and nowhere else is HTML made."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

from eloworld.analysis.tables import Table
from eloworld.version import __version__

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; line-height: 1.25 }
h2 { font-size: 1.25rem; margin-top: 2.5rem; border-bottom: 1px solid #ccc; break-after: avoid }
figure { margin: 1.5rem 0; break-inside: avoid }
img { width: 100% }
figcaption, footer { font-size: .9rem; color: #444 }
footer { margin-top: 3rem }
.caveat { border-left: 4px solid #e69f00; background: #fdf5e5; padding: .5rem 1rem }
.table, pre { overflow-x: auto }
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
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Document:
    def __init__(self, title: str) -> None:
        self._title = title
        self._parts = [_tag("h1", title)]
        self._figures = 0

    def heading(self, text: str) -> None:
        self._parts.append(_tag("h2", text))

    def paragraph(self, text: str) -> None:
        self._parts.append(_tag("p", text))

    def caveat(self, text: str) -> None:
        self._parts.append(f'<p class="caveat">{escape(text)}</p>')

    def listing(self, text: str) -> None:
        self._parts.append(_tag("pre", text))

    def figure(self, svg: bytes, caption: str) -> None:
        """As an image, so that a reader can save it as an SVG file."""
        self._figures += 1
        source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        self._parts.append(
            f'<figure><img src="{source}" alt="{escape(caption)}">'
            f"<figcaption><b>Figure {self._figures}.</b> {escape(caption)}</figcaption></figure>"
        )

    def table(self, table: Table) -> None:
        body = "\n".join(_row("td", row) for row in table.rows)
        self._parts.append(
            f'<div class="table"><table class="labels-{table.labels}">'
            f"{_tag('caption', table.title)}"
            f"<thead>{_row('th', table.columns)}</thead><tbody>{body}</tbody></table></div>"
        )

    @contextmanager
    def folded(self, summary: str) -> Iterator[None]:
        self._parts.append(f"<details>{_tag('summary', summary)}")
        yield
        self._parts.append("</details>")

    def html(self) -> str:
        footer = f"Made by Eloworld {__version__}. Every metric is defined in docs/metrics.md."
        lines = (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"{_tag('title', self._title)}<style>{STYLE}</style></head><body>",
            *self._parts,
            f"{_tag('footer', footer)}</body></html>\n",
        )
        return "\n".join(lines)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _row(cell: str, texts: Iterable[str]) -> str:
    return f"<tr>{''.join(_tag(cell, text) for text in texts)}</tr>"
