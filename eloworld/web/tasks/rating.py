"""A run's games, rated again or ranked all at once."""

from typing import Any

from pydantic import BaseModel, Field

from eloworld.api.analysing import leaderboard, rate
from eloworld.api.results import Records
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, When, find_run
from eloworld.web.limits import Limits
from eloworld.web.paging import Page
from eloworld.web.requests import Rerating
from eloworld.web.responses import Warnings
from eloworld.web.vetting import heeding_warnings, vetted_keys


class Scores(BaseModel):
    rows: list[dict[str, Any]] = Field(description="As `rate` gives them in JSON.")
    saved: int | None = Field(description="The id of the new run.")
    warnings: Warnings


class RankedPlayer(BaseModel):
    rank: int
    rank_low: int
    rank_high: int
    name: str
    rating: float
    low: float
    high: float
    games: int
    group: int | None = Field(None, description="Where some groups of players never met.")


class Ranking(Page[RankedPlayer]):
    caveats: list[str]


def rate_again(database: Database, run: Run, body: Rerating, limits: Limits) -> Scores:
    with heeding_warnings(is_strict=False) as warnings:
        settings = vetted_keys(body.set, run.settings, None, limits)
        rows = rate(
            run, system=body.system, settings=settings, tune=body.tune, save=body.save, db=database
        )
    saved = None if body.save is None else find_run(database, body.save).id
    return Scores(rows=list(rows), saved=saved, warnings=warnings)


def rank_all(
    database: Database, run: Run, start: When | None, end: When | None, min_games: int
) -> Records:
    return leaderboard(run, start=start, end=end, min_games=min_games, db=database)
