"""What is wrong with a log, and how its events are named."""

from eloworld.history.log_reader import Entry

NOUNS = {
    "game_log": "game",
    "rejections": "rejection",
    "pickups": "pickup",
    "adjustments": "rating change",
}


class Finding(Exception):
    """Raised to leave a check at the first thing that is wrong."""

    def __init__(self, time: float, subject: str, problem: str) -> None:
        super().__init__(f"{subject}: {problem}")
        self.time = time if isinstance(time, int | float) else 0.0


def about(entry: Entry, problem: str) -> Finding:
    if entry.table == "moves":
        return Finding(
            entry.time, f"the move of agent {entry.row[1]} at time {entry.time}", problem
        )
    subject = f"event {entry.row[0]}, a {NOUNS[entry.table]} at time {entry.time}"
    return Finding(entry.time, subject, problem)
