"""What is wrong with a log, and how its events are named."""

from collections.abc import Iterator
from contextlib import contextmanager

from eloworld.engine.audits.state import BrokenRuleError
from eloworld.events import Logged, noun_of


class Discrepancy(Exception):
    """Raised to leave a check at the first thing that is wrong."""

    def __init__(self, time: float, subject: str, problem: str) -> None:
        super().__init__(f"{subject}: {problem}")
        self.time = time if isinstance(time, int | float) else 0.0


def about(event: Logged, problem: str) -> Discrepancy:
    what, fields = noun_of(event), event._asdict()
    if "seq" in fields:
        subject = f"event {fields['seq']}, a {what}"
    else:
        subject = (
            f"the {what} of agent {fields['agent_id']}" if "agent_id" in fields else f"a {what}"
        )
    return Discrepancy(event.time, f"{subject} at time {event.time}", problem)


@contextmanager
def blaming(time: float, subject: str) -> Iterator[None]:
    try:
        yield
    except BrokenRuleError as error:
        raise Discrepancy(time, subject, str(error)) from None
