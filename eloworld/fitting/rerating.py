"""Rating a run's recorded games again under other rules, and scoring each one's forecasts."""

from collections.abc import Mapping, Sequence
from typing import Any

from eloworld import progress
from eloworld.engine.recount import Recount
from eloworld.errors import notices, require_extra
from eloworld.fitting.candidates import fitting_margins, list_candidates
from eloworld.fitting.recorded import RecordedGames
from eloworld.fitting.scores import score
from eloworld.fitting.tuning import earlier_games, tuned_score
from eloworld.runs.saving import check_saving, save_rated
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run


@progress.stage(at_once=True)
def rate(
    database: Database,
    run: Run,
    *,
    systems: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    tune: bool = False,
    save: str | None = None,
) -> list[dict[str, Any]]:
    """A row for each system and each combination of the varied values.

    With `tune`, the keys that are not given are fitted on the first 80% of the games, and only
    the rest are scored. `save` names a new run for the games, rated as in the best row.
    """
    if tune:
        require_extra("analysis", "scipy")
    if save is not None:
        check_saving(database, run, save)
    record = RecordedGames.read(database, run)
    candidates = list_candidates(
        run.settings, systems, settings or {}, vary or {}, record.has_scores
    )
    if tune:
        candidates += fitting_margins(candidates)
        split = len(earlier_games(record))
        notices.info(
            f"fitting on the first {split:,} games, scoring the last {len(record) - split:,}"
        )
    rows = []
    for number, candidate in enumerate(candidates, 1):
        with progress.stage(f"{candidate.name} ({number} of {len(candidates)})"):
            if tune:
                scores = tuned_score(candidate, record, has_dates=run.epoch is not None)
            else:
                progress.say("scoring")
                rerated = record.rerate(Recount(candidate.scenario))
                scores = score(record, rerated, candidate.scenario)
        rows.append({"system": candidate.name, **candidate.labels, **scores})
    _warn_of_idle_keys(rows, list(candidates[0].labels))
    if save is not None:
        row, best = min(zip(rows, candidates, strict=True), key=lambda pair: pair[0]["log_loss"])
        scenario = best.with_settings(row.get("settings", {})).scenario
        saved = save_rated(database, run, scenario, save)
        labels = "".join(f", {k}={v}" for k, v in best.labels.items() if v is not None)
        notices.info(f"Saved run {saved.id} ({save}), rated as in the row {best.name}{labels}.")
    return rows


def _warn_of_idle_keys(rows: list[dict[str, Any]], varied: list[str]) -> None:
    """Some keys do nothing only on these games, such as the advantage if all are neutral."""
    for key in varied:
        for system in dict.fromkeys(row["system"] for row in rows):
            own = [row for row in rows if row["system"] == system and row[key] is not None]
            outcomes = {repr([row[k] for k in (*varied, "log_loss") if k != key]) for row in own}
            others = {repr([row[k] for k in varied if k != key]) for row in own}
            if len(outcomes) == len(others) < len(own):
                notices.warning(f"{key} makes no difference to {system} on these games")
