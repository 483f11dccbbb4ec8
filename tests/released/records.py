"""What the releases gave, and ways to compare with it.

If one of the values must change, results have changed: raise RULES_VERSION too, and renew them
by running the tests with ELOWORLD_RECORD=1, in one process. A new case is recorded with the
release's own package, so it may use only public names.
"""

import hashlib
import json
import os
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
FIRST_SURFACE = json.loads((FOLDER / "surface" / "aaee181.json").read_text(encoding="utf-8"))
SECOND_SURFACE = json.loads((FOLDER / "surface" / "d5362d7.json").read_text(encoding="utf-8"))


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
