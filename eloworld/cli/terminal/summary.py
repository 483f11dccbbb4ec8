"""A run at a glance: as a page to read, or as one record for a script."""

from collections.abc import Iterator
from typing import Any

from eloworld.cli.terminal.output import Format, print_records, print_rows
from eloworld.cli.terminal.text import say
from eloworld.history.summary import Summary
from eloworld.scenario.timeline import Era
from eloworld.store.runs.catalog import Run, date_of, has_grades, has_map, has_waits, is_import
from eloworld.words import counted, world_time

BAR_CELLS = 40


def print_record(summary: Summary, form: Format) -> None:
    """JSON nests the parts; CSV gives them dotted names."""
    record = summary.as_record()
    if form is Format.csv:
        record = dict(_dotted(record))
    print_records([record], form)


def _dotted(parts: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in parts.items():
        value = dict(enumerate(value, 1)) if isinstance(value, list) else value
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def print_summary(summary: Summary, *, in_full: bool) -> None:
    (_import_headline if is_import(summary.run) else _headline)(summary)
    if summary.present:
        if has_grades(summary.run):
            _grades(summary)
        if in_full:
            _cohorts(summary)
        _ladder(summary)
    if in_full:
        _changes(summary.run)
        _ledger(summary)


def _import_headline(summary: Summary) -> None:
    run = summary.run
    span = f"from {run.epoch} to {date_of(run, run.time - 1)}" if run.epoch else "without dates"
    say(f"Run {run.id} ({run.name}): imported games {span}", heading=True)
    say(f"{counted(summary.present, 'player')}, {_games(run)}")


def _games(run: Run) -> str:
    games, draws = run.totals.games, run.totals.draws
    share = f" ({draws / games:.1%})" if games else ""
    return f"{counted(games, 'game')}, {counted(draws, 'draw')}{share}"


def _headline(summary: Summary) -> None:
    run, totals = summary.run, summary.run.totals
    reach = world_time(run.time) + ("" if run.time == run.until else f" of {world_time(run.until)}")
    say(f"Run {run.id} ({run.name}), seed {run.seed}: {run.status} at time {reach}", heading=True)
    if run.forked_at is not None:
        parent = f"run {run.parent_id}" if run.parent_id else "a run of another database"
        say(f"Forked from {parent} at time {world_time(run.forked_at)}")
    if run.error:
        say(f"Cause: {run.error}")
    agents = counted(summary.present, "agent")
    if totals.retired:
        agents += f" ({totals.retired:,} more retired)"
    counts = [agents, _games(run)]
    if has_waits(run):
        counts.append(f"{counted(totals.waits, 'wait')} ({totals.abandoned:,} abandoned)")
    if has_map(run):
        counts.append(counted(totals.rejections, "rejection"))
    if totals.skipped:
        counts.append(f"{counted(totals.skipped, 'scheduled game')} skipped for an absent player")
    say(", ".join(counts))
    if summary.why_no_games:
        say(f"Nobody has played: {summary.why_no_games}.")
    if run.settings.items:
        say(f"{counted(totals.pickups, 'pickup')}, {totals.spiteful_pickups:,} of them spiteful")


def _grades(summary: Summary) -> None:
    most = max(summary.grades.values())
    rows = [(name, n, "▇" * -(-BAR_CELLS * n // most)) for name, n in summary.grades.items()]
    _section(("grade", "agents", ""), rows)


def _cohorts(summary: Summary) -> None:
    rows = [
        (
            *(cohort.name, cohort.agents, round(cohort.mean_rating, 1)),
            *(round(cohort.mean_change, 1), cohort.appearances),
            round(cohort.points / cohort.appearances, 3) if cohort.appearances else None,
        )
        for cohort in summary.cohorts
    ]
    _section(
        ("cohort", "agents", "mean rating", "mean change", "appearances", "points per game"), rows
    )


def _ladder(summary: Summary) -> None:
    grade = ["grade"] * has_grades(summary.run)
    columns = ("rank", "id", "name", "rating", *grade, "wins", "draws", "losses")
    top = (a | {"rank": n, "rating": round(a["rating"], 1)} for n, a in enumerate(summary.top, 1))
    _section(columns, [[agent[name] for name in columns] for agent in top])
    if summary.riser or summary.faller:
        say()
    for label, agent in (("riser: ", summary.riser), ("faller:", summary.faller)):
        if agent:
            first, last = agent["initial_rating"], agent["rating"]
            say(f"Biggest {label} {agent['name']}, {first:.1f} to {last:.1f} ({last - first:+.1f})")


def _changes(run: Run) -> None:
    """A change that repeats is listed once."""
    by_name: dict[str, list[Era]] = {}
    for era in run.settings.timeline.changes(end=run.time):
        by_name.setdefault(era.name, []).append(era)
    if rows := [
        (name, date_of(run, eras[0].time) or eras[0].time, len(eras), eras[0].describe())
        for name, eras in by_name.items()
    ]:
        _section(("change", "first at", "times", ""), rows)


def _ledger(summary: Summary) -> None:
    ledger = summary.ledger
    rows = [
        ("entries", ledger.entries, "added by agents that joined"),
        ("exits", ledger.exits, "removed by agents that retired"),
        ("games", ledger.games, "net change from games"),
        ("floors", ledger.floors, "added by the rating floor"),
        *[("resets", ledger.resets, "net change from resets")] * bool(summary.run.settings.changes),
        ("pool", ledger.pool, "the sum of the above, and of all ratings now"),
    ]
    _section(("ledger", "points", ""), [(a, round(points, 2), b) for a, points, b in rows])


def _section(columns: tuple[str, ...], rows: list[Any]) -> None:
    say()
    print_rows(columns, rows, Format.table)
