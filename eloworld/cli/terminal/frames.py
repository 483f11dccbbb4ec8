"""One frame of a replay or a watched run: the map, with a key and the news beside it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

from eloworld.cli.terminal.text import width, wrap
from eloworld.cli.terminal.worldmap import AWAY, DIM, FOLLOWED, TAKEN, Line, WorldMap
from eloworld.history.moment import Moment
from eloworld.store.runs.catalog import Run, date_of
from eloworld.words import counted, printable, world_time

BOLD = Style(bold=True)
PANEL_CELLS = 28  # with the borders, this leaves 80 columns just room for the classic world
BORDER_CELLS = 2
OTHER_ROWS = 4  # the heading, two borders and the key
LEADERS = 10
PLAIN_SIZE = (80, 24)

Size = tuple[int, int] | None


class Frames(ABC):
    """A heading, over what suits the kind of run."""

    def __init__(self, run: Run, followed: tuple[int, str] | None = None) -> None:
        """`followed` is an agent's id and name."""
        self._run = run
        self._followed = followed[0] if followed else None
        self._followed_name = followed[1] if followed else ""

    def draw(
        self, moment: Moment, end: float, since: float, news: Sequence[str] = (), size: Size = None
    ) -> list[Line]:
        """With a terminal's `size`, only the latest news that fits; without, all of it."""
        run = self._run
        # Digits that come and go would make a live heading shake.
        now = f"{moment.time:.1f}" if size and moment.time < end else world_time(moment.time)
        title = f"Time {now} of {world_time(end)}"
        if run.epoch:
            title = f"{date_of(run, moment.time)}, until {date_of(run, end)}"
        about = f"  {self._present(moment)}  run {run.id} ({printable(run.name)})"
        return [[Segment(title, BOLD), Segment(about)], *self._body(moment, since, news, size)]

    def _present(self, moment: Moment) -> str:
        return counted(len(moment.agents), "agent")

    @abstractmethod
    def _body(
        self, moment: Moment, since: float, news: Sequence[str], size: Size
    ) -> list[Line]: ...


class MapFrames(Frames):
    @cached_property
    def _map(self) -> WorldMap:
        return WorldMap(self._run.settings)

    def _present(self, moment: Moment) -> str:
        cells = len({(agent.x, agent.y) for agent in moment.agents.values()})
        return f"{super()._present(moment)} on {counted(cells, 'cell')}"

    def _body(self, moment: Moment, since: float, news: Sequence[str], size: Size) -> list[Line]:
        columns, rows = size or PLAIN_SIZE
        chart = self._map
        chart.fit(max(columns - PANEL_CELLS - BORDER_CELLS, 8), max(rows - OTHER_ROWS, 4))
        edge, rule = Segment("│", DIM), "─" * chart.columns
        grid = chart.draw(moment, self._followed, since)
        left = [[Segment(f"┌{rule}┐", DIM)], *([edge, *row, edge] for row in grid)]
        left.append([Segment(f"└{rule}┘", DIM)])
        room = max(columns - chart.columns - BORDER_CELLS - 1, 10)
        right = [*self._census(moment, room), [], *self._focus(moment, room)]
        right += latest(news, room, size and rows - 2 - len(right))
        blank = [Segment(" " * (chart.columns + BORDER_CELLS))]
        body = [[*(a or blank), Segment(" "), *(b or ())] for a, b in zip_longest(left, right)]
        return [*body[: size and rows - 2], self._key(moment)]

    def _census(self, moment: Moment, room: int) -> list[Line]:
        """Each grade's letter with its count, then each item's symbol with its name."""
        chart = self._map
        counts = Counter(chart.scale.level(agent.rating) for agent in moment.agents.values())
        grades = [
            (mark, f"{'' if name == mark.text else name + ' '}{counts[level]:,}")
            for level, (mark, name) in enumerate(zip(chart.grades, chart.scale.names, strict=True))
        ]
        items = [(mark, name) for name, mark in chart.items.items()]
        return [*_flowed(grades[::-1], room), *_flowed(items, room)]

    def _focus(self, moment: Moment, room: int) -> list[Line]:
        chart = self._map
        if self._followed is None:
            count = LEADERS // 2 if chart.items else LEADERS
            leaders = nsmallest(count, moment.agents.values(), lambda a: (-a.rating, a.id))
            lines = [
                [
                    chart.grades[chart.scale.level(agent.rating)],
                    Segment(f" {agent.rating:6.1f} {shortened(agent.name, room - 9)}"),
                ]
                for agent in leaders
            ]
            return [*lines, []]
        name, state = self._followed_name, "not in the world"
        if agent := moment.agents.get(self._followed):
            grade = printable(chart.scale.band(agent.rating).name)
            state = f"{agent.rating:.1f} ({grade}) at {agent.x},{agent.y}"
        return [[FOLLOWED, Segment(f" {shortened(name, room - 2)}", BOLD)], [Segment(state)], []]

    def _key(self, moment: Moment) -> Line:
        parts = []
        if self._map.cells_per_spot != (1, 1):
            parts.append("scale {}×{}".format(*self._map.cells_per_spot))
        if moment.items:
            parts.append(f"{TAKEN.text} just taken  {AWAY.text} respawning")
        if self._map.is_fanned:
            parts.append("lower case: from a crowded cell")
        return [Segment("  ".join(parts), DIM)]


def _flowed(entries: Sequence[tuple[Segment, str]], room: int) -> list[Line]:
    """Marks with their labels, in even columns, so that changing counts do not shift them."""
    labels = [printable(label) for _, label in entries]
    cells = max([3, *map(width, labels)]) + 1
    across = max(room // (cells + 2), 1)
    pieces = [
        (mark, Segment(f" {set_cell_size(label, cells)}"))
        for (mark, _), label in zip(entries, labels, strict=True)
    ]
    return [
        [segment for piece in pieces[start : start + across] for segment in piece]
        for start in range(0, len(pieces), across)
    ]


def latest(news: Sequence[str], room: int, rows: int | None) -> list[Line]:
    if rows is None:
        return [[Segment(printable(text))] for text in news]
    lines: list[Line] = []
    for text in reversed(news):
        first, *rest = wrap(printable(text), room)
        parts = [first, *(f"  {part}" for part in wrap(" ".join(rest), room - 2) if part)]
        if len(lines) + len(parts) > rows:
            break
        style = None if lines else BOLD
        lines[:0] = [[Segment(part, style)] for part in parts]
    return lines


def shortened(name: str, room: int) -> str:
    name = printable(name)
    return name if width(name) <= room else f"{set_cell_size(name, max(room - 1, 1))}…"
