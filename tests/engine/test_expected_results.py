"""The presets against the figures of an independent Mesa model, and of Peck's own program."""

from math import dist
from statistics import fmean, stdev

import numpy as np
import pytest
from scipy.stats import spearmanr

from tests.support.simulating import simulate

SEEDS = range(6)


def correlation(log):
    return spearmanr([a["skill"] for a in log.agents], [a["rating"] for a in log.agents])[0]


def spread(log, centre=None):
    cells = np.array([(agent["x"], agent["y"]) for agent in log.agents])
    return fmean(dist(cell, centre or cells.mean(axis=0)) for cell in cells)


def late_distance_from_centre(log):
    return fmean(dist((m["x"], m["y"]), (24.5, 9.5)) for m in log.moves if m["time"] >= 800)


# measure: (its value in a log, the reference's mean and sd between seeds)
CLASSIC = {
    "games": (lambda log: len(log.games), 19_580, 390),
    "draws": (lambda log: log.totals.draws / len(log.games), 0.281, 0.016),
    "rejections": (lambda log: len(log.rejections), 5_140, 1_170),
    "moves": (lambda log: len(log.moves), 43_950, 320),
    "correlation": (correlation, 0.992, 0.003),
    "from centroid": (spread, 1.1, 0.3),
    "from centre": (lambda log: spread(log, (24.5, 9.5)), 11.1, 5.8),
}
PECK = {
    "games": (lambda log: len(log.games), 242, 46),
    "draws": (lambda log: log.totals.draws, 104, 27),
    "rejections": (lambda log: len(log.rejections), 239, 47),
    "rating sd": (lambda log: stdev(agent["rating"] for agent in log.agents), 659, 26),
    "correlation": (correlation, 0.902, 0.014),
    "no game": (lambda log: sum(agent["games"] == 0 for agent in log.agents), 8.3, 3.9),
    "from centre": (late_distance_from_centre, 3.59, 0.08),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "measures", "reference_seeds"), [("classic", CLASSIC, 40), ("peck2012", PECK, 11)]
)
def test_means_lie_within_three_standard_errors(preset, measures, reference_seeds):
    logs = [simulate(preset, seed) for seed in SEEDS]
    error = (1 / len(logs) + 1 / reference_seeds) ** 0.5
    found = {name: fmean(map(measure, logs)) for name, (measure, _, _) in measures.items()}
    assert found == {
        name: pytest.approx(mean, abs=3 * sd * error) for name, (_, mean, sd) in measures.items()
    }
