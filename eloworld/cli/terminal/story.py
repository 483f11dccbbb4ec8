"""A career in words: a summary, then a line for each event."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import counted, say, world_time
from eloworld.events import KINDS, Adjustment, Game, Numbered, Pickup, Rejection, Row, Seat
from eloworld.history.career import Story, chronicle, tell_story
from eloworld.model.grades import GradeScale
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

BLOCKS = "▁▂▃▄▅▆▇█"
SPARK_CELLS = 50
OUTCOMES = {1.0: "won", 0.5: "drew", 0.0: "lost"}
THROWN = {(1, 0): "; threw it", (0, 1): "; the other threw it", (1, 1): "; both threw it"}


def print_career(
    database: Database, run: Run, agent: dict[str, Any], start: float | None, end: float | None
) -> None:
    scale = GradeScale(run.settings.grades)
    story = tell_story(database, run, agent, start, end)
    _introduce(run, agent, start, end)
    _summarise(story, scale, bool(run.settings.items))
    say()
    with closing(chronicle(database, run, agent["id"], start, end)) as events:
        rows = (_line(event, agent["id"], name_of, scale) for event, name_of in events)
        print_rows(("time", "before", "after", "event"), rows, Format.table)


def _introduce(run: Run, agent: dict[str, Any], start: float | None, end: float | None) -> None:
    title = f"{agent['name']}, agent {agent['id']} of run {run.id} ({run.name})"
    if start is not None:
        title += f", from time {world_time(start)}"
    if end is not None:
        title += f", before time {world_time(end)}"
    say(title, heading=True)
    skill = f"{agent['initial_skill']:.3f}"
    if agent["skill"] != agent["initial_skill"]:
        skill += f" to {agent['skill']:.3f}"
    stay = f"joined at time {world_time(agent['joined_at'])}"
    if agent["left_at"] is not None:
        stay += f", retired at {world_time(agent['left_at'])}"
    say(f"Cohort {agent['cohort']}, {agent['strategy']}, skill {skill}, {stay}")
    say()


def _summarise(story: Story, scale: GradeScale, has_items: bool) -> None:
    def graded(rating: float) -> str:
        return f"{rating:.1f} ({scale.band(rating).name})"

    games = counted(story.wins + story.draws + story.losses, "game")
    say(f"Record      {games}: {story.wins:,} won, {story.draws:,} drawn, {story.losses:,} lost")
    say(f"Rejections  {story.rejected:,} received, {story.refused:,} given")
    if has_items:
        say(f"Pickups     {story.pickups:,}")
    say(f"Rating      {graded(story.first_rating)} to {graded(story.last_rating)}")
    if len(story.curve) > 1:
        say(f"            {sparkline(story.curve)}")
    say(f"Peak        {graded(story.peak)} at time {world_time(story.peak_time)}")
    moves = f"{counted(story.promotions, 'promotion')}, {counted(story.demotions, 'demotion')}"
    say(f"Grades      {moves}")
    for position, rival in enumerate(story.rivals):
        record = f"{rival.wins:,} won, {rival.draws:,} drawn, {rival.losses:,} lost"
        say(f"{'' if position else 'Rivals':<12}{rival.name}: {record}")


def sparkline(curve: Sequence[tuple[float, float]], cells: int = SPARK_CELLS) -> str:
    """The rating at even times from the curve's first point to its last."""
    times = [time for time, _ in curve]
    between = (times[0] + (times[-1] - times[0]) * n / (cells - 1) for n in range(1, cells - 1))
    points = [curve[0], *(curve[bisect_right(times, time) - 1] for time in between), curve[-1]]
    ratings = [rating for _, rating in curve]
    low, span = min(ratings), max(ratings) - min(ratings) or 1
    return "".join(BLOCKS[round((len(BLOCKS) - 1) * (rating - low) / span)] for _, rating in points)


def _line(event: Numbered, me: int, name_of: Callable[[int], str], scale: GradeScale) -> Row:
    match event:
        case Game():
            mine, theirs = event.seats(me)
            before, after = mine.before, mine.after
            text = _game(mine, theirs, name_of(theirs.agent_id), event.accept_reason)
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
            before, after, text = event.rating_before, event.rating_after, "was lifted to the floor"
        case _:
            return round(event.time, 2), None, None, KINDS[type(event)].noun
    if rise := scale.level(after) - scale.level(before):
        text += f"; {'promoted' if rise > 0 else 'demoted'} to {scale.band(after).name}"
    return round(event.time, 2), round(before, 1), round(after, 1), text


def _game(mine: Seat, theirs: Seat, other: str, reason: str) -> str:
    verb, why = "challenged" if mine.name == "challenger" else "accepted", reason and f" ({reason})"
    scores = f"{mine.score:.2f} to {theirs.score:.2f}"
    thrown = THROWN.get((mine.threw, theirs.threw), "")
    return f"{verb} {other}{why} and {OUTCOMES[mine.points]}, {scores}{thrown}"


def _why_taken(terms: Pickup) -> str:
    pays = terms.own_gain + terms.spite_gain > terms.time_cost
    motive = " to deny it" if terms.spiteful else "" if pays else " anyway"
    return (
        f"{motive}: own {terms.own_gain:.2f} + spite {terms.spite_gain:.2f} "
        f"{'>' if pays else '≤'} time {terms.time_cost:.2f}"
    )
