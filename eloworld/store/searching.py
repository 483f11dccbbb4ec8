"""Finding names as people type them: in any case, and without accents."""

import unicodedata
from typing import Any, NamedTuple

import sqlalchemy as sa

from eloworld.store.database import Database

# Letters that Unicode does not split into a plain one and a mark.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "\u2019": "'"}
)


class NameSearch(NamedTuple):
    holds: sa.ColumnElement[bool]
    equals: sa.ColumnElement[bool]


def search_names(
    database: Database, table: sa.Table, text: str, *scope: sa.ColumnElement[bool]
) -> NameSearch:
    """Conditions on `name`. SQL can fold only ASCII, so the other names are compared here."""
    name, wanted = table.c.name, folded(text)
    size: Any = sa.func.octet_length(name)
    if database.is_sqlite:
        size = sa.func.length(sa.cast(name, sa.LargeBinary))
    query = sa.select(table.c.id, name).where(*scope, size > sa.func.length(name))
    with database.read() as connection:
        others = {key: folded(each) for key, each in connection.execute(query)}

    def among(ids: list[int]) -> sa.ColumnElement[bool]:
        return table.c.id.in_(sa.bindparam(None, ids, sa.BigInteger, literal_execute=True))

    holding = [key for key, each in others.items() if wanted in each]
    return NameSearch(
        name.icontains(wanted, autoescape=True) | among(holding),
        (sa.func.lower(name) == wanted) | among([key for key in holding if others[key] == wanted]),
    )


def folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(PLAIN_LETTERS)
    return "".join(each for each in letters if not unicodedata.combining(each))
