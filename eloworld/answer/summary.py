"""The whole answer, for a terminal, a page and a data frame alike."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.tables import Table
from eloworld.answer import trust
from eloworld.answer.effects import COLUMNS
from eloworld.answer.measuring import Evidence, gather
from eloworld.answer.question import WhatIf
from eloworld.answer.sections import AnswerSection, section_for, side_by_side
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.sweeps import Sweep


@dataclass(frozen=True)
class AnswerSummary:
    sections: list[AnswerSection]  # one for each change
    command: str  # that gives it again
    warnings: list[str] = field(default_factory=list)  # to be read first
    notes: list[str] = field(default_factory=list)  # how far to trust it
    caveats: list[str] = field(default_factory=list)  # about the sweep's runs
    evidence: Evidence | None = field(default=None, repr=False)  # None if nothing was simulated

    @property
    def overview(self) -> Table | None:
        """Of several changes."""
        return side_by_side(self.evidence) if self.evidence and self.sections[1:] else None

    def rows(self) -> Rows:
        return Rows(
            COLUMNS, (each.row() for each in self.evidence.effects) if self.evidence else ()
        )

    @property
    def sentences(self) -> list[str]:
        told = (text for each in self.sections for text in (each.question, *each.sentences))
        return [*self.warnings, *told, *self.notes]


def summarise(database: Database, sweep: Sweep, scope: Scope) -> AnswerSummary:
    evidence = gather(database, sweep, scope)
    comparison = evidence.comparison
    if words := evidence.facts.get("words"):
        seeds = max(len(each.runs) + len(each.left_out) for each in comparison.settings)
        words = ["whatif", *words, "--seeds", str(seeds)]
    if not words or scope.baseline or (scope.start, scope.end) != (None, None):
        words = ["compare", sweep.name, "--summary"]
    sections = [section_for(evidence, setting) for setting in evidence.pairs]
    if not sections:
        sections = [AnswerSection("No change", ["No setting can be set against another."])]
    return AnswerSummary(
        sections,
        shlex.join(["eloworld", *words, *_as_options(scope)]),
        list(trust.warnings(evidence)),
        [trust.method(evidence), *trust.reservations(evidence)],
        # Only a metric that was asked for is missed if it has no value.
        [each for each in comparison.caveats if scope.metrics or each not in comparison.gaps],
        evidence,
    )


def _as_options(scope: Scope) -> list[str]:
    given: list[tuple[str, object]] = [("--metric", ",".join(scope.metrics) or None)]
    given += [*(("--by", by) for by in scope.by), ("--from", scope.start), ("--to", scope.end)]
    given += [("--baseline", f"{key}={value}") for key, value in scope.baseline.items()]
    return [str(word) for pair in given if pair[1] is not None for word in pair]


def idle_summary(question: WhatIf, words: Sequence[str], reasons: list[str]) -> AnswerSummary:
    """For a change that can do nothing, which is not worth simulating."""
    asked = " and ".join(f"{key} is {' or '.join(v)}" for key, v in question.varied.items())
    command = shlex.join(["eloworld", "whatif", *words])
    return AnswerSummary([AnswerSection(f"What if {asked}?", reasons)], command)
