"""An answer as one page, for somebody who has never seen Eloworld."""

import shlex
from collections.abc import Iterable
from dataclasses import replace

from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.report.page import STYLE, Report
from eloworld.answer import plots, wording
from eloworld.answer.effects import REAL, Effect
from eloworld.answer.measuring import Evidence
from eloworld.answer.sections import AnswerSection
from eloworld.answer.summary import AnswerSummary
from eloworld.scenario.key_names import describe_key
from eloworld.scenario.overrides import dotted
from eloworld.scenario.rules import Rules
from eloworld.version import __version__

MOST_PLOTTED_CHANGES, MOST_EXPLAINED_KEYS = 6, 4


class AnswerPage(Report):
    figure_width = 3.6
    style = (
        STYLE
        + """
body { max-width: 46rem }
figure { display: inline-block; vertical-align: top; width: 100%; max-width: 22rem;
         margin: 1rem .5rem 0 0 }
img { min-width: 0 }
figcaption code, caption:empty { display: none }
pre { white-space: pre-wrap; background: #f5f5f5; padding: .75rem }
.lead { border-left: 4px solid #0072b2; background: #eef5fa; margin: 0; padding: .4rem 1rem }
.term { font-size: .9rem; color: #444; margin: .2rem 0 }
table { width: 100% }
@media (max-width: 30rem) { table { font-size: .75rem } th, td { padding: .2rem .25rem } }
"""
    )
    footer = f"Made by Eloworld {__version__}, a simulator of rating ladders."


def answer_page(summary: AnswerSummary, file_name: str) -> AnswerPage:
    sections, evidence = summary.sections, summary.evidence
    is_one = len(sections) == 1
    page = AnswerPage(sections[0].question if is_one else f"What if? {len(sections)} changes")
    if evidence:
        _introduce(page, evidence)
    for warning in summary.warnings:
        page.caveat(warning)
    for section in sections:
        if not is_one:
            page.heading(section.question)
        for sentence in section.sentences:
            page.paragraph(sentence, "lead")
    if overview := summary.overview:
        page.heading("The changes side by side")
        page.table(overview)
    for number, section in enumerate(sections, 1):
        if evidence and section.setting:
            suffix, question = ("", "") if is_one else (f":{number}", f"{section.question} ")
            _details(page, evidence, section, question, suffix, number <= MOST_PLOTTED_CHANGES)
    if evidence:
        page.heading("How far to trust it")
        for note in (*summary.notes[1:], *summary.caveats):
            page.paragraph(note)
        for doubt in evidence.facts.get("doubts", ()):
            page.paragraph(f"In fitting the world: {doubt}.")
        _method(page, summary, evidence)
    page.heading("Make it again")
    is_asked = summary.command.startswith("eloworld whatif")
    page.listing(
        f"{summary.command} --out {shlex.quote(file_name)}" if is_asked else summary.command
    )
    return page


def _introduce(page: Report, evidence: Evidence) -> None:
    keys = dict.fromkeys(key for each in evidence.pairs for key, _, _ in evidence.edits(each))
    meanings = [f"{dotted(key)} ({text})" for key in keys if (text := describe_key(Rules, key))]
    if meanings:
        page.paragraph(f"This changes {', and '.join(meanings[:MOST_EXPLAINED_KEYS])}.", "term")
    page.paragraph(
        f"To find out, {evidence.subject} was simulated many times, with the change and without. "
        "Each ± allows for luck, but not for ways in which the simulation differs from life."
    )


def _details(
    page: Report,
    evidence: Evidence,
    section: AnswerSection,
    question: str,
    suffix: str,
    has_plots: bool,
) -> None:
    assert section.setting is not None
    by_metric = _by_metric(section.grouped) if has_plots else {}
    overall, grouped = section.table_for_everybody, section.table_by_group
    if grouped:
        page.heading(f"{question}Who gains and who pays")
        for name, effects in by_metric.items():
            plots.who_gains(page, f"who_gains:{name}{suffix}", effects)
        rows = [[cell.replace(" *", "\N{NO-BREAK SPACE}*") for cell in row] for row in grouped.rows]
        page.table(replace(grouped, rows=rows, note=""))
        page.paragraph(f"Each figure is the change from now; * marks a clear one. {grouped.note}")
    if overall:
        page.heading(f"{question}The ladder as a whole")
        page.table(replace(overall, note=""))
        page.paragraph(overall.note)
        for name, (first, *_) in _by_metric(section.overall).items():
            page.paragraph(
                f"{wording.name(first).capitalize()}: {_lower(METRICS[name].explanation)}", "term"
            )
    if not has_plots:
        return
    page.heading(f"{question}The effect over time")
    followed = [e for e in section.overall if e.name in METRICS.built_in]
    for effect in sorted(followed, key=lambda each: not each.metric.is_momentary)[:1]:
        plots.over_time(page, f"over_time{suffix}", evidence, section.setting, effect)
    for effects in [f for name, f in by_metric.items() if name in METRICS.built_in][:1]:
        plots.groups_over_time(page, f"by_group{suffix}", evidence, section.setting, effects)


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def _by_metric(effects: Iterable[Effect]) -> dict[str, list[Effect]]:
    found: dict[str, list[Effect]] = {}
    for each in effects:
        found.setdefault(each.name, []).append(each)
    return found


def _method(page: Report, summary: AnswerSummary, evidence: Evidence) -> None:
    page.heading("Method")
    page.paragraph(
        f"{summary.notes[0]} A seed is one throw of all the luck, and each is played with the "
        "change and without. A simulated player's true skill is known, so ratings can be set "
        "against it."
    )
    page.paragraph(
        "Groups are fixed when the rules part, so each holds the same players under both. "
        "A fifth is 20% of them, and newcomers "
        "are those who join later. Ratings and their errors are averaged over the whole time, "
        "among those still playing. A difference is called clear only after allowing for all "
        f"{len(evidence.effects):,} that were looked at (Holm's method), so that chance alone "
        "gives a verdict in about one answer in twenty, or fewer."
    )
    if any(each.source == REAL for each in evidence.effects):
        page.paragraph(
            "The real games were rated again from the first, under each rule, and each result "
            "was set against the forecast made just before it."
        )
    with page.folded("What each measure means"):
        for name, (effect, *_) in _by_metric(evidence.effects).items():
            page.paragraph(f"{wording.label(effect)} [{name}]: {effect.metric.explanation}")
