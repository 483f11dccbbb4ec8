"""What the queue costs."""

from argparse import Namespace
from pathlib import Path

from measuring import ELOWORLD, fresh, measure, report, simulate, total

# Ratings so far apart that nobody is ever within a window of 0.
APART = ("cohorts.top=false", "cohorts.players.rating=[0,1e6]", "queue.window=0")
STUCK = (*APART, "queue.widen=0")
CREEPING = (*APART, "queue.widen=0.1", "queue.rest=1e6")


def queue(options: Namespace, folder: Path) -> None:
    """Games a second against the plane, a narrow window in a crowd, and an idle queue."""
    db = folder / "queue.db"

    def rate(agents: int, until: float, seed: int, scenario: str) -> float:
        cost = simulate(db, agents, until, seed, scenario)
        return total(db, "games") / cost.seconds

    def seconds(agents: int, until: float, seed: int, keys: tuple[str, ...]) -> float:
        size = ["--agents", agents, "--until", until, "--seed", seed, "--db", fresh(db)]
        settings = [word for key in keys for word in ("--set", key)]
        return measure([*ELOWORLD, "run", "queue", *size, *settings]).seconds

    pairs = [
        (rate(10_000, 600, seed, "queue"), rate(1_000, 1_000, seed, "classic"))
        for seed in options.seeds
    ]
    report("games a second: queue of 10,000 / classic of 1,000", pairs, "games/s")
    pairs = [
        (seconds(40_000, 1_000, s, CREEPING), seconds(10_000, 1_000, s, CREEPING))
        for s in options.seeds
    ]
    report("a narrow window: 40,000 waiting / 10,000", pairs)
    pairs = [(seconds(10_000, 1e9, s, STUCK), seconds(10_000, 1, s, STUCK)) for s in options.seeds]
    report("10,000 waiting for ever: until 10^9 / until 1", pairs)


def teams(options: Namespace, folder: Path) -> None:
    """Seats a second in `squads` against the queue of duels, and `squads` in a larger crowd."""
    db = folder / "teams.db"

    def rate(scenario: str, seats: int, agents: int, seed: int) -> float:
        cost = simulate(db, agents, 300, seed, scenario)
        return seats * total(db, "games") / cost.seconds

    rates = {seed: rate("squads", 10, 10_000, seed) for seed in options.seeds}
    pairs = [(rates[seed], rate("queue", 2, 10_000, seed)) for seed in rates]
    report("seats a second, 10,000 agents: squads / queue", pairs, "seats/s")
    pairs = [(rate("squads", 10, 40_000, seed), rates[seed]) for seed in rates]
    report("seats a second in squads: 40,000 agents / 10,000", pairs, "seats/s")
