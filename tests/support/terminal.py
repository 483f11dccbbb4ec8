"""Reading what a command printed, and running one in a real pseudo-terminal."""

import json
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress


def printed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def json_rows(cli, *arguments):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(printed(cli(*arguments, "--format", "json")), parse_constant=refuse)


def assert_refused(result, cause):
    """Bad input gets exit 2 and one line that names the cause."""
    assert result.returncode == 2, result.stderr
    assert result.stdout == ""
    [message] = result.stderr.splitlines()
    assert cause in message


def in_terminal(*arguments, size=(24, 80)):
    """The exit status, and all that was sent to the screen."""
    screen, tty = pty.openpty()
    termios.tcsetwinsize(tty, size)
    env = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
    command = [sys.executable, "-m", "eloworld", *map(str, arguments)]
    with subprocess.Popen(
        command, stdin=tty, stdout=tty, stderr=tty, env={**env, "TERM": "xterm", "PYTHONUTF8": "1"}
    ) as process:
        os.close(tty)
        sent = b""
        with suppress(OSError):  # Linux reports the far end's closing as an error
            while chunk := os.read(screen, 65536):
                sent += chunk
    os.close(screen)
    return process.returncode, sent.decode()
