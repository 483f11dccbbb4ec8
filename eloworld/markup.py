"""HTML for reports and notebooks, in which every text is escaped."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def html_table(
    caption: str, columns: Iterable[str], rows: Iterable[Iterable[Any]], kind: str = "rows"
) -> str:
    def line(cell: str, values: Iterable[Any]) -> str:
        return f"<tr>{''.join(tag(cell, _shown(value)) for value in values)}</tr>"

    body = "\n".join(line("td", row) for row in rows)
    return (
        f'<div class="table"><table class="{kind}">{tag("caption", caption)}'
        f"<thead>{line('th', columns)}</thead><tbody>{body}</tbody></table></div>"
    )


def html_record(caption: str, record: Mapping[str, Any]) -> str:
    known = {name: value for name, value in record.items() if value is not None}
    return html_table(caption, known, [known.values()])


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{round(value, 4) or value:.15g}"
    return "" if value is None else str(value)
