"""Small files that are easy to misread, through the command."""

from pathlib import Path

import pytest

import eloworld
from tests.support.terminal import printed

FAULTS = Path(__file__).with_name("faults")


@pytest.mark.parametrize(
    ("files", "games", "ann", "note"),
    [
        ("twice.csv", 1, 1010, "line 3 repeats"),
        ("export_ann.pgn export_bo.pgn", 3, 999.7, "Left out: 1 repeat."),
        ("newest_first.csv", 3, 1000.6, "is read from its end"),
        ("time_column.csv", 2, 1000.6, "time from 'time'"),
        ("past_midnight.pgn", 2, 1000.6, "to 2024-03-16"),
        ("rounds.pgn", 2, 1000.3, "round from 'Round'"),
        ("blank_winner.csv", 3, 1009.7, "2 draws"),
        ("hour_stamp.csv", 2, 1019.4, "from 2024-03-15 to 2024-04-16"),
        ("time_range.csv", 1, 1010, "from 2024-03-15 to 2024-03-15"),
        ("lose.csv", 2, 999.7, ""),
        ("go.csv", 2, 990, ""),
        ("ffa.csv", 1, 1000, "3 players"),
    ],
)
def test_read(cli, files, games, ann, note):
    result = cli("import", *(FAULTS / name for name in files.split()))
    assert note in printed(result) + result.stderr
    assert "warning" not in result.stderr
    assert eloworld.list_runs()[0].totals.games == games
    assert {row["name"]: round(row["rating"], 1) for row in eloworld.standings()}["Ann"] == ann


@pytest.mark.parametrize(
    ("file", "warning"),
    [
        ("joined_names.csv", "names such as 'Ann+Bo' look like teams"),
        ("mistyped_year.csv", "line 3: 0223-09-19 is far from all the other dates"),
        ("namesakes.pgn", "line 8: 'Doe,J' has the ids 1 and 2, but is rated as one player"),
    ],
)
def test_warned_of(file, warning, warned):
    eloworld.import_games(FAULTS / file)
    assert warning in warned()


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("doubles.csv", "--column first=player1+player2 --column second=player3+player4"),
        ("cut_short.csv", "line 3: the row is cut short"),
        ("typo.csv", "line 3, column 'winner': the winner 'Fredd' is neither player"),
    ],
)
def test_refused(cli, file, cause):
    result = cli("import", FAULTS / file)
    assert result.returncode == 2
    assert cause in result.stderr.splitlines()[-1]
