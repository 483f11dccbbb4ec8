"""What tests do without Postgres, or without another program that they need."""

import os

import pytest


def skip_or_fail(reason):
    """A missing program is a skip on a developer's machine and a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
