"""A run's metrics, computed in a worker, since a long log takes a long time."""

from eloworld.analysis.metrics import load_metrics
from eloworld.store.metric_rows import MetricRow
from eloworld.store.opening import open_database
from eloworld.store.runs.catalog import Run


def measure(location: str, run: Run, final_only: bool) -> list[MetricRow]:
    with open_database(location) as database:
        return load_metrics(database, run, final_only)
