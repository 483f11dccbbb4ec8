"""What `whatif`, `compare` and `metrics` print."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from eloworld.cli.terminal.output import Format, print_records, print_rows
from eloworld.cli.terminal.text import note, say
from eloworld.words import counted

if TYPE_CHECKING:
    from eloworld.analysis.tables import Table
    from eloworld.answer.summary import AnswerSummary
    from eloworld.api.answers import Answer

MOST_CHANGES_WITH_TABLES, MOST_CHANGES_IN_WORDS = 3, 8


def print_answer(answer: "Answer", form: Format) -> None:
    """Beside CSV or JSON, the sentences go to standard error."""
    summary: AnswerSummary = answer._analysis
    if form is not Format.table:
        print_records(answer, form)
        for sentence in summary.sentences:
            note(sentence)
        return
    for warning in summary.warnings:
        say(warning)
    is_told = len(summary.sections) <= MOST_CHANGES_IN_WORDS
    for place, section in enumerate(summary.sections if is_told else ()):
        if place:
            say()
        say(section.question, heading=True)
        for sentence in section.sentences:
            say(sentence)
        if len(summary.sections) <= MOST_CHANGES_WITH_TABLES:
            for table in filter(None, (section.table_for_everybody, section.table_by_group)):
                say()
                print_rows(table.columns, _aligned(table), Format.table)
                if table.note:
                    say(table.note)
    if overview := summary.overview:
        say()
        say("The changes side by side", heading=True)
        print_rows(overview.columns, _aligned(overview), Format.table)
    if summary.notes:
        say()
        say(summary.notes[0])
        say(" ".join(summary.notes[1:]))
    if summary.evidence and (doubts := summary.evidence.facts.get("doubts")):
        say(f"Fitting the world gave {counted(len(doubts), 'warning')}: see --out, or calibrate.")


def print_tables(heading: str, tables: Iterable["Table"]) -> None:
    say(heading, heading=True)
    table = None
    for table in tables:
        say()
        say(table.title, heading=True)
        if table.note:
            say(table.note)
        print_rows(table.columns, _aligned(table), Format.table)
    if table is None:
        say("None of these metrics is defined here.")


def _aligned(table: "Table") -> Iterator[tuple[str, ...]]:
    """The rows, with numbers flush right, or lined up on their ± signs."""
    columns = []
    for place, (title, *cells) in enumerate(zip(table.columns, *table.rows, strict=True)):
        if place >= table.labels:
            numbers = [cell.partition(" ") for cell in cells]
            room = max(len(number) for number, _, _ in numbers)
            if not any(rest for _, _, rest in numbers):
                room = max(room, len(title))
            cells = [f"{number:>{room}}{gap}{rest}" for number, gap, rest in numbers]
        columns.append(cells)
    return zip(*columns, strict=True)
