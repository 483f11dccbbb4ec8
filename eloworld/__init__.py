"""Eloworld: agents on a plane who seek, challenge and play Elo-rated games.

Each name in `__all__` is a promise. All else in the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eloworld.errors import EloworldError, InputError, PluginError, RunHeldError
from eloworld.version import __version__

if TYPE_CHECKING:
    from eloworld.analysis.metrics.registry import register_metric
    from eloworld.api.analysing import calibrate, compare, metrics, rate, report
    from eloworld.api.importing import import_games
    from eloworld.api.managing import database_status, delete, export
    from eloworld.api.reading import career, diff, list_runs, query, schema, show, standings, verify
    from eloworld.api.results import Records
    from eloworld.api.scenarios import items, scenarios
    from eloworld.api.simulating import resume, run, stop
    from eloworld.api.sweeping import fork, futures, reproduce, sweep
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
    from eloworld.store.runs.sweeps import Sweep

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
    "Records",
    "Run",
    "RunHeldError",
    "Scenario",
    "Strategy",
    "Sweep",
    "__version__",
    "calibrate",
    "career",
    "compare",
    "database_status",
    "delete",
    "diff",
    "export",
    "fork",
    "futures",
    "import_games",
    "items",
    "list_runs",
    "load_scenario",
    "metrics",
    "open_database",
    "query",
    "rate",
    "register_metric",
    "register_rating_system",
    "register_strategy",
    "report",
    "reproduce",
    "resume",
    "run",
    "scenarios",
    "schema",
    "show",
    "standings",
    "stop",
    "sweep",
    "verify",
]

# Imported on first use, so that `eloworld --help` waits for neither SQLAlchemy nor NumPy.
_HOMES = {
    "analysis.metrics.registry": ("register_metric",),
    "api.analysing": ("calibrate", "compare", "metrics", "rate", "report"),
    "api.importing": ("import_games",),
    "api.managing": ("database_status", "delete", "export"),
    "api.reading": (
        "career",
        "diff",
        "list_runs",
        "query",
        "schema",
        "show",
        "standings",
        "verify",
    ),
    "api.results": ("Records",),
    "api.scenarios": ("items", "scenarios"),
    "api.simulating": ("resume", "run", "stop"),
    "api.sweeping": ("fork", "futures", "reproduce", "sweep"),
    "store.runs.sweeps": ("Sweep",),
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
