"""Fitting a system's settings on a run's earlier games, and scoring them on the later ones."""

import shlex
from itertools import count
from math import isnan, sqrt
from typing import Any

import numpy as np

from eloworld import progress
from eloworld.errors import InputError, notices
from eloworld.fitting.candidates import AS_RUN, SYSTEM, Candidate
from eloworld.fitting.parameters import as_settings, list_parameters
from eloworld.fitting.quick import QuickRecount
from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.fitting.scores import score
from eloworld.fitting.search import least_loss
from eloworld.history.log import Array
from eloworld.scenario.toml_text import toml_value

FEWEST_GAMES = 50


def earlier_games(record: RecordedGames) -> RecordedGames:
    """The first 80%, which are all that a fit may see."""
    if not record.is_worth(FEWEST_GAMES):
        raise InputError(f"tuning needs at least {FEWEST_GAMES} games; the run has {len(record)}")
    return record.first(len(record) * 4 // 5)


def tuned_score(candidate: Candidate, record: RecordedGames, has_dates: bool) -> dict[str, Any]:
    earlier = earlier_games(record)
    fitted = _fit(candidate, earlier, has_dates)
    progress.say("scoring")
    untuned = record.rerate(QuickRecount(candidate.scenario))
    tuned = (
        record.rerate(QuickRecount(candidate.with_settings(fitted).scenario)) if fitted else untuned
    )
    before, after = (log_losses(record.points, each.forecasts) for each in (untuned, tuned))
    split = len(earlier.points)
    if after[:split].sum() >= before[:split].sum():  # as when one K replaces those of the grades
        fitted, tuned, after = {}, untuned, before
    scores = score(record, tuned, candidate.scenario, len(earlier))
    gains = record.after(earlier, {}).by_game((before - after)[split:])
    return {
        "games": scores.pop("games"),
        "log_loss": scores.pop("log_loss"),
        "untuned_log_loss": float(before[split:].mean()),
        "standard_error": float(gains.std(ddof=1)) / sqrt(len(gains)),
        **scores,
        "settings": (settings := _in_full(candidate.with_settings(fitted))),
        "flags": shlex.join(w for pair in settings.items() for w in ("--set", _assignment(*pair))),
    }


def _fit(candidate: Candidate, record: RecordedGames, has_dates: bool) -> dict[str, Any]:
    parameters, passes = list_parameters(candidate, record, has_dates), count(1)
    if not parameters:
        return {}

    def forecast(positions: Array) -> Array:
        progress.say(f"fitting, pass {next(passes)}")
        values = {k.key: k.value(at) for k, at in zip(parameters, positions.tolist(), strict=True)}
        scenario = candidate.with_settings(as_settings(candidate, values)).scenario
        return record.rerate(QuickRecount(scenario, may_approximate=True)).forecasts

    limits = np.array([[*map(k.position, (k.start, k.low, k.high))] for k in parameters]).T
    start, low, high = limits
    found = least_loss(
        lambda rows: np.array([*map(forecast, rows)]), record.points, start, low, high,
        weights=record.pairs.weights,
    ).position  # fmt: skip
    values = {}
    for parameter, best in zip(parameters, found.tolist(), strict=True):
        if not isnan(best):
            values[parameter.key] = value = parameter.rounded(best)
            if (
                not parameter.unit
                and min(abs(best - parameter.position(v)) for v in parameter[2:4]) < 1e-9
            ):
                notices.warning(
                    f"{candidate.system}: {parameter.key} = {value:g} "
                    "is at the end of the range tried"
                )
    return as_settings(candidate, values)


def _in_full(candidate: Candidate) -> dict[str, Any]:
    """All that the candidate lays over the run's own settings, and that has an effect."""
    used = {k: v for k, v in candidate.settings.items() if not candidate.why_it_ignores(k, v)}
    return used if candidate.system == AS_RUN else {SYSTEM: candidate.system, **used}


def _assignment(key: str, value: Any) -> str:
    is_word = isinstance(value, str) and value[:1].isalpha() and value not in ("true", "false")
    return f"{key}={value if is_word else toml_value(value, 'options' in key)}"
