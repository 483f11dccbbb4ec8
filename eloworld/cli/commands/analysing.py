"""The commands that measure runs: `metrics`, `compare` and `report`."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import counted, note, say, world_time
from eloworld.errors import InputError, require_extra
from eloworld.store.runs.status import Status

if TYPE_CHECKING:
    from eloworld.analysis.tables import Table

PROGRESS_SECONDS = 5

commands = typer.Typer()
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="Only this metric, or family: outcomes, ratings, space, society, spite or all. "
        "Separate several with commas.",
    ),
]
Cohorts = Annotated[
    list[str] | None, typer.Option("--cohort", metavar="NAME", help="Only this cohort.")
]
ByGrade = Annotated[bool, typer.Option("--by-grade", help="Also print each grade's values.")]
Plugins = Annotated[
    list[str] | None, typer.Option("--plugin", metavar="FILE", help="A file of your own metrics.")
]


@commands.command()
def metrics(
    run: o.RunArgument = None,
    names: Metrics = None,
    cohorts: Cohorts = None,
    by_grade: ByGrade = False,
    over_time: Annotated[
        bool, typer.Option("--over-time", help="Print values over time, not just the final ones.")
    ] = False,
    per_agent: Annotated[
        bool,
        typer.Option("--per-agent", help="Print each agent's group, community and social capital."),
    ] = False,
    form: o.FormatOption = Format.table,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Measure a run's ratings, space, society and spite. The results are stored for SQL."""
    require_extra("analysis", "scipy", "networkx")
    from eloworld.analysis.custom import custom_rows
    from eloworld.analysis.metrics import agent_metrics, load_metrics
    from eloworld.analysis.selection import Selection
    from eloworld.analysis.tables import final_tables
    from eloworld.store.metric_rows import MetricRow
    from eloworld.store.opening import open_database
    from eloworld.store.runs.current import current_run

    if per_agent and (names or cohorts or by_grade or over_time):
        raise InputError("--per-agent takes no --metric, --cohort, --by-grade or --over-time")
    chosen = _choose(names, plugins)
    with open_database(db) as database:
        found = current_run(database, run)
        selection = Selection([found.settings], chosen, cohorts or (), by_grade)
        if per_agent:
            agents = agent_metrics(database, found)
            print_rows(agents.columns, agents, form)
            return
        rows = load_metrics(database, found, not over_time, chosen)
        rows += custom_rows(database, found, selection.metrics)
    if over_time or form is not Format.table:
        print_rows(MetricRow._fields, selection.pick(rows), form)
    else:
        end = world_time(rows[0].time if rows else found.time)
        say(f"Run {found.id} ({found.name}) up to time {end}", heading=True)
        _print_tables(final_tables(selection, rows))
    if found.status != Status.FINISHED:
        note(f"run {found.id} is {found.status}: these metrics cover only the saved part")


@commands.command()
def compare(
    sweep: Annotated[str, typer.Argument(metavar="SWEEP", help="A sweep's id or name.")],
    names: Metrics = None,
    cohorts: Cohorts = None,
    by_grade: ByGrade = False,
    form: o.FormatOption = Format.table,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Compare each of a sweep's settings with the first, with 95% confidence intervals."""
    require_extra("analysis", "scipy", "networkx")
    from eloworld.analysis import comparison as analysis
    from eloworld.analysis.tables import KEY, comparison_tables
    from eloworld.store.opening import open_database
    from eloworld.store.runs.sweeps import find_sweep

    chosen = _choose(names, plugins)
    with open_database(db) as database:
        found = find_sweep(database, sweep)
        result = analysis.compare(database, found, chosen, cohorts or (), by_grade, _progress())
    if form is Format.table:
        runs = counted(sum(len(setting.runs) for setting in result.settings), "run")
        varying = ", ".join(result.keys) or "only the seed"
        say(f"Sweep {found.id} ({found.name}): {runs}, varying {varying}", heading=True)
        _print_tables(comparison_tables(result).values())
        say()
        say(KEY)
    else:
        rows = result.rows()
        print_rows(rows.columns, rows, form)
    for caveat in result.caveats():
        note(caveat)
    if form is Format.table and not names:
        loads = [word for plugin in plugins or () for word in ("--plugin", plugin)]
        Hints(database, db).suggest(
            ["compare", found.id, "--metric", "mean_rating,points_per_game"],
            ["report", "--sweep", found.id, "--out", f"sweep-{found.id}.html", *loads],
        )


@commands.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    run: o.RunArgument = None,
    sweep: Annotated[
        str | None,
        typer.Option("--sweep", metavar="SWEEP", help="Report on a sweep, by its id or name."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="With --sweep, plot this metric or family."),
    ] = None,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Write an HTML file of plots and tables for a run or a sweep."""
    require_extra("analysis", "scipy", "networkx", "matplotlib")
    from eloworld.analysis.report.of_run import run_report
    from eloworld.analysis.report.of_sweep import sweep_report
    from eloworld.store.opening import open_database
    from eloworld.store.outputs import replacing
    from eloworld.store.runs.current import current_run
    from eloworld.store.runs.sweeps import find_sweep

    if run is not None and sweep is not None:
        raise InputError("name a run or a --sweep, not both")
    if names and sweep is None:
        raise InputError("--metric applies only to a sweep's report; add --sweep")
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out: the file name must end in .html (got {out})")
    if not os.path.isdir(out.parent):
        raise InputError(f"cannot write {out}: there is no folder {out.parent}")
    chosen = _choose(names, plugins)
    with open_database(db) as database:
        if sweep is None:
            page = run_report(database, current_run(database, run))
        else:
            page = sweep_report(database, find_sweep(database, sweep), chosen, _progress())
    with replacing(out) as file:
        file.write(page)
    note(f"wrote {out}")


def _choose(names: list[str] | None, plugins: list[str] | None) -> list[str]:
    import eloworld.experiments.measures  # noqa: F401 (it registers the claims' metrics)
    from eloworld.analysis.registry import choose_metrics
    from eloworld.runs.plugins import load_installed_plugins, load_plugins

    load_installed_plugins()
    load_plugins(plugins or ())
    return choose_metrics(names or ())


def _print_tables(tables: Iterable["Table"]) -> None:
    table = None
    for table in tables:
        say()
        say(table.title, heading=True)
        print_rows(table.columns, _aligned(table), Format.table)
    if table is None:
        say("None of these metrics is defined here.")


def _aligned(table: "Table") -> Iterator[tuple[str, ...]]:
    """The rows, with numbers flush right, or lined up on their ± signs."""
    columns = []
    for place, (title, *cells) in enumerate(zip(table.columns, *table.rows, strict=True)):
        if place >= table.labels:
            numbers = [cell.partition(" ") for cell in cells]
            room = max(len(number) for number, _, _ in numbers)
            if not any(rest for _, _, rest in numbers):
                room = max(room, len(title))
            cells = [f"{number:>{room}}{gap}{rest}" for number, gap, rest in numbers]
        columns.append(cells)
    return zip(*columns, strict=True)


def _progress() -> Callable[[int, int], None]:
    """A line now and then, for when many runs have still to be measured."""
    noted = time.monotonic()

    def on_run(done: int, total: int) -> None:
        nonlocal noted
        if time.monotonic() - noted >= PROGRESS_SECONDS:
            noted = time.monotonic()
            note(f"measured {done:,} of {total:,} runs")

    return on_run
