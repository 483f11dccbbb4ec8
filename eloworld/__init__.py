"""Eloworld: agents on a plane who seek, challenge and play Elo-rated games.

Each name in `__all__` is a promise. All else in the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eloworld.errors import EloworldError, InputError, PluginError, RunHeldError
from eloworld.version import __version__

if TYPE_CHECKING:
    from eloworld.analysis.registry import register_metric
    from eloworld.api import career, fork, import_games, list_runs, query, resume, run, standings
    from eloworld.model.agent import Player, Rated
    from eloworld.model.field import Field
    from eloworld.model.ratings.base import RatingSystem
    from eloworld.model.registry import register_rating_system, register_strategy
    from eloworld.model.strategies import Strategy
    from eloworld.runs.control import Progress
    from eloworld.scenario.loading import load_scenario
    from eloworld.scenario.settings import Scenario
    from eloworld.store.database import Database
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import Run

__all__ = [
    "Database",
    "EloworldError",
    "Field",
    "InputError",
    "Player",
    "PluginError",
    "Progress",
    "Rated",
    "RatingSystem",
    "Run",
    "RunHeldError",
    "Scenario",
    "Strategy",
    "__version__",
    "career",
    "fork",
    "import_games",
    "list_runs",
    "load_scenario",
    "open_database",
    "query",
    "register_metric",
    "register_rating_system",
    "register_strategy",
    "resume",
    "run",
    "standings",
]

# Imported on first use, so that `eloworld --help` waits for neither SQLAlchemy nor NumPy.
_HOMES = {
    "analysis.registry": ("register_metric",),
    "api": ("career", "fork", "import_games", "list_runs", "query", "resume", "run", "standings"),
    "model.agent": ("Player", "Rated"),
    "model.field": ("Field",),
    "model.ratings.base": ("RatingSystem",),
    "model.registry": ("register_rating_system", "register_strategy"),
    "model.strategies": ("Strategy",),
    "runs.control": ("Progress",),
    "scenario.loading": ("load_scenario",),
    "scenario.settings": ("Scenario",),
    "store.runs.catalog": ("Run",),
    "store.database": ("Database",),
    "store.opening": ("open_database",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"eloworld.{module}"), name)
        raise AttributeError(f"module 'eloworld' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
