"""Writing a calibrated scenario and its roster, over nothing but an untouched earlier pair."""

import csv
import io
import textwrap
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.files.cells import escaped, tidy
from eloworld.scenario.limits import MAX_NAME
from eloworld.scenario.names import is_id
from eloworld.scenario.overrides import Data
from eloworld.scenario.roster import SUMMARY_ROWS
from eloworld.scenario.toml_text import toml_key, toml_value
from eloworld.store.outputs import naming_failures, replacing_together

SEAL = "# Written by eloworld calibrate, which replaces it only while it is unedited: "


def roster_path(out: Path) -> Path:
    return out.with_suffix(".roster.csv")


def roster_names(names: list[str]) -> list[str]:
    """Each name as it is if a roster can hold it, or else the nearest that nobody has."""

    def nearest(name: str) -> str:
        name = tidy(name)
        return f"player {name}"[:MAX_NAME] if is_id(name) or name.lower() in SUMMARY_ROWS else name

    taken, listed = {name for name in names if nearest(name) == name}, []
    for name in names:
        if (stem := nearest(name)) != name:
            numbered = (f"{stem[: MAX_NAME - 10].rstrip()} ({n})" for n in count(2))
            taken.add(name := next(n for n in chain([stem], numbered) if n not in taken))
        listed.append(name)
    return listed


def check_destination(out: Path) -> None:
    if out.suffix.lower() != ".toml":
        raise InputError(f"--out: must name a .toml file, not {out}")
    with naming_failures(f"cannot write {out}"):
        if not out.parent.is_dir():
            raise InputError(f"cannot write {out}: there is no folder {out.parent}")
        if out.exists() and not _is_sealed(out):
            raise _in_the_way(out)


def write_files(out: Path, tables: Data, roster: list[dict[str, Any]], notes: list[str]) -> None:
    members = io.StringIO()
    writer = csv.DictWriter(members, list(roster[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(member | {"name": escaped(member["name"])} for member in roster)
    body, rows, beside = (
        _toml(tables, notes).encode(),
        members.getvalue().encode(),
        roster_path(out),
    )
    check_destination(out)
    with naming_failures(f"cannot write {out}"):
        was_there = out.exists()
        if beside.exists() and not was_there and _content(beside) != rows:
            raise _in_the_way(beside)
        with replacing_together([beside, out]) as (roster_draft, draft):
            roster_draft.write_bytes(rows)
            draft.write_bytes(_seal(body, rows) + b"\n" + body)
    notices.info(f"{'replaced' if was_there else 'wrote'} {out} and {beside}")


def _toml(tables: Data, notes: list[str]) -> str:
    lines = []
    for note in notes:
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in note)
        lines += textwrap.wrap(shown, 100, initial_indent="# ", subsequent_indent="#   ")
    lines.append("")
    for key, value in tables.items():
        if not isinstance(value, dict):
            lines.append(f"{key} = {toml_value(value)}")
        elif value:
            lines += ["", f"[{key}]"]
            lines += (f"{toml_key(k)} = {toml_value(v, k == 'options')}" for k, v in value.items())
    return "\n".join(lines) + "\n"


def _seal(body: bytes, roster: bytes) -> bytes:
    return (SEAL + sha256(body + roster).hexdigest()[:12]).encode()


def _is_sealed(out: Path) -> bool:
    first_line, _, body = _content(out).partition(b"\n")
    return first_line == _seal(body, _content(roster_path(out)))


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and is not part of an unedited calibration; "
        "remove it, or choose another --out"
    )
