"""Printing what `reproduce` found: a paragraph for each claim, or rows for programs."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from eloworld.claims.reproduction import Finding
from eloworld.claims.verdicts import DOES_NOT_HOLD, HOLDS, UNCLEAR
from eloworld.cli.terminal.output import Format, print_records
from eloworld.cli.terminal.text import say


def print_findings(findings: Sequence[Finding], form: Format) -> None:
    if form is not Format.table:
        print_records([each.as_record() for each in findings], form)
        return
    for (claim, seeds), of_claim in groupby(findings, lambda each: (each.claim, each.seeds)):
        say(f"{claim.statement} ({claim.source}: {claim.name})", heading=True)
        say(f"  measure: {claim.measure}")
        say(f"  control: {claim.control}")
        say(f"  seeds: {seeds}")
        say(f"  holds if the 95% interval of their difference is {claim.prediction}")
        for finding in of_claim:
            value, control, difference = figures(finding)
            comparison = f"{value:>6} against {control:>6}  {difference:<25}"
            say(f"    {finding.label:<11}{comparison} {finding.result.verdict}")
        say()
    tally = Counter(finding.result.verdict for finding in findings)
    say(", ".join(f"{verdict}: {tally[verdict]}" for verdict in (HOLDS, DOES_NOT_HOLD, UNCLEAR)))


def figures(finding: Finding) -> tuple[str, str, str]:
    """The measure, its control, and their difference with its interval, to the margin's scale."""
    result, margin = finding.result, min(map(abs, finding.claim.prediction))
    digits = 1 if margin >= 1 else 2 if margin >= 0.1 else 3

    def shown(number: float | None, sign: str = "") -> str:
        return "none" if number is None else f"{number:{sign}z.{digits}f}"

    _, mean, low, high = result.difference
    difference = f"{shown(mean, '+')} ({shown(low)} to {shown(high)})"
    return shown(result.value), shown(result.control), difference
