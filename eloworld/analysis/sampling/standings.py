"""The ladder at even times, with the group in which each agent stands."""

from collections.abc import Iterator

from eloworld.analysis.sampling.groups import group_of
from eloworld.events import Row
from eloworld.history.playback import check_time
from eloworld.history.standings import Standing, ranked, sample
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run


def read_panel(database: Database, run: Run, every: float, end: float | None) -> Rows:
    """Where positions are unknown, so is the group."""
    moments = sample(database, run, every, None if end is None else check_time(run, end))

    def rows() -> Iterator[Row]:
        for moment in moments:
            ladder = ranked(run, moment)
            groups = group_of(moment) if ladder and ladder[0].x is not None else {}
            yield from ((*row, groups.get(row.agent_id)) for row in ladder)

    return Rows((*Standing._fields, "group"), rows())
