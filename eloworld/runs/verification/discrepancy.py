"""What is wrong with a log, and how its events are named."""

from eloworld.events import KINDS, Move, Numbered


class Discrepancy(Exception):
    """Raised to leave a check at the first thing that is wrong."""

    def __init__(self, time: float, subject: str, problem: str) -> None:
        super().__init__(f"{subject}: {problem}")
        self.time = time if isinstance(time, int | float) else 0.0


def about(event: Numbered | Move, problem: str) -> Discrepancy:
    what = KINDS[type(event)].noun
    if isinstance(event, Move):
        subject = f"the {what} of agent {event.agent_id}"
    else:
        subject = f"event {event.seq}, a {what}"
    return Discrepancy(event.time, f"{subject} at time {event.time}", problem)
