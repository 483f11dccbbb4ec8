"""A throwaway Postgres server on loopback, for the benchmark and the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Self


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _installations() -> list[Path]:
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return [initdb.resolve().parent for initdb in found]


class Server:
    def __init__(self, settings: str = "-c fsync=off -c autovacuum=off -c jit=off") -> None:
        """By default it spares the work that tests do not need."""
        self.settings = settings

    @staticmethod
    def is_available() -> bool:
        return bool(_installations())

    def __enter__(self) -> Self:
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

    def __exit__(self, *exception: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} {self.settings}"
        self.run("pg_ctl", "start", "--wait", "-l", f"{self.folder}/log", "-o", options)

    def crash(self) -> None:
        self.run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def run(self, program: str, *arguments: str) -> None:
        command = [str(_installations()[-1] / program), "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
