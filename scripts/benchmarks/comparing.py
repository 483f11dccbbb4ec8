"""Eloworld against a Mesa model, and against the floor that SimPy and SQLite set."""

import json
import shlex
import sys
import venv
from argparse import Namespace
from pathlib import Path
from statistics import median

from measuring import SIZES, Cost, Size, fresh, measure, ratio, row, simulate, total

HERE = Path(__file__).parent
# For each number of agents, how long the Mesa model runs. In full it takes many minutes a pair.
STRETCHES = {75: 1_500, 1_000: 80, 10_000: 2}


def speed(options: Namespace, folder: Path) -> None:
    """`classic` on SQLite against the Mesa model and the baseline."""
    db, peer_db = folder / "ours.db", folder / "peer.db"
    floor = shlex.split(options.floor) if options.floor else [sys.executable, HERE / "floor.py"]
    peer = shlex.split(options.peer) if options.peer else _install_mesa(folder / "mesa")
    row("", "seconds", "speedup over the peer", "time / the baseline's", "bytes a game")
    for size in SIZES:
        ours, peers, floors = [], [], []
        for seed in options.seeds:
            ours.append(simulate(db, *size, seed).seconds)
            floors.append(json.loads(measure([*floor, db]).output)["seconds"])
            if options.peer or options.whole_peer:
                peers.append(_run_peer(peer, peer_db, size, seed).seconds)
            else:
                stretch = size._replace(until=STRETCHES[size.agents])
                peers.append(_scaled(_run_peer(peer, peer_db, stretch, seed), total(db, "turns")))
        row(
            size,
            f"{median(ours):.1f}",
            ratio(list(zip(peers, ours, strict=True))),
            ratio(list(zip(ours, floors, strict=True))),
            f"{db.stat().st_size / total(db, 'games'):.0f}",
        )
    if not (options.peer or options.whole_peer):
        print(
            "  The peer's time is an estimate. It ran",
            ", ".join(str(Size(*stretch)) for stretch in STRETCHES.items()) + ".",
            "\n  Its time for those turns was scaled to the turns of the whole run, and its startup"
            " was counted once.\n  --whole-peer runs it in full.",
        )


def _install_mesa(place: Path) -> list[str]:
    """In an environment of its own. Gives the model's command."""
    venv.create(place, symlinks=True)
    python, pins = place / "bin" / "python", HERE / "peer-requirements.txt"
    pip = sys.executable, "-m", "pip", "--python", python
    measure([*pip, "install", "--no-deps", "--no-compile", "--requirement", pins])
    command = [str(python), str(HERE / "peer.py")]
    _run_peer(command, place / "first.db", Size(3, 10), 1)  # compiles what it imports
    return command


def _run_peer(command: list[str], db: Path, size: Size, seed: int) -> Cost:
    arguments = "--agents", size.agents, "--until", size.until, "--seed", seed
    return measure([*command, fresh(db), *arguments])


def _scaled(stretch: Cost, turns: int) -> float:
    """The seconds that the Mesa model would take for so many turns."""
    done = json.loads(stretch.output)
    startup = stretch.seconds - done["seconds"]
    return float(startup + done["seconds"] * turns / done["turns"])
