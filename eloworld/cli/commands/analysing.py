"""The commands that measure runs: `metrics`, `compare` and `report`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.answer import print_answer, print_tables
from eloworld.cli.terminal.output import Format, print_records, print_rows
from eloworld.cli.terminal.text import note, say
from eloworld.errors import collecting_warnings, notices
from eloworld.sweeps.values import parse_baseline

if TYPE_CHECKING:
    from eloworld.analysis.comparison import Comparison
    from eloworld.api.answers import Answer

commands = typer.Typer()
MOST_RUNS_SUMMARISED = 200  # unasked, since the tables need only stored metrics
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
ByGrade = Annotated[
    bool, typer.Option("--by-grade", help="Also each grade's values, whoever is in it at the time.")
]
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
    sweep: Annotated[str | None, o.sweep_option("This sweep's runs, with their settings.")] = None,
    names: Metrics = None,
    cohorts: Cohorts = None,
    by_grade: ByGrade = False,
    by: o.By = None,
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
    o.load_plugins(plugins)
    with caveats_last() as caveats:
        rows = eloworld.metrics(
            run, sweep=sweep, metric=names, cohort=cohorts, by_grade=by_grade, over_time=over_time,
            by=by, per_agent=per_agent, start=start, end=end, db=db,
        )  # fmt: skip
        caveats += rows.caveats
        if sweep is not None or over_time or per_agent or form is not Format.table:
            print_records(rows, form)
        else:
            print_tables(rows._analysis.heading, rows._analysis.tables())


@commands.command()
def compare(
    sweep: Annotated[str, typer.Argument(metavar="SWEEP", help="A sweep's id or name.")],
    summary: Annotated[
        bool, typer.Option("--summary", help="Only the answer: who gains and who pays.")
    ] = False,
    names: Metrics = None,
    cohorts: Cohorts = None,
    by_grade: ByGrade = False,
    by: o.By = None,
    baseline: Baseline = None,
    sql: Sql = None,
    start: o.From = None,
    end: o.To = None,
    form: o.FormatOption = Format.table,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Compare each of a sweep's settings with a baseline, with 95% confidence intervals."""
    o.load_plugins(plugins)
    measure = partial(
        eloworld.compare, sweep, metric=names, by=by, baseline=parse_baseline(baseline or ()),
        start=start, end=end, db=db,
    )  # fmt: skip
    with caveats_last() as caveats:
        found = measure(summary=summary, cohort=cohorts, by_grade=by_grade, sql=sql)
        caveats += found.caveats
        if summary:
            print_answer(cast("Answer", found), form)
            return
        result: Comparison = found._analysis
        if form is Format.table:
            has_pairs = any(one.runs and other.runs for one, other in result.baselines.items())
            opens = has_pairs and not (names or cohorts or sql)
            if opens and len(result.runs) > MOST_RUNS_SUMMARISED:
                note("--summary says who gains and who pays, but reads every run's games again")
            elif opens:
                print_answer(cast("Answer", answer := measure(summary=True)), form)
                caveats += answer.caveats
                say()
            print_tables(result.heading, result.tables().values())
            say()
            say(result.explanation)
        else:
            rows = result.rows()
            print_rows(rows.columns, rows, form)
            if result.sweep.forked_at and start is None:
                note(f"measured {result.span_text}")
    if form is Format.table and not (names or sql):
        hints, sweep_id = Hints(db, plugins), result.sweep.id
        narrower = ["compare", sweep_id, "--metric", "mean_rating,points_per_game"]
        hints.suggest(narrower, hints.report(sweep_id))


@commands.command()
def report(
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    run: o.RunArgument = None,
    sweep: Annotated[str | None, o.sweep_option("Report on a sweep, by its id or name.")] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="With --sweep, plot this metric or family."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --sweep, plot each --metric against this one."),
    ] = None,
    cohorts: Cohorts = None,
    by: o.By = None,
    baseline: Baseline = None,
    sql: Sql = None,
    start: o.From = None,
    end: o.To = None,
    plugins: Plugins = None,
    db: o.Db = None,
) -> None:
    """Write an HTML file of plots and tables for a run or a sweep."""
    o.load_plugins(plugins)
    eloworld.report(
        run, out, sweep=sweep, metric=names, against=against, cohort=cohorts, by=by,
        baseline=parse_baseline(baseline or ()) or None, sql=sql, start=start, end=end, db=db,
    )  # fmt: skip
    note(f"wrote {out}")


@contextmanager
def caveats_last() -> Iterator[list[str]]:
    """Those added to the list are noted after the tables, which would push them off the screen."""
    caveats: list[str] = []
    try:
        with collecting_warnings() as warnings:
            yield caveats
    finally:
        for warning in dict.fromkeys(warnings):
            (note if warning in caveats else notices.warning)(warning)
