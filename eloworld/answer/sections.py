"""The answer for one change: a few sentences, a table for everybody and a table by group."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from eloworld.analysis.sweep_runs import SettingRuns
from eloworld.analysis.tables import Table
from eloworld.answer import sentences, wording
from eloworld.answer.changes import as_question, why_idle
from eloworld.answer.choosing import ERROR, ERROR_LESS_SHIFT
from eloworld.answer.effects import REAL, SIMULATED, Effect
from eloworld.answer.measuring import Evidence

# These keep the answer to one screen.
MOST_METRICS, MOST_GROUP_METRICS, MOST_GROUPS, MOST_SIDE_BY_SIDE = 5, 3, 10, 3
NEARLY_ALL = 0.9
NEED_CARE = (ERROR_LESS_SHIFT, "games_to_settle")  # told only where they do not mislead
LEADING = 2  # so many metrics are shown even if they are unclear


@dataclass(frozen=True)
class AnswerSection:
    question: str
    sentences: list[str]
    table_for_everybody: Table | None = None  # a table's note names what it leaves out
    table_by_group: Table | None = None
    setting: SettingRuns | None = None
    overall: list[Effect] = field(default_factory=list)  # those in the tables
    grouped: list[Effect] = field(default_factory=list)


def section_for(evidence: Evidence, setting: SettingRuns) -> AnswerSection:
    question = as_question(evidence.edits(setting), setting.description)
    question = evidence.facts.get("questions", {}).get(setting.description, question)
    if len(set(evidence.pairs.values())) > 1:  # then several ask the same
        held = setting.values.items() & evidence.pairs[setting].values.items()
        where = " and ".join(f"{key} is {value}" for key, value in sorted(held))
        question = f"{question.removesuffix('?')}, where {where}?"
    own = [each for each in evidence.effects if each.setting == setting.description]
    if all(each.is_same for each in own):
        before, after = (each.runs[0].settings for each in (evidence.pairs[setting], setting))
        why = why_idle(before, after, evidence.time)
        same = "Nothing that was measured changed at all, in any seed."
        same = same if own else "None of these metrics has a value here."
        return AnswerSection(question, [f"This does nothing: {why}." if why else same])
    real = [each for each in own if each.source == REAL]
    overall = [each for each in own if each.source == SIMULATED and each.group is None]
    overall = _with_one_settling(_with_one_error(overall))
    grouped = [each for each in own if each.group is not None]
    if all(each.is_same for each in (*overall, *grouped)):
        told = [text for each in real for text in sentences.on_real_games(evidence, each, [])]
        if overall or grouped:
            told.append("In the simulation, nothing that was measured changed at all.")
        return AnswerSection(question, told, _table_for_everybody(real, []))
    moved = [each for each in overall if not each.is_same]
    shown = [e for n, e in enumerate(moved) if e.is_clear or n < LEADING]
    shown = shown[: MOST_METRICS - len(real)]
    told = [
        *(text for each in real for text in sentences.on_real_games(evidence, each, overall)),
        *sentences.for_everybody(overall, evidence.time_unit, is_second=bool(real)),
        *sentences.for_groups(evidence, grouped, overall),
        *sentences.perhaps_more(evidence, grouped, overall),
        *sentences.over_time(evidence, setting, [*grouped, *overall]),
    ]
    is_judged = any(each.verdict in sentences.JUDGEMENTS for each in (*real, *overall))
    if moved and not is_judged and not any(sentences.disagree(each, overall) for each in real):
        told += sentences.how_unclear(moved[0], len(evidence.effects))
    in_table = _groups_to_show(grouped)
    first = _table_for_everybody([*real, *shown], overall) if real or shown else None
    second = _table_by_group(in_table, grouped, evidence) if in_table else None
    return AnswerSection(question, told, first, second, setting, shown, in_table)


def _with_one_error(effects: Sequence[Effect]) -> list[Effect]:
    """The error less the shift is told only if a shift of all ratings makes most of the change."""
    errors = {each.name: each.change for each in effects if each.name in (ERROR, ERROR_LESS_SHIFT)}
    if len(errors) < 2:
        return list(effects)
    shift = next((each for each in effects if each.name == "mean_rating"), None)
    is_shift = abs(errors[ERROR] - errors[ERROR_LESS_SHIFT]) > abs(errors[ERROR]) / 2
    untold = ERROR if is_shift and shift and shift.is_clear else ERROR_LESS_SHIFT
    return [each for each in effects if each.name != untold]


def _with_one_settling(effects: Sequence[Effect]) -> list[Effect]:
    """Games are counted only for those who settle, which flatters a rule under which few do."""
    shares = (e for e in effects if e.name == "settled_share")
    do_settle = all(min(e.mean or 0, e.baseline_mean or 0) >= NEARLY_ALL for e in shares)
    untold = "settled_share" if do_settle else "games_to_settle"
    return [each for each in effects if each.name != untold]


def _table_for_everybody(shown: Sequence[Effect], overall: Sequence[Effect]) -> Table:
    has_real = any(each.source == REAL for each in shown)
    rows = [
        [
            _label(each, has_real),
            *(wording.number(each, value) for value in (each.baseline_mean, each.mean)),
            *(wording.difference(each), wording.verdict(each)),
        ]
        for each in shown
    ]
    rest = [each for each in overall if each not in shown]
    kinds = {
        "Also": [f"{wording.name(each)} {each.verdict}" for each in rest if each.is_clear],
        "Unclear": [wording.name(each) for each in rest if not (each.is_clear or each.is_same)],
        "The same": [wording.name(each) for each in rest if each.is_same],
    }
    note = " ".join(f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names)
    return Table("", ["everybody", "now", "changed", "difference", "verdict"], rows, note=note)


def _label(effect: Effect, beside_real: bool = False) -> str:
    if effect.source == REAL:
        return f"{wording.name(effect)}, real games"
    is_twin = beside_real and effect.name == "log_loss"
    return f"{wording.name(effect)}, simulated" if is_twin else wording.label(effect)


def side_by_side(evidence: Evidence) -> Table:
    """A row for each change, with the real games and the first metrics that judge any of them."""
    overall = [e for e in evidence.effects if e.group is None and e.name not in NEED_CARE]
    label = partial(_label, beside_real=any(each.source == REAL for each in overall))
    judged = {label(e) for e in overall if e.verdict in sentences.JUDGEMENTS or e.source == REAL}
    moved = dict.fromkeys(label(each) for each in overall if not each.is_same)
    labels = sorted(moved, key=lambda each: each not in judged)[:MOST_SIDE_BY_SIDE]
    cells = {
        (e.setting, label(e)): f"{wording.difference(e)} {wording.verdict(e)}" for e in overall
    }
    rows = [
        [each.label, *(cells.get((each.description, title), "") for title in labels)]
        for each in evidence.pairs
    ]
    return Table("", [", ".join(evidence.comparison.keys), *labels], rows)


def _groups_to_show(effects: Sequence[Effect]) -> list[Effect]:
    """Those with a verdict are the last to be left out."""

    def chosen(every: Iterable[str | None], clear: set[str | None], most: int) -> list[str | None]:
        return sorted(dict.fromkeys(every), key=lambda each: each not in clear)[:most]

    clear = [each for each in effects if each.is_clear]
    moved = (each.name for each in effects if not each.is_same)
    names: set[str | None] = {each.name for each in clear}
    metrics = chosen(moved, names, min(max(len(names), LEADING), MOST_GROUP_METRICS))
    groups = chosen((e.group for e in effects), {each.group for each in clear}, MOST_GROUPS)
    return [each for each in effects if each.name in metrics and each.group in groups]


def _table_by_group(shown: Sequence[Effect], every: Sequence[Effect], evidence: Evidence) -> Table:
    labels = {each.name: wording.label(each) for each in shown}
    cells = {(e.who, e.name): wording.difference(e) + " *" * e.is_clear for e in shown}
    # A metric may lack some groups, so the fullest one gives their order.
    counts = Counter(each.name for each in shown)
    rows = [
        [group, *(cells.get((group, name), "") for name in labels)]
        for group in dict.fromkeys(e.who for e in sorted(shown, key=lambda e: -counts[e.name]))
    ]
    left_out = len({each.group for each in every}) - len(rows)
    note = f"{left_out:,} more, in its CSV or JSON." if left_out else ""
    corner = f"change, by {evidence.comparison.selection.by[0]}"
    return Table("", [corner, *labels.values()], rows, note=note)
