"""Telling whether a process still lives, whatever the host is called and the clock says."""

import os
import uuid
from pathlib import Path

import psutil


def process_space() -> str:
    """A name shared by just those processes that know each other by the same ids.

    A host's name will not do: containers may share one, and a laptop's changes with its network.
    """
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
        return f"{boot}/{os.readlink('/proc/self/ns/pid')}"
    except OSError:
        # Not Linux. Should either part change, a process merely counts as being elsewhere.
        return f"{uuid.getnode():x}/{psutil.boot_time():.0f}"


def start_of(pid: int) -> float:
    """Seconds after the boot. Linux moves both times with the clock, so their difference stays."""
    return since_boot(psutil.Process(pid).create_time())


def since_boot(time: float) -> float:
    return float(time - psutil.boot_time())


def has_ended(pid: int, started: float) -> bool:
    try:
        # A later process may have been given the same id.
        is_another = abs(start_of(pid) - started) >= 2
        return is_another or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False
