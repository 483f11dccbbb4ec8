"""The wheel, as a user gets it."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import eloworld

ROOT = Path(__file__).parents[1]
HEAVY = {"sqlalchemy", "numpy", "simpy", "pydantic", "alembic", "scipy", "fastapi"}


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.slow
def test_the_wheel_runs_from_another_folder(tmp_path):
    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
        packed = set(archive.namelist())
    shipped = [file for file in (ROOT / "eloworld").rglob("*") if file.suffix not in ("", ".pyc")]
    assert {str(file.relative_to(ROOT)) for file in shipped} <= packed
    assert {name.rpartition("/")[2] for name in packed if "/migrations/versions/" in name} == {
        file.name for file in (ROOT / "migrations" / "versions").glob("*.py")
    }
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    where = python("-c", "import eloworld; print(eloworld.__file__)", env=env)
    assert where == f"{tmp_path / 'site' / 'eloworld' / '__init__.py'}\n"
    # A run makes its database with the wheel's own migrations: no checkout is beside it.
    assert "games" in python("-m", "eloworld", "run", "arena", "--until", 20, env=env).lower()
    assert eloworld.list_runs()[0].status == "finished"


def test_help_waits_for_no_heavy_import():
    program = (
        "import atexit, sys; from eloworld.cli.app import main; sys.argv[1:] = ['--help'];"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    assert HEAVY.isdisjoint(python("-c", program).splitlines()[-1].split())


def test_every_promised_name_exists_and_is_documented():
    page = (ROOT / "docs" / "python.md").read_text()
    first_cells = " ".join(re.findall(r"(?m)^\| (.+?) \|", page))
    with_a_row = re.findall(r"`(\w+)[`(]", first_cells)
    classes = re.findall(r"`([A-Z]\w+)`", page)  # some are told of where they are returned
    assert set(eloworld.__all__) <= {*with_a_row, *classes}
    for name in eloworld.__all__:
        assert getattr(eloworld, name) is not None


def test_the_python_page_runs(capsys):
    page = (ROOT / "docs" / "python.md").read_text()
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert "finished" in capsys.readouterr().out
