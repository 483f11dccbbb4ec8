"""Files of games for the tests of whole imports."""

import os
import random
from datetime import date, timedelta
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CLUB = ROOT / "docs" / "examples" / "club_games.csv"
SEASONS = {"changes.season": {"at": date(2022, 1, 1), "every": 365, "reset": {"keep": 0.5}}}


def write_games(*rows, header="date,home,away,result", name="games.csv"):
    Path(name).write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return name


def table(header, rows):
    """`rows` has a space between rows, and _ for a space."""
    return "\n".join([header, *(row.replace("_", " ") for row in rows.split())]) + "\n"


def pgn(white, black, result, **tags):
    tags = {"White": white, "Black": black, "Result": result} | tags
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{result}\n\n"


def random_rows(games, players=8, games_a_day=10):
    draw = random.Random(1)
    for number in range(games):
        first, second = draw.sample(range(players), 2)
        day = date(2020, 1, 1) + timedelta(number // games_a_day)
        yield f"{day},p{first},p{second},{draw.choice('HDA')}"


def others_file(name):
    """Other people's files are not part of the project."""
    path = Path(os.environ.get("ELOWORLD_DATA") or ROOT.parent / "shared" / "data", name)
    if not path.exists():
        pytest.skip(f"no {name}: set ELOWORLD_DATA to a folder that holds it")
    return path
