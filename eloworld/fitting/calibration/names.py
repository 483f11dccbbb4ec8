"""Names that a roster can hold."""

import re
from collections.abc import Sequence
from itertools import chain, count

from eloworld.files.cells import tidy
from eloworld.fitting.calibration.ladder import NEWCOMERS
from eloworld.scenario.csv_files.roster import SUMMARY_ROWS
from eloworld.scenario.limits import MAX_NAME
from eloworld.scenario.names import is_id

GIVEN_TO_ARRIVALS = re.compile(rf"{NEWCOMERS}-[1-9][0-9]*")


def roster_names(names: Sequence[str], invented: Sequence[str] = ()) -> list[str]:
    """Each name as it is if a roster can hold it, or else the nearest that nobody has."""
    kept = {name for name in names if _nearest(name) == name}
    taken = set(kept)

    def unused(stem: str) -> str:
        numbered = (f"{stem[: MAX_NAME - 10].rstrip()} ({n})" for n in count(2))
        taken.add(name := next(n for n in chain([stem], numbered) if n not in taken))
        return name

    listed = [name if name in kept else unused(_nearest(name)) for name in names]
    return [*listed, *map(unused, invented)]


def _nearest(name: str) -> str:
    name = tidy(name)
    is_reserved = is_id(name) or name.lower() in SUMMARY_ROWS or GIVEN_TO_ARRIVALS.fullmatch(name)
    return f"player {name}"[:MAX_NAME] if is_reserved else name
