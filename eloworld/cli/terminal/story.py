"""A career in words: a summary, then a line for each event."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import counted, say, world_time
from eloworld.engine.records import USUAL_REASON
from eloworld.history.career import Story, tell_story
from eloworld.history.chronicle import Entry, Terms, chronicle
from eloworld.model.grades import GradeScale
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

BLOCKS = "▁▂▃▄▅▆▇█"
SPARK_CELLS = 50
OUTCOMES = {1.0: "won", 0.5: "drew", 0.0: "lost"}


def print_career(
    database: Database, run: Run, agent: dict[str, Any], start: float | None, end: float | None
) -> None:
    scale = GradeScale(run.settings.grades)
    story = tell_story(database, run, agent, start, end)
    _introduce(run, agent, start, end)
    _summarise(story, scale, bool(run.settings.items))
    say()
    with closing(chronicle(database, run, agent["id"], start, end)) as entries:
        rows = (
            (round(e.time, 2), round(e.rating_before, 1), round(e.rating_after, 1), _told(e, scale))
            for e in entries
        )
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


def _told(entry: Entry, scale: GradeScale) -> str:
    if entry.terms:
        text = f"took {entry.detail}{_why_taken(entry.terms)}"
    elif entry.event == "game":
        text = _game(entry)
    elif entry.event == "rejection":
        verb = "was rejected by" if entry.role == "challenger" else "rejected"
        text = f"{verb} {entry.other} ({entry.detail})"
    else:
        text = "was lifted to the floor" if entry.detail == "floor" else entry.detail
    before, after = scale.level(entry.rating_before), scale.level(entry.rating_after)
    if before != after:
        text += f"; {'promoted' if after > before else 'demoted'} to {scale.names[after]}"
    return text


def _game(entry: Entry) -> str:
    challenged = entry.role == "challenger"
    reason = "" if entry.detail == USUAL_REASON else f" ({entry.detail})"
    text = (
        f"{'challenged' if challenged else 'accepted'} {entry.other}{reason} and "
        f"{OUTCOMES[entry.points]}, {entry.score:.2f} to {entry.other_score:.2f}"
    )
    if entry.thrown_by == "both":
        return f"{text}; both threw it"
    if entry.thrown_by:
        is_own = (entry.thrown_by == "challenger") == challenged
        return f"{text}; {'threw it' if is_own else 'the other threw it'}"
    return text


def _why_taken(terms: Terms) -> str:
    pays = terms.own_gain + terms.spite_gain > terms.time_cost
    motive = " to deny it" if terms.spiteful else "" if pays else " anyway"
    return (
        f"{motive}: own {terms.own_gain:.2f} + spite {terms.spite_gain:.2f} "
        f"{'>' if pays else '≤'} time {terms.time_cost:.2f}"
    )
