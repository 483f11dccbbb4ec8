"""What the first release gave, and ways to compare with it.

If one of the values must change, results have changed: raise RULES_VERSION too, and renew them
by running the tests with ELOWORLD_RECORD=1, in one process.
"""

import gzip
import hashlib
import json
import os
from pathlib import Path

import pytest
import sqlalchemy as sa

FOLDER = Path(__file__).parent
FIRST_SURFACE = json.loads((FOLDER / "surface" / "aaee181.json").read_text(encoding="utf-8"))
FIRST_DATABASES = FOLDER.parent / "store" / "released" / "0001"


def rounded(value):
    """The last digit of a power may differ between platforms, and so may the sign of a zero."""
    return f"{value:z.5f}" if isinstance(value, float) else value


def cells(rows, columns):
    """Only these columns, so that a release may add others."""
    return [[rounded(row[column]) for column in columns] for row in rows]


def digest(rows):
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


def assert_as_released(topic, case, found):
    """Each key that was recorded for the case has its value still."""
    file = FOLDER / "values" / f"{topic}.json"
    cases = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    if os.environ.get("ELOWORLD_RECORD") == "1":
        file.write_text(json.dumps(cases | {case: found}, indent=1) + "\n", encoding="utf-8")
        pytest.skip("recorded, not compared")
    assert {key: found.get(key) for key in cases[case]} == cases[case]


def restore_first_database(location):
    if "://" not in location:
        frozen = (FIRST_DATABASES / "sqlite.db.gz").read_bytes()
        Path(location).write_bytes(gzip.decompress(frozen))
        return
    import psycopg

    url = sa.make_url(location).set(drivername="postgresql")
    with psycopg.connect(url.render_as_string(hide_password=False)) as connection:
        connection.execute(gzip.decompress((FIRST_DATABASES / "postgres.sql.gz").read_bytes()))
