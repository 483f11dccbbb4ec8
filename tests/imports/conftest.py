from pathlib import Path

import pytest

from eloworld.imports.games import read_games


@pytest.fixture
def source():
    """Writes a file and opens it; keywords other than `name` and `date_format` are roles."""

    def write(text, name="games.csv", date_format=None, **columns):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_games([name], columns, date_format)

    return write
