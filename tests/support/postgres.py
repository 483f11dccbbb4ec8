"""A throwaway Postgres server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest


def skip_or_fail(reason):
    """A missing program is a skip on a developer's machine and a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


class Server:
    @staticmethod
    def is_available():
        return _programs() is not None

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="eloworld-postgres-")
        # Postgres refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.run(
            "initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        return self

    def __exit__(self, *exception):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync=off"
        self.run("pg_ctl", "start", "--wait", "-l", f"{self.folder}/log", "-o", options)

    def crash(self):
        self.run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def run(self, program, *arguments):
        command = [_programs() / program, "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
