"""Storing a run's games again, under other rules of rating, as a new imported run."""

from collections.abc import Iterator
from datetime import date
from math import nan

from eloworld import progress
from eloworld.engine.records import AgentRow
from eloworld.errors import InputError, notices
from eloworld.events import AnyGame, Game
from eloworld.history.log import LogReader, open_log
from eloworld.imports.ordering.ordered_games import GivenSeat, TimedGame
from eloworld.imports.remembered import Remembered
from eloworld.imports.settings import as_import
from eloworld.option_names import unless_on_page
from eloworld.runs.importing import RatedHistory
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs import catalog
from eloworld.store.runs.catalog import Run, is_import
from eloworld.store.runs.lease import lock_run
from eloworld.store.runs.statistics import count_runs_anew
from eloworld.store.writer import read_snapshot, store_import, store_snapshot


class StoredGames:
    """A run's games, as a file would give them. The dice of a simulated game are no scores."""

    def __init__(self, log: LogReader) -> None:
        self._log, self._has_scores = log, is_import(log.run)
        agents = list(log.read(AgentRow))
        self.names = [agent.name for agent in agents]
        self._ratings = [agent.initial_rating for agent in agents]
        self.players = sum(agent.games > agent.initial_games for agent in agents)
        [last] = log.games(lambda columns: columns.seq <= log.whole.end.seq, latest=1)
        self.end = (ticks(last.time) + TICKS_PER_UNIT) / TICKS_PER_UNIT

    def __iter__(self) -> Iterator[TimedGame]:
        for game in self._log.numbered(self._log.whole):
            if isinstance(game, AnyGame):
                seats = self._seats(game)
                (first, _, _, rating, score), *_, (second, _, _, other_rating, other_score) = seats
                points, seats = (game.result, []) if isinstance(game, Game) else (nan, seats)
                yield (
                    game.time, first, second, points, bool(game.neutral),
                    rating, other_rating, score, other_score, seats,
                )  # fmt: skip

    def _seats(self, game: AnyGame) -> list[GivenSeat]:
        seats = []
        for seat in game.rows if not isinstance(game, Game) else game.seats():
            score = seat.score if self._has_scores and seat.score is not None else nan
            player = seat.agent_id - 1
            seats.append((player, seat.side, seat.rank, self._ratings[player], score))
        return seats


def check_saving(database: Database, run: Run, name: str) -> None:
    """Before the work of choosing the rules."""
    catalog.check_run_name(name)
    catalog.refuse_taken_name(database, name)
    database.check_writable()
    if not run.totals.games:
        raise InputError(f"run {run.id} has no games to save")


@progress.stage("saving")
def save_rated(database: Database, run: Run, scenario: Scenario, name: str) -> Run:
    with open_log(database, run) as log, database.write() as connection:
        lock_run(connection, run.id)
        if is_import(run) and catalog.read_run(connection, run.id).totals != run.totals:
            again = unless_on_page("repeat the command", "try again")
            raise InputError(f"games have just been added to run {run.id}; {again}")
        games = StoredGames(log)
        if not is_import(run):
            scenario = as_import(scenario, games.players, games.end)
            notices.warning(
                f"run {run.id} is simulated. In {name}, players enter at their first game, with no "
                "earlier games, and never leave; so its forecasts may differ from those scored"
            )
        epoch = None if run.epoch is None else date.fromisoformat(run.epoch)
        ids = {name: at for at, name in enumerate(games.names, 1)} if is_import(run) else None
        history = RatedHistory(scenario, ids)
        run_id = store_import(connection, scenario, name, epoch, history.logs(games))
        # Games can be added to it as to the run that it is made from.
        earlier = read_snapshot(connection, run.id) if is_import(run) else None
        remembered = Remembered.from_bytes(earlier, run.totals.games)
        store_snapshot(connection, run_id, history.noted_in(remembered).to_bytes())
    count_runs_anew(database)
    return catalog.find_run(database, run_id)
