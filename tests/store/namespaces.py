import shutil
import subprocess

import pytest


def unshare(*options):
    """The words that run a command in namespaces of its own; a skip where that is forbidden."""
    words = ["unshare", "--user", *options]
    if not shutil.which("unshare") or subprocess.run([*words, "true"]).returncode:
        pytest.skip("this machine does not allow namespaces")
    return words
