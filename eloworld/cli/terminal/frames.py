"""One frame of a replay or a watched run: the map, with a key and the news beside it."""

from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from itertools import zip_longest

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style

from eloworld.cli.terminal.text import width, wrap
from eloworld.cli.terminal.worldmap import AWAY, DIM, FOLLOWED, TAKEN, Line, WorldMap
from eloworld.history.moment import Moment
from eloworld.store.runs.catalog import Run
from eloworld.words import counted, printable, world_time

BOLD = Style(bold=True)
PANEL_CELLS = 28  # with the borders, this leaves 80 columns just room for the classic world
BORDER_CELLS = 2
OTHER_ROWS = 4  # the heading, two borders and the key
LEADERS = 10
PLAIN_SIZE = (80, 24)


class Frames:
    def __init__(self, run: Run, followed: tuple[int, str] | None = None) -> None:
        """`followed` is an agent's id and name."""
        self._run, self._followed = run, followed
        self._map = WorldMap(run.settings)

    def draw(
        self,
        moment: Moment,
        end: float,
        since: float,
        news: Sequence[str] = (),
        size: tuple[int, int] | None = None,
    ) -> list[Line]:
        """With a terminal's `size`, only the latest news that fits; without, all of it."""
        columns, rows = size or PLAIN_SIZE
        chart = self._map
        chart.fit(max(columns - PANEL_CELLS - BORDER_CELLS, 8), max(rows - OTHER_ROWS, 4))
        edge, rule = Segment("│", DIM), "─" * chart.columns
        grid = chart.draw(moment, self._followed and self._followed[0], since)
        left = [[Segment(f"┌{rule}┐", DIM)], *([edge, *row, edge] for row in grid)]
        left.append([Segment(f"└{rule}┘", DIM)])
        room = max(columns - chart.columns - BORDER_CELLS - 1, 10)
        right = [*self._census(moment, room), [], *self._focus(moment, room)]
        if size is None:
            right += ([Segment(printable(text))] for text in news)
        else:
            right += latest(news, room, rows - 2 - len(right))
        blank = [Segment(" " * (chart.columns + BORDER_CELLS))]
        body = [[*(a or blank), Segment(" "), *(b or ())] for a, b in zip_longest(left, right)]
        return [
            self._heading(moment, end, size is not None),
            *body[: size and rows - 2],
            self._key(moment),
        ]

    def _heading(self, moment: Moment, end: float, is_live: bool) -> Line:
        # Digits that come and go would make a live heading shake.
        now = f"{moment.time:.1f}" if is_live and moment.time < end else world_time(moment.time)
        cells = len({(agent.x, agent.y) for agent in moment.agents.values()})
        return [
            Segment(f"Time {now} of {world_time(end)}", BOLD),
            Segment(
                f"  {counted(len(moment.agents), 'agent')} on {counted(cells, 'cell')}"
                f"  run {self._run.id} ({printable(self._run.name)})"
            ),
        ]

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
        agent_id, name = self._followed
        state = "not in the world"
        if agent := moment.agents.get(agent_id):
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


def latest(news: Sequence[str], room: int, rows: int) -> list[Line]:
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
