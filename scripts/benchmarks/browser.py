"""Finds Chromium, for the benchmarks and the tests."""

import shutil

PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"  # the first is the quickest


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS)), None)
