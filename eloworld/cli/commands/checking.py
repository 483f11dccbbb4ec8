"""The command that checks a stored run: `verify`."""

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.analysing import caveats_last
from eloworld.words import counted, printable

commands = typer.Typer()


@commands.command()
def verify(run: o.RunArgument = None, plugins: o.Plugins = None, db: o.Db = None) -> None:
    """Check a log against the rules and a re-simulation, and report the first bad event."""
    from eloworld.cli.terminal.times import named_time
    from eloworld.store.runs.catalog import has_map, has_waits

    o.load_plugins(plugins)
    with caveats_last() as caveats:
        caveats += (failures := eloworld.verify(run, db=db)).caveats
    verdict = failures._analysis
    checked = verdict.run
    if verdict.discrepancies:
        print(f"Run {checked.id} failed verification.")
        for check, discrepancy in verdict.discrepancies.items():
            print(printable(f"  {check}: {discrepancy}"))
        raise typer.Exit(1)
    passed = ["obey the rules"] * verdict.audited
    passed += [f"match seed {checked.seed}"] * verdict.resimulated
    totals, scenario, events = checked.totals, checked.settings, checked.totals.events
    parts = [counted(events, "event")]
    if has_waits(checked):
        parts.append(counted(totals.waits, "wait"))
    elif has_map(checked):
        parts.append(counted(totals.moves * scenario.record.moves, "move"))
    what = " and ".join(parts), " and ".join(passed)
    print(f"Run {checked.id} verifies up to {named_time(checked, checked.time)}: {' '.join(what)}.")
