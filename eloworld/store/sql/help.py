"""The public SQL names: what they mean, and which one a mistaken query may have meant."""

import re
from difflib import get_close_matches

from eloworld.errors import NotFoundError, suggest
from eloworld.option_names import unless_on_page
from eloworld.store import schema
from eloworld.store.export import PUBLIC
from eloworld.store.rows import Rows

NAMES = {table.name: schema.MEANINGS[table.name] for table in PUBLIC}
# As SQLite and Postgres word it. What comes before a dot is a table or a schema.
UNKNOWN = re.compile(
    r'(?:no such (column|table): |(column|relation) )"?(?:[^\s."]+\.)*"?(\w+)"?'
    r"(?: does not exist| - should this.*)?"
)


def describe_schema(name: str | None = None) -> Rows:
    """A row for each public table or view, or else for each column of the one named."""
    if name is None:
        rows = [(key, each.rows, ", ".join(each.columns)) for key, each in NAMES.items()]
        return Rows(("name", "meaning", "columns"), rows)
    if name.lower() not in NAMES:
        hint = _where_is(name.lower()) or suggest(name, NAMES)
        raise NotFoundError(f"no public table '{name}'; {hint}")
    return Rows(("column", "meaning"), list(NAMES[name.lower()].columns.items()))


def with_suggestion(complaint: str, sql: str) -> str:
    """The database's complaint, with the nearest name if it is about an unknown one."""
    if not (unknown := UNKNOWN.fullmatch(complaint)):
        return complaint
    word = unknown[3].lower()
    if "column" not in unknown.group(1, 2):
        return complaint if word in NAMES else f"{complaint}; {suggest(word, NAMES)}"
    words = set(re.findall(r"\w+", sql.lower()))
    tables = [name for name in NAMES if name in words]
    columns = dict.fromkeys(column for name in tables for column in NAMES[name].columns)
    hints = [_where_is(word)]
    if word not in columns and get_close_matches(word, columns):
        hints.insert(0, suggest(word, columns))
    listing = f"list the columns with: eloworld schema {tables[0] if len(tables) == 1 else ''}"
    known = f"its columns are {', '.join(columns)}" if len(tables) == 1 else None
    listing = unless_on_page(listing, known or "choose a table under Tables to see its columns")
    return f"{complaint}; {' '.join(filter(None, hints)) or listing.strip()}"


def _where_is(column: str) -> str | None:
    holders = [name for name, each in NAMES.items() if column in each.columns]
    return f"'{column}' is a column of {', '.join(holders)}" if holders else None
