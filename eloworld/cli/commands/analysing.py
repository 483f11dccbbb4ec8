"""The commands that measure runs: `metrics`, `compare` and `report`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints, repeated
from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import note, say
from eloworld.errors import InputError, require_extra
from eloworld.progress import Stage

if TYPE_CHECKING:
    from eloworld.analysis.tables import Table

commands = typer.Typer()
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="Only this metric, or family: outcomes, ratings, queue, fairness, space, society, "
        "spite or all. Separate several with commas.",
    ),
]
Cohorts = Annotated[
    list[str] | None, typer.Option("--cohort", metavar="NAME", help="Only this cohort.")
]
ByGrade = Annotated[bool, typer.Option("--by-grade", help="Also print each grade's values.")]
Plugins = Annotated[
    list[str] | None, typer.Option("--plugin", metavar="FILE", help="A file of your own metrics.")
]
Baseline = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=VALUE",
        help="Give differences from this value, with the other varied keys held equal.",
    ),
]
Sql = Annotated[
    str | None,
    typer.Option(
        metavar="QUERY", help="Use as a metric a query that gives run_id, value and perhaps cohort."
    ),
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
    start: o.From = None,
    end: o.To = None,
    form: o.FormatOption = Format.table,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Measure a run's ratings, queue, space and society. The results are stored for SQL."""
    require_extra("analysis", "scipy", "networkx")
    from eloworld.analysis.measurements import measure
    from eloworld.analysis.metrics.built_in import agent_metrics
    from eloworld.store.opening import open_database
    from eloworld.store.runs.current import current_run

    if per_agent and (names or cohorts or by_grade or over_time):
        raise InputError("--per-agent takes no --metric, --cohort, --by-grade or --over-time")
    chosen = _choose(names, plugins)
    with open_database(db) as database:
        found = current_run(database, run)
        if per_agent:
            agents = agent_metrics(database, found, start=start, end=end)
            print_rows(agents.columns, agents, form)
            return
        result = measure(
            database, found, metrics=chosen, cohorts=cohorts or (), by_grade=by_grade,
            over_time=over_time, start=start, end=end,
        )  # fmt: skip
    if over_time or form is not Format.table:
        rows = result.rows()
        print_rows(rows.columns, rows, form)
    else:
        say(result.heading, heading=True)
        _print_tables(result.tables())
    for caveat in result.caveats:
        note(caveat)


@commands.command()
def compare(
    sweep: Annotated[str, typer.Argument(metavar="SWEEP", help="A sweep's id or name.")],
    names: Metrics = None,
    cohorts: Cohorts = None,
    by_grade: ByGrade = False,
    baseline: Baseline = None,
    sql: Sql = None,
    start: o.From = None,
    end: o.To = None,
    form: o.FormatOption = Format.table,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Compare each of a sweep's settings with a baseline, with 95% confidence intervals."""
    require_extra("analysis", "scipy", "networkx")
    from eloworld.analysis import comparison as analysis
    from eloworld.store.opening import open_database
    from eloworld.store.runs.sweeps import find_sweep

    chosen = _choose(names, plugins)
    with open_database(db) as database, Stage("measuring") as stage:
        found = find_sweep(database, sweep)
        result = analysis.compare(
            database, found, metrics=chosen, cohorts=cohorts or (), by_grade=by_grade, start=start,
            end=end, baseline=_parse_baseline(baseline), sql=sql,
            on_run=stage.show_runs,
        )  # fmt: skip
    if form is Format.table:
        say(result.heading, heading=True)
        _print_tables(result.tables().values())
        say()
        say(result.explanation)
    else:
        rows = result.rows()
        print_rows(rows.columns, rows, form)
        if found.forked_at and start is None:
            note(f"measured {result.span_text}")
    for caveat in result.caveats:
        note(caveat)
    if form is Format.table and not (names or sql):
        loads = repeated("--plugin", plugins)
        Hints(db).suggest(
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
    against: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --sweep, plot each --metric against this one."),
    ] = None,
    cohorts: Cohorts = None,
    baseline: Baseline = None,
    sql: Sql = None,
    start: o.From = None,
    end: o.To = None,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Write an HTML file of plots and tables for a run or a sweep."""
    from eloworld.api import analysing
    from eloworld.runs.plugins import load_plugins

    load_plugins(plugins or ())
    analysing.report(
        run, out, sweep=sweep, metric=names, against=against, cohort=cohorts,
        baseline=_parse_baseline(baseline) or None, sql=sql, start=start, end=end, db=db,
    )  # fmt: skip
    note(f"wrote {out}")


def _choose(names: list[str] | None, plugins: list[str] | None) -> list[str]:
    from eloworld.api.analysing import metrics_named
    from eloworld.runs.plugins import load_plugins

    load_plugins(plugins or ())
    return metrics_named(names)


def _parse_baseline(texts: list[str] | None) -> dict[str, str]:
    baseline: dict[str, str] = {}
    for text in texts or ():
        key, _, value = (part.strip() for part in text.partition("="))
        if not (key and value):
            raise InputError(f"--baseline: '{text}' is not KEY=VALUE, such as rating.k=32")
        if baseline.setdefault(key, value) != value:
            raise InputError(f"--baseline: {key} is given two values")
    return baseline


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
