import logging
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

import pytest

from eloworld.imports.games import read_games
from eloworld.imports.options import ReadingOptions
from eloworld.imports.ordering.ordered_games import OrderedGames


@pytest.fixture
def source():
    """Writes a file and opens it; keywords other than `name` and `date_format` are roles."""

    def write(text, name="games.csv", date_format=None, **columns):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_games([name], ReadingOptions(columns=columns, date_format=date_format))

    return write


def told(names, time, first, second, points, *details):
    if not (seats := details[-1]):
        return names[first] + "<=>"[int(2 * points)] + names[second]
    text = names[seats[0][0]]
    for (_, side, rank, *_), (player, next_side, next_rank, *_) in pairwise(seats):
        mark = "<=>"[(rank <= next_rank) + (rank < next_rank)]
        text += ("+" if side == next_side else mark) + names[player]
    return text


@pytest.fixture
def history(caplog):
    """The games of files a, b, ... as they would be rated, as in 'Ann>Bo Bo=Cy Cy+Di<Ann'."""
    caplog.set_level(logging.INFO, "eloworld")

    def read(*texts, **options):
        names = "abcdefgh"[: len(texts)]
        for name, text in zip(names, texts, strict=True):
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        with TemporaryFile() as storage:
            games = read.games = OrderedGames(read_games(names, ReadingOptions(**options)), storage)
            read.rows = list(games)
        return " ".join(told(games.names, *row) for row in read.rows)

    return read


@pytest.fixture
def warned(caplog):
    return lambda: "\n".join(r.getMessage() for r in caplog.records if r.levelname == "WARNING")
