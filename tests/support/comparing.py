from eloworld.analysis import comparison
from eloworld.analysis.metrics.selection import Scope


def compare(database, sweep, **scope):
    return comparison.compare(database, sweep, Scope(**scope))
