"""One frame of a run that has no map: the ladder, with the queue and the news beside it."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.segment import Segment

from eloworld.cli.terminal.frames import BOLD, PLAIN_SIZE, latest, shortened
from eloworld.cli.terminal.worldmap import DIM, Line
from eloworld.history.moment import Moment
from eloworld.history.standings import by_rank
from eloworld.model.waiting_list import window_after
from eloworld.store.runs.catalog import Run, date_of
from eloworld.words import counted, printable, world_time

LEFT_CELLS = 40
NEWS_ROWS = 6


class LadderFrames:
    def __init__(self, run: Run, followed: tuple[int, str] | None = None) -> None:
        self._run, self._followed = run, followed and followed[0]

    def draw(
        self,
        moment: Moment,
        end: float,
        since: float,
        news: Sequence[str] = (),
        size: tuple[int, int] | None = None,
    ) -> list[Line]:
        """As `Frames.draw`."""
        columns, rows = size or PLAIN_SIZE
        rows -= 3 + NEWS_ROWS * bool(self._followed)
        now = f"{moment.time:.1f}" if size and moment.time < end else world_time(moment.time)
        title = f"Time {now} of {world_time(end)}"
        if self._run.epoch:
            title = f"{date_of(self._run, moment.time)}, until {date_of(self._run, end)}"
        about = f"  {counted(len(moment.agents), 'agent')}  run {self._run.id} ({self._run.name})"
        sides = zip_longest(self._ladder(moment, rows), self._queue(moment, rows), fillvalue="")
        lines = [set_cell_size(left, LEFT_CELLS) + right for left, right in sides]
        told = latest(news, columns, NEWS_ROWS) if size else [[Segment(printable(n))] for n in news]
        return [
            [Segment(title, BOLD), Segment(printable(about))],
            [Segment(lines[0], DIM)],
            *(
                [Segment(line, BOLD if "@" in (line[0], line[LEFT_CELLS:][:1]) else None)]
                for line in lines[1:]
            ),
            *told,
        ]

    def _ladder(self, moment: Moment, rows: int) -> list[str]:
        """The top of it, and the followed agent wherever it stands."""
        ranked = list(enumerate(by_rank(moment.agents.values()), 1))
        below = [each for each in ranked[rows:] if each[1].id == self._followed]
        lines = [
            f"{self._mark(agent.id)}{rank:>5} {agent.rating:7.1f}  {shortened(agent.name, 22)}"
            for rank, agent in [*ranked[: max(rows - len(below), 0)], *below]
        ]
        return ["  rank  rating  ladder", *lines]

    def _queue(self, moment: Moment, rows: int) -> list[str]:
        """The longest waits, by rating."""
        queue = self._run.settings.timeline.rules_at(moment.time).queue
        if queue is None:
            return []
        longest = sorted(moment.waiting, key=lambda i: (i != self._followed, moment.waiting[i], i))
        lines = []
        for agent in by_rank(moment.agents[each] for each in longest[:rows]):
            waited = moment.time - moment.waiting[agent.id]
            figures = f"{agent.rating:7.1f} {waited:6.1f} {window_after(waited, queue):6.0f}"
            lines.append(f"{self._mark(agent.id)}{figures}  {shortened(agent.name, 16)}")
        return [f"  rating waited window  queue: {len(longest):,}", *lines]

    def _mark(self, agent_id: int) -> str:
        return "@" if agent_id == self._followed else " "
