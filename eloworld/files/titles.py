"""Finding a table's columns by their titles, and saying which were read."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from eloworld.errors import suggest

MOST_LISTED = 20
# The signs that are kept tell 'Rtg' from 'Rtg+/-', and from a row split at the wrong delimiter.
_DECORATION = re.compile(r"[^\w+±%#,;|]|_")


def title_key(title: str) -> str:
    """The same for 'Home team', 'home_team' and 'HomeTeam'."""
    return _DECORATION.sub("", title).lower()


def titled(titles: Sequence[str], wanted: str) -> int:
    """The position of the column that a user named. `score#2` is the second of that title."""
    for spelling in (str.strip, str.lower, title_key):
        found = [at for at, title in enumerate(titles) if spelling(title) == spelling(wanted)]
        if len(found) > 1:
            raise ValueError(f"the column '{wanted}' appears twice; rename one")
        if found:
            return found[0]
    title, number = numbered(wanted)
    if twins := [at for at, each in enumerate(titles) if each == title][number - 1 : number]:
        return twins[0]
    raise ValueError(f"there is no column '{wanted}'; {suggest(wanted, filter(None, titles))}")


def numbered(wanted: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.*)#([1-9]\d{0,5})", wanted, re.DOTALL)
    return (found[1], int(found[2])) if found else (wanted, 1)


def usual(titles: Sequence[str], tiers: Iterable[str], taken: Collection[int] = ()) -> list[int]:
    """The free columns that match the first tier to match any. A tier is a pattern of keys."""
    keys = {at: title_key(title) for at, title in enumerate(titles) if at not in taken}
    matches = ([at for at, key in keys.items() if re.fullmatch(tier, key)] for tier in tiers)
    return next(filter(None, matches), [])


def listed(titles: Iterable[str]) -> str:
    quoted = [f"'{title:.40}'" for title in titles if title]
    more = len(quoted) - MOST_LISTED
    return ", ".join(quoted[:MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def describe_columns(titles: Sequence[str], positions: Mapping[str, int | list[int]]) -> str:
    columns = {role: [at] if isinstance(at, int) else at for role, at in positions.items()}
    quoted = {role: "+".join(f"'{titles[at]}'" for at in own) for role, own in columns.items()}
    read = ", ".join(f"{role} from {text}" for role, text in quoted.items())
    taken = {at for own in columns.values() for at in own}
    ignored = listed(title for at, title in enumerate(titles) if at not in taken)
    return f"read {read}" + (f"; ignored {ignored}" if ignored else "")
