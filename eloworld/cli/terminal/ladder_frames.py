"""One frame of a run that has no map: the ladder, with the queue and the news beside it."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.segment import Segment

from eloworld.cli.terminal.frames import BOLD, PLAIN_SIZE, Frames, Size, latest, shortened
from eloworld.cli.terminal.worldmap import DIM, Line
from eloworld.history.moment import Moment
from eloworld.history.standings import by_rank
from eloworld.model.matching.waiting_list import window_after

LEFT_CELLS = 40
NEWS_ROWS = 6


class LadderFrames(Frames):
    def _body(self, moment: Moment, since: float, news: Sequence[str], size: Size) -> list[Line]:
        columns, rows = size or PLAIN_SIZE
        rows -= 3 + NEWS_ROWS * bool(self._followed)
        sides = zip_longest(self._ladder(moment, rows), self._queue(moment, rows), fillvalue="")
        lines = [set_cell_size(left, LEFT_CELLS) + right for left, right in sides]
        return [
            [Segment(lines[0], DIM)],
            *(
                [Segment(line, BOLD if "@" in (line[0], line[LEFT_CELLS:][:1]) else None)]
                for line in lines[1:]
            ),
            *latest(news, columns, size and NEWS_ROWS),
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
