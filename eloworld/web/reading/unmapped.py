"""What a window of the log needs where there is no map: the queue, and the latest games."""

from typing import Any

from eloworld.events import Game, Join
from eloworld.history.browsing import Excerpt
from eloworld.history.log import LogReader, open_log
from eloworld.scenario.limits import ticks
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, date_of, has_map, has_waits
from eloworld.web.responses import PastGame, seats_as_json

EARLIER_GAMES = 30
Records = list[dict[str, Any]]


def read_unmapped(database: Database, run: Run, window: Excerpt) -> dict[str, Records]:
    if has_map(run):
        return {"earlier_games": [], "open_waits": [], "queue_rules": []}
    with open_log(database, run) as log:
        return {
            "earlier_games": _games_before(log, window.start),
            "open_waits": _open_waits(log, window) if has_waits(run) else [],
            "queue_rules": _queue_rules(run, window),
        }


def _games_before(log: LogReader, time: float) -> Records:
    last = log.span_at(time).end.seq
    games = log.games(lambda c: (c.seq <= last) & (c.ended_at < time), latest=EARLIER_GAMES)
    names = log.agents((seat.agent_id for game in games for seat in game.seats()), "name")
    records = []
    for game in games:
        seats = [seat | {"name": names[seat["agent_id"]][0]} for seat in seats_as_json(game)]
        record = {
            name: getattr(game, name) for name in PastGame.model_fields if hasattr(game, name)
        }
        if isinstance(game, Game):
            record |= {"challenger": seats[0]["name"], "opponent": seats[1]["name"]}
        records.append(record | {"seats": seats, "date": date_of(log.run, game.time)})
    return records


def _open_waits(log: LogReader, window: Excerpt) -> Records:
    """A wait is logged when it ends, so the window's events lack these."""
    joined = (event.agent_id for event in window.events if isinstance(event, Join))
    waits = log.open_waits([*window.frames[0].agents, *joined], window.end)
    return [{"agent_id": agent, "entered_at": time} for agent, time in sorted(waits.items())]


def _queue_rules(run: Run, window: Excerpt) -> Records:
    timeline = run.settings.timeline
    eras = [era for era in timeline.changes(window.start, window.end) if era.alters("queue")]
    return [
        {"since": max(era.time, 0), **queue.model_dump(include={"window", "widen", "max_window"})}
        for era in [timeline.before(ticks(window.start)), *eras]
        if (queue := era.rules.queue)
    ]
