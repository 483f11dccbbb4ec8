"""Commands that go through a stored run again: to verify it, or to rate it another way."""

from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import counted, note, printable, showing_time
from eloworld.errors import InputError

commands = typer.Typer()


@commands.command()
def verify(run: o.RunArgument = None, plugins: o.Plugins = None, db: o.Db = None) -> None:
    """Check a log against the rules and a re-simulation, and report the first bad event."""
    from eloworld.cli.terminal.times import named_time
    from eloworld.runs.plugins import load_plugins
    from eloworld.runs.verification.verify import verify_run
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import find_run, is_import

    load_plugins(plugins or ())
    with open_database(db) as database, showing_time("verifying") as on_time:
        run_id = find_run(database, run).id
        verdict = verify_run(database, run_id, on_time)
    checked = verdict.run
    if not verdict.resimulated and not is_import(checked):
        note(
            f"Run {run_id} followed version {checked.rules_version} of the rules, which this "
            "release does not: it is only audited, not simulated again."
        )
    if verdict.discrepancies:
        print(f"Run {run_id} failed verification.")
        for check, discrepancy in verdict.discrepancies.items():
            print(printable(f"  {check}: {discrepancy}"))
        raise typer.Exit(1)
    reached = f"Run {run_id} verifies up to {named_time(checked, checked.time)}"
    if is_import(checked):
        print(
            f"{reached}: {counted(checked.totals.games, 'game')} and every rating obey the rules."
        )
        return
    passed = ["obey the rules"] * verdict.audited
    passed += [f"match seed {checked.seed}"] * verdict.resimulated
    totals, scenario, events = checked.totals, checked.settings, checked.totals.events
    others = counted(totals.moves * scenario.record.moves, "move")
    if scenario.queue:
        others = counted(totals.waits, "wait")
    print(f"{reached}: {counted(events, 'event')} and {others} {' and '.join(passed)}.")


@commands.command()
def rate(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="A run's id or name; the newest by default."),
    ] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--system", metavar="NAME...", help="The systems to score; all of them by default."
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Set a rating key, such as rating.k=32."),
    ] = None,
    plugins: o.Plugins = None,
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Score rating systems on a run's recorded games."""
    from importlib.util import find_spec

    from eloworld.analysis.rerating import Score, rerate
    from eloworld.model.registry import RATING_SYSTEMS
    from eloworld.runs.plugins import load_installed_plugins, load_plugins
    from eloworld.scenario.overrides import parse_assignments
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import find_run

    load_installed_plugins()
    load_plugins(plugins or ())
    known, words = RATING_SYSTEMS.names, words or []
    if systems:
        # In `--system elo glicko2` the second name arrives as an argument.
        names = [name for each in systems for name in each.split(",")]
        names += [word for word in words if word in known]
        words = [word for word in words if word not in known]
    else:
        names = [name for name in known if name != "weng-lin" or find_spec("openskill")]
    if len(words) > 1:
        raise InputError(f"'{words[1]}' is not a rating system; choose from {', '.join(known)}")
    with open_database(db) as database:
        run = find_run(database, words[0] if words else None)
        scores = rerate(
            database, run, [*dict.fromkeys(names)], parse_assignments(assignments or ())
        )
    print_rows(Score._fields, scores, form)
