"""Tuning a run's rules of rating, and its leaderboard."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from eloworld.web.context import BegunRun, HasHungUp, Shared
from eloworld.web.paging import Paging
from eloworld.web.requests import Rerating
from eloworld.web.routes.times import Since, To
from eloworld.web.tasks.rating import Ranking, Scores, rank_all, rate_again

router = APIRouter(prefix="/runs/{run}", tags=["Real games"])


@router.post("/rate", response_model=Scores)
def rate_games(shared: Shared, run: BegunRun, body: Rerating, has_hung_up: HasHungUp) -> Any:
    """Score rating systems on a run's games, or tune them; and perhaps save the best as a run."""
    shared.limits.check_games(run)
    return shared.questions.lasting(rate_again, has_hung_up)(run, body, shared.limits)


@router.get("/leaderboard", response_model=Ranking)
def read_leaderboard(
    shared: Shared,
    run: BegunRun,
    pager: Paging,
    has_hung_up: HasHungUp,
    start: Since,
    end: To,
    min_games: Annotated[int, Query(ge=1, le=10**9, description="To be listed.")] = 1,
) -> Any:
    """A fit to all the games at once, with a 95% interval for each rating and rank."""
    shared.limits.check_games(run)
    rows = shared.questions.lasting(rank_all, has_hung_up)(run, start, end, min_games)
    return pager.of_all(rows) | {"caveats": rows.caveats}
