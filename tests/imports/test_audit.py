"""`verify` finds what was changed in an import."""

import shutil

import pytest

import eloworld
from eloworld.runs.verification.verify import verify_run
from eloworld.store import keyframes, schema
from tests.imports.histories import random_rows, write_games


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    file = write_games(*random_rows(150), name=folder / "games.csv")
    settings = {"changes.c": {"at": 5, "reset": {"keep": 0.5}}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("eloworld.runs.importing.KEYFRAME_LEAST_ROWS", 20)
        eloworld.import_games(file, db=folder / "original.db", settings=settings)
    return folder / "original.db"


@pytest.fixture
def copy(original):
    with eloworld.open_database(shutil.copy(original, "copy.db")) as database:
        yield database


def finding(database):
    return str(verify_run(database, 1).discrepancies["audit"])


def test_an_untouched_import_is_audited_and_not_simulated(copy):
    verdict = verify_run(copy, 1)
    assert (verdict.audited, verdict.resimulated, verdict.discrepancies) == (True, False, {})


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("update game_log set result = 1 - result where seq > 99", "challenger_after is"),
        ("update game_log set opponent_after = opponent_after + 0.01 where seq = 9", "event 9"),
        ("update game_log set challenger_skill = 3 where seq = 9", "challenger_skill is 3"),
        ("update game_log set challenger_score = 3, opponent_score = null", "only one score"),
        ("delete from game_log where seq = 9", "event 9 should come here"),
        ("update adjustments set rating_after = 1000", "rating_after is 1000"),
        ("update agents set rating = rating + 1 where id = 2", "agent 2: rating"),
        ("update agents set skill = 0.5 where id = 2", "agent 2: skill"),
        ("update agents set grade = 'A' where id = 2", "agent 2: grade"),
        ("update run_totals set draws = 0", "run_totals: draws"),
        ("update keyframes set seq = seq + 1", "the keyframe at time 2.0: seq"),
        ("update grades set up_to = 7 where level = 0", "the table of grades"),
        ("update runs set time = 99", "its last game's + 1"),
    ],
)
def test_a_changed_row_is_found(copy, statement, words):
    with copy.write() as connection:
        connection.exec_driver_sql(statement)
    assert words in finding(copy)


def test_a_changed_rating_in_a_keyframe_is_found(copy):
    frames = schema.keyframes
    with copy.write() as connection:
        frame = keyframes.unpack(connection.execute(frames.select()).first())
        frame.ratings[2] += 1
        connection.execute(
            frames.update().where(frames.c.time == frame.time), keyframes.pack(frame)
        )
    assert "the keyframe at time 2.0: agent 3's rating" in finding(copy)
