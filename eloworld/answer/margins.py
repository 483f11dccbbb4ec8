"""Asking about K on a ladder that rates by the margin, which simulated games do not have."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from eloworld.answer.question import WhatIf
from eloworld.fitting.calibration.ladder import rough
from eloworld.scenario.overrides import dotted, leaves, matches, nest, parse_value, value_at
from eloworld.scenario.rules import Rules
from eloworld.scenario.timeline import Edit
from eloworld.sweeps.values import spell_varied

MARGIN = "rating.margin"
K_KEYS = ("rating.k", "rating.provisional_k", "grades.*.k")


class FoldedMargin:
    """The world's K is the ladder's times a factor, so each K that is asked about must be too."""

    def __init__(self, question: WhatIf, factor: float) -> None:
        self._factor, self._as_asked = factor, dict[tuple[str, float], Any]()
        self.question, self.notes = question, list[str]()
        if any(dotted(path) == MARGIN for path in question.paths()):
            self.notes.append("Simulated games have no margin, so only the real ones can test it.")
        if factor == 1:
            return
        settings = {key: self._fold(key, value) for key, value in question.settings.items()}
        vary = {
            key: [self._fold(key, parse_value(text)) for text in texts]
            for key, texts in spell_varied(question.vary).items()
        }
        if self._as_asked:
            self.question = replace(question, settings=settings, vary=vary)
            pairs = ", ".join(f"{k:g} for {asked:g}" for (_, k), asked in self._as_asked.items())
            self.notes.append(
                f"This ladder's margins multiply K by {factor:.3g} on average, and simulated games "
                f"have none. So the simulation's K includes that factor: {pairs}."
            )

    def as_asked(self, key: str, value: Any) -> Any:
        """For the real games, which have their margins."""
        return self._as_asked.get((key, value), value) if isinstance(value, float) else value

    def unfolded(self, edits: Iterable[Edit], today: Rules) -> list[Edit]:
        """With each K as the ladder's designer knows it."""
        rules = today.model_dump(include={"rating", "grades"})
        return [
            (key, value_at(rules, key), self.as_asked(dotted(key), new))
            if any(matches(key, each) for each in K_KEYS)
            else (key, old, new)
            for key, old, new in edits
        ]

    def _fold(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._fold(f"{key}.{name}", each) for name, each in value.items()}
        [(path, _)] = leaves(nest({key: 0}))
        if type(value) not in (int, float) or not any(matches(path, each) for each in K_KEYS):
            return value
        self._as_asked[dotted(path), folded := rough(value * self._factor)] = value
        return folded
