"""What each rule of rating would have done on the games that were really played."""

from collections.abc import Iterator
from typing import Any

from eloworld import progress
from eloworld.analysis.intervals import mean_interval
from eloworld.answer.changes import edits_between
from eloworld.answer.margins import FoldedMargin
from eloworld.engine.recount import Recount
from eloworld.fitting.candidates import AS_RUN, Candidate
from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.history.log import Array
from eloworld.scenario.limits import TICK
from eloworld.scenario.overrides import Data, dotted, matches
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.sweeps.grid import Grid, describe

REPEATED_RESET = {"at", "every", "reset"}  # the keys of a change that is no more than that


def score_on_real_games(
    database: Database, run: Run, rules: Scenario, grid: Grid, folded: FoldedMargin
) -> dict[str, Data]:
    """By setting, for those that change only how games are rated. Each rule is in force from the
    first game on, as in `rate`. `rules` are today's."""
    record = RecordedGames.read(database, run)

    def losses(keys: Data) -> Array:
        keys = {key: folded.as_asked(key, value) for key, value in keys.items()}
        recount = Recount(Candidate(rules, AS_RUN, keys, {}).scenario)
        return record.by_game(log_losses(record.points, record.rerate(recount).forecasts))

    time, (unchanged, *changed) = folded.question.at or TICK, grid.settings
    scores, baseline = {}, None
    with progress.stage("rating the real games"):
        for done, setting in enumerate(changed):
            progress.show(done, len(changed))
            edits = list(_real_keys(rules, unchanged.scenario, setting.scenario, time))
            if len(keys := {k: v for k, v in edits if k is not None}) < len(edits) or not keys:
                continue
            baseline = losses({}) if baseline is None else baseline
            differences = ((own := losses(keys)) - baseline).tolist()
            scores[describe(setting.labels)] = {
                "baseline_mean": float(baseline.mean()),
                "mean": float(own.mean()),
                "difference": mean_interval(differences),
                "later_half": mean_interval(differences[len(differences) // 2 :]),
            }
    return scores


def _real_keys(
    history: Scenario, before: Scenario, after: Scenario, time: float
) -> Iterator[tuple[str | None, Any]]:
    """The world's edits as edits to the history, whose end is the world's time 0.

    The key is None for one that the past cannot show: a reset that happens once, or who plays.
    """
    for key, _, new in edits_between(before, after, time):
        if matches(key, "rating") or matches(key, "grades.*.k"):
            yield dotted(key), new
        elif not matches(key, "changes.*"):
            yield None, None
        elif (change := after.changes.get(key[1])) is None:
            yield dotted(key[:2]), False
        elif not change.reset or change.model_dump(exclude_defaults=True).keys() != REPEATED_RESET:
            yield None, None
        else:
            assert change.every
            yield dotted((*key[:2], "reset")), change.reset.model_dump()
            if not matches(key, "changes.*.reset") or key[1] not in history.changes:
                yield dotted((*key[:2], "every")), change.every
                yield dotted((*key[:2], "at")), round((change.at + history.until) % change.every, 6)
