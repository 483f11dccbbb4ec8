"""Every metric by name: the built-in ones, and those that users register."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from eloworld.analysis.metrics.definitions import FAMILIES, Direction, Metric
from eloworld.analysis.metrics.queries import Query
from eloworld.errors import InputError, suggest
from eloworld.model.registry import Registry
from eloworld.option_names import unless_on_page

Definition = TypeVar("Definition", bound=Callable[..., object] | str)
CUSTOM, EXTRA = "custom", "extra"  # the families of registered metrics: shown, and not
NO_ANSWER = "the query or function gives none"

METRICS: Registry[Metric[Any]] = Registry(
    "metric",
    {name: each[name]._replace(family=key) for key, each in FAMILIES.items() for name in each},
)
MATRICES = {name: each.across for name, each in METRICS.built_in.items() if each.across}


def register_metric(
    name: str,
    *,
    title: str = "",
    unit: str = "",
    shown: bool = True,
    meaning: str = "",
    better: Direction | None = None,
) -> Callable[[Definition], Definition]:
    """A decorator for a function of a `Run` that gives a number, or a dict of them by cohort.

    It also takes the text of a query that gives `run_id`, `value` and perhaps `cohort`.
    `meaning` is one plain sentence, and `better` is "lower", "higher" or None.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"a metric needs a name of letters, digits, _ and -, not {name!r}")
    if name in (*FAMILIES, CUSTOM, EXTRA, "all"):
        raise InputError(f"'{name}' is a family of metrics; choose another name")
    if better not in ("lower", "higher", None):
        raise InputError(f'metric \'{name}\': better must be "lower", "higher" or None')

    def register(definition: Definition) -> Definition:
        value = Query(definition) if isinstance(definition, str) else definition
        family = CUSTOM if shown else EXTRA
        metric = Metric(title or name, value, unit, lambda _: shown, family=family)
        METRICS.add(name, metric._replace(meaning=meaning, better=better, undefined_if=NO_ANSWER))
        return definition

    return register


def base_name(name: str) -> str:
    return name.partition(":")[0]


def choose_metrics(words: Iterable[str]) -> list[str]:
    """The metrics meant by names, families and "all", alone or between commas."""
    chosen: list[str] = []
    for word in (part.strip() for each in words for part in each.split(",")):
        families = (*FAMILIES, CUSTOM) if word == "all" else (word,)
        meant = [name for name in METRICS.names if name == word or METRICS[name].family in families]
        if not meant:
            hint = suggest(word, [*FAMILIES, *METRICS.names])
            hint += unless_on_page(" (to use your own, pass --plugin FILE)")
            raise InputError(f"no metric '{word}'; {hint}")
        chosen += meant
    return list(dict.fromkeys(chosen))
