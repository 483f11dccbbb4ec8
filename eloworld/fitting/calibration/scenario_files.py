"""Writing a calibrated scenario and its CSV files, over nothing but an untouched earlier set."""

import textwrap
from hashlib import sha256
from pathlib import Path

from eloworld.errors import InputError
from eloworld.files.cells import escaped
from eloworld.fitting.calibration.ladder import NEWCOMERS, PLAYERS, Rows, parties_of
from eloworld.scenario.csv_files.roster_columns import USUAL_TITLES
from eloworld.scenario.limits import MAX_SEATS
from eloworld.scenario.overrides import Data, merge, nest, value_at
from eloworld.scenario.toml_text import toml_key, toml_value
from eloworld.store.formats import as_csv
from eloworld.store.outputs import naming_failures, replacing_together

SEAL = "# Written by eloworld calibrate, which replaces it only while it is unedited: "
# The files that may go beside the scenario, by their endings, and the key that names each.
BESIDE = {
    ".roster.csv": ("cohorts", PLAYERS, "roster"),
    ".newcomers.csv": ("cohorts", NEWCOMERS, "roster"),
    ".fixtures.csv": ("schedule", "fixtures"),
    **{f".{name}.csv": ("cohorts", name, "roster") for name in map(parties_of, range(MAX_SEATS))},
}


def check_destination(out: Path) -> None:
    if out.suffix.lower() != ".toml":
        raise InputError(f"--out: must name a .toml file, not {out}")
    with naming_failures(f"cannot write {out}"):
        if not out.parent.is_dir():
            raise InputError(f"cannot write {out}: there is no folder {out.parent}")
        if out.exists() and not _is_sealed(out):
            raise _in_the_way(out)


def write_files(out: Path, tables: Data, notes: list[str]) -> str:
    """The notes head the scenario. Say what was written."""
    files, tables = dict[Path, bytes](), merge({"extends": "none"}, tables)
    for ending, key in BESIDE.items():
        if rows := value_at(tables, key):
            path = out.with_suffix(ending)
            files[path] = _csv(rows)
            keys: Data = {key[-1]: path.name}
            if key[-1] == "roster":
                keys["columns"] = {title: title for title in rows[0] if title not in USUAL_TITLES}
            tables = merge(tables, nest({".".join(key[:-1]): keys}))
    body = _toml(tables, notes).encode()
    check_destination(out)
    with naming_failures(f"cannot write {out}"):
        was_there, replaceable = out.exists(), _named_by(out)
        for path, content in files.items():
            if path.exists() and path not in replaceable and _content(path) != content:
                raise _in_the_way(path)
        contents = [*files.values(), _seal(body, *files.values()) + b"\n" + body]
        with replacing_together([*files, out]) as drafts:
            for draft, content in zip(drafts, contents, strict=True):
                draft.write_bytes(content)
        for path in set(replaceable) - set(files):
            path.unlink()
    *others, last = map(str, [out, *files])
    return f"{'replaced' if was_there else 'wrote'} {', '.join(others)} and {last}"


def _csv(rows: Rows) -> bytes:
    cells = ([escaped(v) if isinstance(v, str) else v for v in row.values()] for row in rows)
    return as_csv(list(rows[0]), cells).encode()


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


def _seal(*contents: bytes) -> bytes:
    return (SEAL + sha256(b"".join(contents)).hexdigest()[:12]).encode()


def _is_sealed(out: Path) -> bool:
    first_line, _, body = _content(out).partition(b"\n")
    return first_line == _seal(body, *map(_content, _named_by(out)))


def _named_by(out: Path) -> list[Path]:
    text = _content(out)
    return [path for path in map(out.with_suffix, BESIDE) if toml_value(path.name).encode() in text]


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and is not part of an unedited calibration; "
        "remove it, or choose another --out"
    )
