"""What `diff` prints."""

from eloworld.cli.terminal.output import Format, print_records, print_rows
from eloworld.cli.terminal.text import say
from eloworld.cli.terminal.times import at_time
from eloworld.history.difference import AgentDifference, Difference, share_a_time
from eloworld.store.runs.catalog import is_import
from eloworld.words import counted

MOVERS = 5


def print_difference(difference: Difference, form: Format) -> None:
    """JSON has every part, and CSV has the agents."""
    if form is Format.json:
        print_records([difference.as_record()], form)
    elif form is Format.csv:
        print_rows(AgentDifference._fields, difference.agents, form)
    else:
        _print_page(difference)


def _print_page(difference: Difference) -> None:
    first, second = difference.first, difference.second
    one, other = f"run {first.id}", f"run {second.id}"
    when = at_time(first, difference.time) if share_a_time(first, second) else "each at its end"
    say(
        f"Run {second.id} ({second.name}) against {one} ({first.name}), {when}",
        heading=True,
    )
    if difference.parted_at is None:
        say("Their logs are the same up to that time.")
    else:
        say(f"Their logs part {at_time(first, difference.parted_at)}.")
    say()
    if difference.settings:
        print_rows(("key", one, other), difference.settings, Format.table)
    else:
        say(f"Their {'settings' if is_import(first) else 'scenarios and seeds'} are the same.")
    say()
    rows = [
        (name, str(count) if count == others else f"{count} to {others}", *map(_rounded, ratings))
        for name, count, others, *ratings in difference.cohorts
    ]
    print_rows(("cohort", "agents", f"mean in {one}", f"in {other}", "change"), rows, Format.table)
    gained = [agent for agent in difference.agents if agent.difference > 0]
    lost = [agent for agent in reversed(difference.agents) if agent.difference < 0]
    say()
    if not difference.agents:
        say("No player is in both runs, so there is no comparison by agent.")
        return
    both = counted(len(difference.agents), "agent")
    say(f"Of {both} in both runs, {len(gained):,} gained and {len(lost):,} lost.")
    movers = [
        (a.name, a.cohort, *map(_rounded, a[-3:]), f"{a.first_rank} to {a.second_rank}")
        for a in (*gained[:MOVERS], *reversed(lost[:MOVERS]))
    ]
    if movers:
        print_rows(("agent", "cohort", one, other, "change", "rank"), movers, Format.table)


def _rounded(rating: float | None) -> float | None:
    return None if rating is None else round(rating, 1)
