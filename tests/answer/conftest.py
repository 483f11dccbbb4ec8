import shutil
from pathlib import Path

import pytest

from tests.support.sweeps import run_jobs_inline

CLUB = Path(__file__).parents[2] / "docs" / "examples" / "club_games.csv"


@pytest.fixture(autouse=True)
def inline(monkeypatch):
    run_jobs_inline(monkeypatch)


@pytest.fixture
def club():
    return Path(shutil.copy(CLUB, ".")).name
