"""Commands that choose a scenario, and start, resume and stop a run of it."""

from typing import Annotated

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.output import Format, print_records
from eloworld.cli.terminal.text import note
from eloworld.errors import InputError
from eloworld.scenario.overrides import parse_assignments
from eloworld.store.runs.status import Status
from eloworld.words import counted, world_time

commands = typer.Typer()
ScenarioArgument = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A preset's name or a TOML file.")
]


@commands.command()
def run(
    scenario: ScenarioArgument = "classic",
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed; by default a random one, printed.")
    ] = None,
    until: o.Until = None,
    agents: o.Agents = None,
    assignments: o.Assignments = None,
    name: o.RunName = None,
    watch: o.Watch = False,
    speed: o.Speed = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Simulate a preset or a scenario file, and record everything."""
    from eloworld.cli.commands.session import Session
    from eloworld.runs.lifecycle import Plan

    speed = _watch_speed(watch, speed)
    o.load_plugins(plugins)
    settings = parse_assignments(assignments or ())
    plan = Plan(eloworld.load_scenario(scenario, settings, until=until, agents=agents), seed, name)
    with eloworld.open_database(db, create=True) as database:
        Session(database, Hints(db, plugins), speed).start(plan)


@commands.command()
def resume(
    run: o.RunArgument = None,
    until: o.Until = None,
    assignments: o.Changes = None,
    watch: o.Watch = False,
    speed: o.Speed = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Continue a stopped or killed run, or extend a finished one, perhaps under new rules."""
    from eloworld.cli.commands.session import Session
    from eloworld.store.runs.current import current_run

    speed = _watch_speed(watch, speed)
    o.load_plugins(plugins)
    with eloworld.open_database(db) as database:
        found, settings = current_run(database, run), parse_assignments(assignments or ())
        Session(database, Hints(db, plugins), speed).resume(found, until, settings)


def _watch_speed(watch: bool, speed: float | None) -> float | None:
    if speed is not None and not watch:
        raise InputError("--speed applies only to the map; add --watch")
    return o.map_speed(speed) if watch else None


@commands.command()
def stop(run: o.NamedRun, db: o.Db = None) -> None:
    """Ask a run in another process to stop, and wait until it has."""
    from eloworld.store.runs.current import current_run

    with eloworld.open_database(db) as database:
        found = current_run(database, run)
        if not found.status.is_pending:
            note(f"Run {found.id} is not running; its status is {found.status}.")
            return
        found = eloworld.stop(found, db=database)
        note(f"Run {found.id} {found.status} at time {world_time(found.time)}.")
        if found.status != Status.FINISHED:
            note(f"Resume with: {Hints(db).resume(found.id)}")


@commands.command()
def scenarios(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A preset, or a file, to print in full.")
    ] = None,
    form: o.FormatOption = Format.table,
) -> None:
    """List the presets, or print one as commented TOML to edit."""
    from eloworld.scenario.printing import as_toml

    if name is None:
        print_records(eloworld.scenarios(), form)
    elif form is Format.table:
        print(as_toml(eloworld.load_scenario(name)), end="", flush=True)
    else:
        raise InputError("a scenario prints as TOML; --format is for the list of presets")


@commands.command()
def items(
    scenario: ScenarioArgument = "arena",
    assignments: o.Assignments = None,
    form: o.FormatOption = Format.table,
) -> None:
    """Print what each item is worth to take and to deny."""
    settings = eloworld.load_scenario(scenario, parse_assignments(assignments or ()))
    spite, kinds = settings.spite, eloworld.items(settings)
    print_records(kinds, form)
    if not kinds:
        note(f"{settings.name} has no items; the presets arena and duel do.")
    elif form is Format.table:
        note("")
        note(f"A gain is the points an item adds over the next {counted(spite.horizon, 'game')}.")
        note(f"Its spite value is the {'largest' if spite.estimate == 'max' else 'mean'} gain.")
        note(f"An agent tracks at most {counted(spite.timed_items, 'respawn')}, the most valuable.")
