"""Eloworld: agents on a plane who seek, challenge and play Elo-rated games.

Each name in `__all__` is a promise. All else in the package is private.
"""

import ast
from importlib import import_module
from typing import TYPE_CHECKING, Any

# The one list of public names. Only type checkers follow it: each name is imported on first use,
# so that `eloworld --help` waits for neither SQLAlchemy nor NumPy.
if TYPE_CHECKING:
    from eloworld.analysis.metrics.registry import register_metric as register_metric
    from eloworld.api.analysing import calibrate as calibrate
    from eloworld.api.analysing import compare as compare
    from eloworld.api.analysing import leaderboard as leaderboard
    from eloworld.api.analysing import metrics as metrics
    from eloworld.api.analysing import rate as rate
    from eloworld.api.analysing import report as report
    from eloworld.api.asking import whatif as whatif
    from eloworld.api.importing import import_games as import_games
    from eloworld.api.managing import copy as copy
    from eloworld.api.managing import database_status as database_status
    from eloworld.api.managing import delete as delete
    from eloworld.api.managing import export as export
    from eloworld.api.reading import career as career
    from eloworld.api.reading import diff as diff
    from eloworld.api.reading import list_runs as list_runs
    from eloworld.api.reading import query as query
    from eloworld.api.reading import schema as schema
    from eloworld.api.reading import show as show
    from eloworld.api.reading import standings as standings
    from eloworld.api.reading import verify as verify
    from eloworld.api.results import Records as Records
    from eloworld.api.scenarios import items as items
    from eloworld.api.scenarios import scenarios as scenarios
    from eloworld.api.simulating import resume as resume
    from eloworld.api.simulating import run as run
    from eloworld.api.simulating import stop as stop
    from eloworld.api.sweeping import fork as fork
    from eloworld.api.sweeping import futures as futures
    from eloworld.api.sweeping import reproduce as reproduce
    from eloworld.api.sweeping import sweep as sweep
    from eloworld.engine.world_view import WorldView as WorldView
    from eloworld.errors import EloworldError as EloworldError
    from eloworld.errors import InputError as InputError
    from eloworld.errors import PluginError as PluginError
    from eloworld.errors import RunHeldError as RunHeldError
    from eloworld.model.agent import Player as Player
    from eloworld.model.agent import Rated as Rated
    from eloworld.model.field import Field as Field
    from eloworld.model.ratings.base import RatingSystem as RatingSystem
    from eloworld.model.ratings.base import Side as Side
    from eloworld.model.registry import register_change as register_change
    from eloworld.model.registry import register_pairing as register_pairing
    from eloworld.model.registry import register_rating_system as register_rating_system
    from eloworld.model.registry import register_strategy as register_strategy
    from eloworld.model.strategies import Strategy as Strategy
    from eloworld.model.views import AgentView as AgentView
    from eloworld.model.views import Round as Round
    from eloworld.runs.control import Progress as Progress
    from eloworld.scenario.loading import load_scenario as load_scenario
    from eloworld.scenario.settings import Scenario as Scenario
    from eloworld.store.database import Database as Database
    from eloworld.store.opening import open_database as open_database
    from eloworld.store.runs.catalog import Run as Run
    from eloworld.store.runs.sweeps import Sweep as Sweep
    from eloworld.version import __version__ as __version__
else:
    _HOMES = {
        each.asname: statement.module
        for statement in ast.walk(ast.parse(__spec__.loader.get_source(__name__)))
        if isinstance(statement, ast.ImportFrom)
        for each in statement.names
        if each.asname
    }
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'eloworld' has no attribute '{name}'")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
