"""A what-if as it was asked: the change, and how to try it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from eloworld.errors import InputError
from eloworld.option_names import option, unless_on_page
from eloworld.scenario.key_names import suggest_key, unknown_part
from eloworld.scenario.overrides import Key, dotted, leaves, nest, parse_value
from eloworld.scenario.rules import Rules
from eloworld.sweeps.values import USUAL_SEEDS, Vary, spell_varied

RATING_TABLES = {"rating", "grades", "changes"}


@dataclass(frozen=True)
class WhatIf:
    """`settings` and `vary` are the change, and `now` corrects today's rules."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    vary: Vary = field(default_factory=dict)
    now: Mapping[str, Any] = field(default_factory=dict)
    at: float | None = None
    until: float | None = None
    agents: int | None = None
    seeds: int = USUAL_SEEDS

    def __post_init__(self) -> None:
        """Whatever can be refused without a world is, since fitting one takes a while."""
        if not self.varied:
            flags = "with --set or --vary, such as --set rating.k=32"
            raise InputError(f"name a change {unless_on_page(flags, 'such as rating.k = 32')}")
        for key in self.settings.keys() & self.vary.keys():
            raise InputError(f"{key}: is both set and varied; choose one")
        if "until" in (*self.varied, *self.now):
            remedy = unless_on_page(f"give {option('until', 'T')}", "leave it out")
            raise InputError(f"until: all settings end at one time; {remedy}")
        for path in self.paths():
            _check_name(path)

    @property
    def varied(self) -> dict[str, list[str]]:
        """A key that is set has one value, so that it labels the runs too."""
        fixed = spell_varied({key: [value] for key, value in self.settings.items()})
        return fixed | spell_varied(self.vary)

    def paths(self) -> Iterator[Key]:
        """Of every key that is given."""
        tried = ({key: parse_value(text)} for key, texts in self.varied.items() for text in texts)
        for keys in (self.now, *tried):
            yield from (path for path, _ in leaves(nest(keys)))

    def without_rating_rules(self, *others: str) -> tuple[dict[str, Any], Self]:
        """Today's rules of rating, which hold for the real games too; and the rest."""
        rules = {
            key: value
            for key, value in self.now.items()
            if key in others or nest({key: value}).keys() <= RATING_TABLES
        }
        return rules, replace(self, now={k: v for k, v in self.now.items() if k not in rules})

    def as_options(self) -> list[str]:
        """The command's words, but for the seeds, which may be added to later."""
        words = []
        for key, (text,) in spell_varied({k: [value] for k, value in self.now.items()}).items():
            words += ["--now", f"{key}={_bare(text)}"]
        for key, texts in self.varied.items():
            flag = "--set" if key in self.settings else "--vary"
            words += [flag, f"{key}={','.join(map(_bare, texts))}"]
        for flag, number in {"at": self.at, "until": self.until, "agents": self.agents}.items():
            words += [] if number is None else [f"--{flag}", f"{number:.15g}"]
        return words


def _bare(text: str) -> str:
    """Without quotes that it does not need."""
    word = text.strip('"')
    return word if parse_value(text) == parse_value(word) and "," not in word else text


def _check_name(path: Key) -> None:
    """Here `reset` stands alone, for that of the change which is added."""
    whole = ("changes", "NAME", *path) if path[0] == "reset" else path
    if (wrong := unknown_part(Rules, whole)) is not None:
        hint = suggest_key(Rules, whole, wrong).replace("changes.NAME.reset", "reset")
        raise InputError(f"{dotted(path)}: unknown key; {hint}")
