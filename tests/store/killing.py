"""A command that is killed outright at a chosen point of its work."""

import signal
import subprocess
import sys

SCRIPT = """
import os, signal, sys
import sqlalchemy as sa
from eloworld.cli.app import main

words = sys.argv.pop(1)

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(connection, cursor, statement, *rest):
    if words in statement.lower():
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


def kill_after(statement, *arguments):
    """The command dies once it has run SQL that holds these words, in lower case."""
    command = [sys.executable, "-c", SCRIPT, statement, *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == -signal.SIGKILL, ended.stderr
