"""The result of tuning, for people: a narrow table, then the flags to use."""

from typing import Any

from eloworld.cli.terminal.output import Format, print_rows
from eloworld.cli.terminal.text import say
from eloworld.words import printable

LEFT_OUT = ("brier_score", "skill_correlation", "settings", "flags")


def print_tuned(rows: list[dict[str, Any]]) -> None:
    columns = [name for name in rows[0] if name not in LEFT_OUT]
    print_rows(columns, ([row[name] for name in columns] for row in rows), Format.table)
    say()
    say("The flags to use, in the order of the rows:")
    for row in rows:
        print(printable(f"  {row['flags'] or '(none)'}  # {_verdict(row)}"))  # unwrapped, to paste


def _verdict(row: dict[str, Any]) -> str:
    gain = row["untuned_log_loss"] - row["log_loss"]
    if abs(gain) <= 2 * row["standard_error"]:
        return "within chance of untuned" if gain else "as untuned"
    return "better than untuned" if gain > 0 else "worse than untuned"
