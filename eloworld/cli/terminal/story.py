"""A career in words: a summary, then a line for each event."""

from collections.abc import Callable, Sequence
from contextlib import closing
from math import floor
from typing import Any

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import say
from eloworld.cli.terminal.times import at_time, named_time
from eloworld.events import (
    Adjustment,
    AnyGame,
    Game,
    Numbered,
    Pickup,
    Rejection,
    Row,
    Seat,
    TeamGame,
    Wait,
    noun_of,
    seats_by_agent,
)
from eloworld.history.career import career_events, check_span
from eloworld.history.career_summary import CareerSummary, Story
from eloworld.history.milestones import describe_adjustment, describe_record, milestones_of
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, date_of, has_map, is_import
from eloworld.words import counted, how_it_left, some_names, world_time

BLOCKS = "▁▂▃▄▅▆▇█"
SPARK_CELLS = 24
OUTCOMES = {1.0: "won", 0.5: "drew", 0.0: "lost"}
THROWN = {(1, 0): "; threw it", (0, 1): "; the other threw it", (1, 1): "; both threw it"}


def print_career(
    database: Database,
    run: Run,
    agent: dict[str, Any],
    start: float | None,
    end: float | None,
    as_story: bool,
) -> None:
    check_span(run, start, end)
    career = CareerSummary(database, run, agent, start, end)
    story, when = career.story(), "date" if run.epoch else "time"
    _introduce(run, agent, start, end)
    _summarise(run, story, career)
    if as_story:
        say()
        # Rounded down, so that a replay from that time shows the event.
        lines = [
            (date_of(run, each.time) or floor(each.time * 100 + 1e-6) / 100, each.text)
            for each in milestones_of(career)
        ]
        print_rows((when, "story"), lines, Format.table)
        return
    _list_rivals(run, story, career)
    say()
    with closing(career_events(database, run, agent["id"], start, end)) as events:
        rows = (
            (date_of(run, e.time) or round(e.time, 2), *_line(career, e, name_of))
            for e, name_of in events
        )
        print_rows((when, "before", "after", "event"), rows, Format.table)


def _introduce(run: Run, agent: dict[str, Any], start: float | None, end: float | None) -> None:
    title = f"{agent['name']}, agent {agent['id']} of run {run.id} ({run.name})"
    if start is not None:
        title += f", from {named_time(run, start)}"
    if end is not None:
        title += f", before {named_time(run, end)}"
    say(title, heading=True)
    say(f"First played {at_time(run, agent['joined_at'])}" if is_import(run) else _traits(agent))
    say()


def _traits(agent: dict[str, Any]) -> str:
    skill = f"{agent['initial_skill']:.3f}"
    if agent["skill"] != agent["initial_skill"]:
        skill += f" to {agent['skill']:.3f}"
    if agent["party"] is not None:
        skill += f", party {agent['party']}"
    if agent["activity"] is not None:
        skill += f", activity {agent['activity']:.3g}"
    stay = f"joined at time {world_time(agent['joined_at'])}"
    if agent["left_at"] is not None:
        verb = how_it_left(agent["left_reason"])
        stay += f", {verb} at {world_time(agent['left_at'])}"
    if agent["waiting_since"] is not None:
        stay += f", waiting since {world_time(agent['waiting_since'])}"
    return f"Cohort {agent['cohort']}, {agent['strategy']}, skill {skill}, {stay}"


def _summarise(run: Run, story: Story, career: CareerSummary) -> None:
    games = counted(story.wins + story.draws + story.losses, "game")
    say(f"Record      {games}: {describe_record(story.wins, story.draws, story.losses)}")
    if has_map(run):
        say(f"Rejections  {story.rejected:,} received, {story.refused:,} given")
    if run.settings.items:
        say(f"Pickups     {story.pickups:,}")
    first, last = (career.graded(each, 1) for each in (story.first_rating, story.last_rating))
    say(f"Rating      {first} to {last}")
    if len(story.curve) > 1:
        say(f"            {sparkline(story.climb)}  game by game; later ones are compressed")


def _list_rivals(run: Run, story: Story, career: CareerSummary) -> None:
    say(f"Peak        {career.graded(story.peak, 1)} {at_time(run, story.peak_time)}")
    moves = f"{counted(story.promotions, 'promotion')}, {counted(story.demotions, 'demotion')}"
    if career.has_grades:
        say(f"Grades      {moves}")
    for title, others in (("Rivals", story.rivals), ("Teammates", story.teammates)):
        for position, other in enumerate(others):
            record = describe_record(other.wins, other.draws, other.losses)
            say(f"{'' if position else title:<12}{other.name}: {record}")


def sparkline(ratings: Sequence[float], cells: int = SPARK_CELLS) -> str:
    """Evenly chosen ones of the ratings, from the first to the last."""
    cells = min(cells, len(ratings))
    shown = [ratings[round(n * (len(ratings) - 1) / max(cells - 1, 1))] for n in range(cells)]
    low, span = min(ratings), max(ratings) - min(ratings) or 1
    return "".join(BLOCKS[round((len(BLOCKS) - 1) * (rating - low) / span)] for rating in shown)


def _line(career: CareerSummary, event: Numbered | Wait, name_of: Callable[[int], str]) -> Row:
    run, me, scale = career.run, career.agent["id"], career.scale
    match event:
        case Game() | TeamGame():
            seats = seats_by_agent(event)
            before, after = seats[me].before, seats[me].after
            text = _game(run, event, seats, me, name_of)
        case Rejection() if event.challenger_id == me:
            before = after = event.challenger_rating
            text = f"was rejected by {name_of(event.target_id)} ({event.reason})"
        case Rejection():
            before = after = event.target_rating
            text = f"rejected {name_of(event.challenger_id)} ({event.reason})"
        case Pickup():
            before = after = event.rating
            text = f"took {event.item}{_why_taken(event)}"
        case Adjustment():
            before, after = event.rating_before, event.rating_after
            text = describe_adjustment(event)
        case Wait():
            before = after = event.rating
            outcome = "was matched" if event.outcome == "matched" else event.outcome
            outcome += f" with {name_of(event.opponent_id)}" if event.opponent_id else ""
            text = f"waited {event.left_at - event.entered_at:.2f} and {outcome}"
        case _:
            return None, None, noun_of(event)
    if career.has_grades and (rise := scale.level(after) - scale.level(before)):
        text += f"; {'promoted' if rise > 0 else 'demoted'} to {scale.band(after).name}"
    return round(before, 1), round(after, 1), text


def _game(
    run: Run, game: AnyGame, seats: dict[int, Seat], me: int, name_of: Callable[[int], str]
) -> str:
    mine, reason = seats[me], game.accept_reason
    theirs, sides = seats[mine.opponents[0]], len({each.side for each in seats.values()})
    meeting = f"played {_company(mine, name_of)}"
    if has_map(run):
        meeting = f"{'challenged' if mine.side == 1 else 'accepted'} {name_of(theirs.agent_id)}"
        meeting += f" ({reason})" * bool(reason)
    if sides > 2:
        return f"{meeting} and placed {mine.rank} of {sides}{'; threw it' * mine.threw}"
    if run.settings.timeline.rules_at(game.time).game.advantage:
        meeting += " on neutral ground" if game.neutral else (" at home", " away")[mine.side - 1]
    form = "g" if is_import(run) else ".2f"
    scores = (
        ""
        if None in (mine.score, theirs.score)
        else f", {mine.score:{form}} to {theirs.score:{form}}"
    )
    thrown = THROWN.get((mine.threw, any(seats[each].threw for each in mine.opponents)), "")
    return f"{meeting} and {OUTCOMES[mine.points]}{scores}{thrown}"


def _company(seat: Seat, name_of: Callable[[int], str]) -> str:
    others = some_names(seat.opponents, name_of)
    if seat.is_in_duel:
        return others
    teammates = f"with {some_names(seat.teammates, name_of)} " if seat.teammates else ""
    return f"{teammates}against {others},"


def _why_taken(terms: Pickup) -> str:
    pays = terms.own_gain + terms.spite_gain > terms.time_cost
    motive = " to deny it" if terms.spiteful else "" if pays else " anyway"
    return (
        f"{motive}: own {terms.own_gain:.2f} + spite {terms.spite_gain:.2f} "
        f"{'>' if pays else '≤'} time {terms.time_cost:.2f}"
    )
