"""The world as a grid of grade letters, scaled to the room there is."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, product
from string import ascii_uppercase

from rich.segment import Segment
from rich.style import Style

from eloworld.history.moment import AgentAt, ItemAt, Moment
from eloworld.model.grades import GradeScale
from eloworld.scenario.settings import Scenario

Line = list[Segment]
Spot = tuple[int, int]

DIM = Style(dim=True)
# From the lowest grade to the highest; legible on dark and on light backgrounds.
GRADE_COLOURS = (244, 33, 37, 70, 172, 198)
ITEM_SYMBOLS = "*+%&$=~^?#"
ITEM_STYLE = Style(color="magenta", bold=True)
FOLLOWED = Segment("@", Style(bold=True, reverse=True))
TAKEN = Segment("!", Style(color="red", bold=True, reverse=True))
AWAY = Segment("_", DIM)
EMPTY = Segment(" ")
FAN_REACH = 12
# Beyond this share of the map, fanning out would cover it and hide where anybody is.
FAN_SHARE = 0.4


class WorldMap:
    def __init__(self, scenario: Scenario) -> None:
        self.scale = GradeScale(scenario.grades)
        self._scenario = scenario
        letters, top = _letters(self.scale.names), max(len(self.scale.names) - 1, 1)
        colours = [
            f"color({GRADE_COLOURS[level * (len(GRADE_COLOURS) - 1) // top]})"
            for level in range(len(letters))
        ]
        pairs = list(zip(letters, colours, strict=True))
        self.grades = [Segment(letter, Style(color=c, bold=True)) for letter, c in pairs]
        self._fanned = [Segment(letter.lower(), Style(color=c)) for letter, c in pairs]
        symbols = zip(scenario.items, cycle(ITEM_SYMBOLS))
        self.items = {name: Segment(symbol, ITEM_STYLE) for name, symbol in symbols}
        self.is_fanned = False
        self.fit(50, 20)

    def fit(self, columns: int, rows: int) -> None:
        """Give a cell up to three characters if there is room, or one character several cells."""
        world = self._scenario.world
        self._stretch = max(min(columns // world.width, 3 if self.items else 2), 1)
        self.cells_per_spot = -(-world.width // columns), -(-world.height // rows)
        self.columns = -(-world.width // self.cells_per_spot[0]) * self._stretch
        self.rows = -(-world.height // self.cells_per_spot[1])

    def draw(self, moment: Moment, followed: int | None, since: float) -> list[Line]:
        """Items taken from `since` on are marked. Nothing hides the followed agent."""
        marks: dict[Spot, Segment] = {}
        for item in sorted(moment.items.values(), key=lambda each: -each.returns_at):
            spot = self._spot(item, beside=True)
            if marks.get(spot) is not TAKEN:
                marks[spot] = self._item_mark(item, moment.time, since)
        if followed in moment.agents:
            marks[self._spot(moment.agents[followed])] = FOLLOWED
        others = (agent for agent in moment.agents.values() if agent.id != followed)
        hidden: dict[Spot, list[int]] = {}
        for agent in sorted(others, key=lambda each: -each.rating):
            spot, level = self._spot(agent), self.scale.level(agent.rating)
            if marks.get(spot, AWAY) is AWAY:
                marks[spot] = self.grades[level]
            else:
                hidden.setdefault(spot, []).append(level)
        self.is_fanned = bool(hidden) and len(moment.agents) <= FAN_SHARE * self.columns * self.rows
        if self.is_fanned:
            for spot, levels in sorted(hidden.items(), key=lambda pair: len(pair[1])):
                for level, free in zip(levels, self._free_around(spot, marks), strict=False):
                    marks[free] = self._fanned[level]
        return [
            list(Segment.simplify(marks.get((x, y), EMPTY) for x in range(self.columns)))
            for y in range(self.rows)
        ]

    def _spot(self, thing: AgentAt | ItemAt, beside: bool = False) -> Spot:
        """An agent takes its cell's first character, and an item the one after it."""
        across, down = self.cells_per_spot
        x, y = thing.x or 0, thing.y or 0
        return x // across * self._stretch + (beside and self._stretch > 1), y // down

    def _item_mark(self, item: ItemAt, time: float, since: float) -> Segment:
        if item.returns_at and item.returns_at - self._scenario.items[item.name].respawn >= since:
            return TAKEN
        return self.items[item.name] if item.returns_at <= time else AWAY

    def _free_around(self, centre: Spot, marks: dict[Spot, Segment]) -> Iterator[Spot]:
        for across, down in _nearest_first():
            x, y = spot = centre[0] + across, centre[1] + down
            if 0 <= x < self.columns and 0 <= y < self.rows and spot not in marks:
                yield spot


@cache
def _nearest_first() -> list[Spot]:
    """A character is twice as tall as wide, so this order fills a round patch."""
    offsets = product(range(-2 * FAN_REACH, 2 * FAN_REACH + 1), range(-FAN_REACH, FAN_REACH + 1))
    return sorted(offsets, key=lambda offset: offset[0] ** 2 + 4 * offset[1] ** 2)


def _letters(names: Sequence[str]) -> list[str]:
    """The grades' initials if those tell them apart, else A for the top grade and so on down."""
    initials = [name[0].upper() for name in names]
    if len(set(initials) & set(ascii_uppercase)) == len(names):
        return initials
    return [ascii_uppercase[min(rank, 25)] for rank in reversed(range(len(names)))]
