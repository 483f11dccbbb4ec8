import ast
import os
import sys
from contextlib import closing
from pathlib import Path

import eloworld
from eloworld.runs.workers import Worker

UNIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"}


def test_no_module_needs_unix_to_be_imported():
    imported = set()
    for file in Path(eloworld.__file__).parent.rglob("*.py"):
        for node in ast.parse(file.read_bytes()).body:
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    assert imported & UNIX_ONLY == set()


def test_a_worker_starts_with_a_path_object_in_sys_path(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    with closing(Worker()) as worker:
        assert worker.call(os.getpid) == worker.pid
