"""A sweep's fixed groups: for each seed, the same players under every setting."""

from collections.abc import Sequence

from eloworld.analysis.metrics.by_group import describe_groups, read_groups
from eloworld.analysis.sampling.fixed_groups import FixedGroups
from eloworld.analysis.sweep_runs import SettingRuns, pairing_seed, parting_time
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.sweeps import Sweep

OTHER_PLAYERS = "The settings start with different players, so their groups differ too."


class SweepGroups:
    """They are read from a seed's first setting, as another may start from other ratings."""

    def __init__(
        self, database: Database, sweep: Sweep, settings: Sequence[SettingRuns], by: str | None
    ) -> None:
        self._database, self._sweep, self.by = database, sweep, by
        self.time = parting_time(sweep, settings) if self.by else 0.0
        self._known: dict[tuple[object, ...], FixedGroups | None] = {}
        self._populations: set[object] = set()
        self.caveats: list[str] = []

    def of(self, run: Run) -> FixedGroups | None:
        if self.by is None:
            return None
        is_fork = self._sweep.forked_at is not None  # then all the seeds share one past
        key = (founders := _founders(run), None if is_fork else pairing_seed(self._sweep, run))
        if key not in self._known:
            self._known[key] = groups = read_groups(self._database, run, self.by, self.time)
            self._populations.add(founders)
            notes = [*describe_groups(groups, run)] if groups else []
            notes += [OTHER_PLAYERS] * (len(self._populations) > 1)
            self.caveats += [note for note in notes if note not in self.caveats]
        return self._known[key]

    def describe(self) -> str:
        """The end of a sentence."""
        return f", with groups fixed by {self.by} at time {self.time:,.15g}" if self.by else ""


def _founders(run: Run) -> tuple[tuple[str, int], ...]:
    """Runs that agree in these give the same ids to the same starting players."""
    cohorts = run.settings.cohorts.items()
    return tuple((name, c.starting_count) for name, c in cohorts if c.joins_at == 0)
