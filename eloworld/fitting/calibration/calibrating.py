"""Making a world that resembles a run, and showing how far it can be trusted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from typing import Any

from eloworld import progress
from eloworld.errors import InputError, notices, suggest
from eloworld.fitting.calibration import caveats, trials
from eloworld.fitting.calibration.check import UNCHECKED, check_world, table
from eloworld.fitting.calibration.fixtures_world import fixtures_world
from eloworld.fitting.calibration.ladder import FittedLadder, NoWorldError
from eloworld.fitting.calibration.matching import find_matching
from eloworld.fitting.calibration.measures import Measures
from eloworld.fitting.calibration.queue_world import queue_world
from eloworld.fitting.calibration.scenario_files import check_destination, write_files
from eloworld.fitting.candidates import rules_with
from eloworld.fitting.recorded import RecordedGames
from eloworld.scenario.calibration import Check
from eloworld.scenario.overrides import Data
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

PAIRINGS = {"queue": queue_world, "fixtures": fixtures_world}
FEWEST_GAMES, FEWEST_TO_CHECK = 10, 50
MOST_NAMED = 10
GAP_TOLERANCE = 0.05  # as a share of the real gap


@dataclass(frozen=True)
class Calibration:
    scenario: Scenario  # whole, with its rosters, its fixtures and the check
    check: Check  # with its `verdict`, a `summary`, and the assumptions that are `untested`
    rows: list[dict[str, Any]]  # real beside simulated; `matched` is None if it was not aimed at
    findings: list[str]  # what was fitted
    doubts: list[str]  # what the world gets wrong, or rests on few games
    renamed: list[str]  # the names that a roster cannot hold, and what each became
    tables: Data  # the keys of the scenario that a file needs
    k_factor: float  # what its K was multiplied by, in place of rating.margin


def calibrate(database: Database, run: Run, out: Path, pairing: str = "queue") -> Calibration:
    """Fit a world, write it, and tell what was found: the check first."""
    check_destination(out)
    made = fit_world(database, run, pairing)
    check, doubts = made.check, made.doubts
    notes = [check.summary, *made.findings, *doubts, *caveats.renamings(made.renamed)]
    wrote = write_files(out, made.tables, notes)
    (notices.warning if check.verdict == "disagrees" else notices.info)(check.summary)
    assumed = ["It assumes what no file of games can test:", *(f"- {a}" for a in check.untested)]
    for fact in [*table(check), *made.findings, *assumed]:
        notices.info(fact)
    for doubt in [*doubts, *caveats.renamings(made.renamed, MOST_NAMED)]:
        notices.warning(doubt)
    notices.info(wrote)
    return made


@progress.stage("calibrating", at_once=True)
def fit_world(
    database: Database, run: Run, pairing: str = "queue", settings: Mapping[str, Any] | None = None
) -> Calibration:
    """The world that goes on from the run's end, checked. This writes and logs nothing.

    `settings` are rating.*, grades.* and changes.* keys. The real games are rated by them from the
    first on, and the world keeps them.
    """
    if pairing not in PAIRINGS:
        raise InputError(f"pairing: there is no '{pairing}'; {suggest(str(pairing), PAIRINGS)}")
    rules = rules_with(run.settings, settings) if settings else run.settings
    progress.say("reading the games")
    record = RecordedGames.read(database, run)
    if len(record) < FEWEST_GAMES:
        raise InputError(
            f"calibrating needs at least {FEWEST_GAMES} games; the run has {len(record)}"
        )
    ladder = FittedLadder(record, rules, run.epoch is not None)
    trial = _world(ladder, pairing)
    check = _check(ladder, pairing)
    check = check.model_copy(update={"untested": caveats.assumptions(ladder, trial.scenario)})
    tables = trial.tables | {"calibration": check.model_dump()}
    rows = list(_compare(ladder, trial, check))
    return Calibration(
        trials.as_scenario(tables | {"name": run.settings.name}),
        check,
        rows,
        list(caveats.findings(run.name, ladder, trial)),
        [
            *caveats.misses(rows, trial.scenario),
            *caveats.weaknesses(ladder, trial.scenario, pairing),
        ],
        caveats.renamed(ladder),
        tables,
        ladder.k_factor,
    )


def _world(ladder: FittedLadder, pairing: str) -> trials.Trial:
    return PAIRINGS[pairing if ladder.match.is_duel else "queue"](ladder)


@progress.stage("checking", at_once=True)
def _check(whole: FittedLadder, pairing: str) -> Check:
    """The world that is checked is the one that the first 80% of the games would have given."""
    record = whole.record
    if not record.is_worth(FEWEST_TO_CHECK):
        return UNCHECKED
    earlier = record.first(len(record) * 4 // 5)
    try:
        ladder = FittedLadder(earlier, whole.settings, whole.has_dates)
        tables = _world(ladder, pairing).tables
        return check_world(tables, record.after(earlier, ladder.cards))
    except NoWorldError:
        return UNCHECKED


def _compare(ladder: FittedLadder, trial: trials.Trial, check: Check) -> Iterator[dict[str, Any]]:
    real, match, tolerances = ladder.measures, ladder.match, {}
    if match.sides == 2:
        games = min(trial.games, trials.GAMES_TO_JUDGE)
        tolerances["draw_share"] = 3 * sqrt(real.draw_share * (1 - real.draw_share) / games)
    closeness = "rating_gap" if match.is_duel else "rating_range"
    is_near = (
        abs(trial.measures.rating_range - real.rating_range) <= GAP_TOLERANCE * real.rating_range
    )
    if trial.scenario.queue and (is_near or find_matching(ladder) != "at random"):
        tolerances[closeness] = GAP_TOLERANCE * real.rating_range
    for measure in Measures._fields:
        target, value = getattr(real, measure), getattr(trial.measures, measure)
        matched = abs(value - target) <= tolerances[measure] if measure in tolerances else None
        if measure != "rating_range" or not match.is_duel:
            yield {"measure": measure, "real": target, "simulated": value, "matched": matched}
    yield {
        "measure": "best_k",
        "real": check.real_k,
        "simulated": check.simulated_k,
        "matched": {"agrees": True, "disagrees": False}.get(check.verdict),
    }
