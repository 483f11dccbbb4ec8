"""Record all that this release promises its users, for later releases' tests to look for.

usage: record_surface.py tests/released/surface/COMMIT.json

A later release may add keys to a table and entries to a list; all else must stay as it is.
So a value to which nothing may be added, such as a default, is recorded as one text.
"""

import inspect
import io
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from enum import Enum
from pathlib import Path
from typing import Any

from typer.main import get_command

import eloworld
from eloworld.cli.app import app

Table = dict[str, Any]

SQL_NAMES = (
    "runs run_totals agents games rating_changes rejections moves items pickups careers"
    " sweeps run_settings metrics waits setting_changes"
)
METRIC_FAMILIES = ("all", "outcomes", "ratings", "queue", "fairness", "space", "society", "spite")
# Its runs have items, refusals and several grades, so that no command comes back empty.
SWEEP = (
    "sweep arena --set cohorts.plain.rating=[300,2600] --vary rating.k=8,32"
    " --seeds 1 --until 30 --jobs 1"
)
READING_COMMANDS = (
    *("runs", "show", "standings", "standings --at 5", "standings --every 10", "career 1"),
    *("rate", "metrics", "metrics --by-grade --over-time", "metrics --per-agent"),
    *("compare 1", "compare 1 --by-grade", "db status"),
    *("career 1 --story", "diff 1 2"),
)
CLUB = Path(__file__).parents[1] / "docs" / "examples" / "club_games.csv"
IMPORT_COMMANDS = (
    *("show", "standings --at 2023-01-01", "career 1", "career 1 --story"),
    *("rate --system elo --tune", "rate --vary rating.k=8,32", "metrics --over-time"),
)
QUEUE = "run churn --agents 12 --until 30 --seed 1 --set changes.k={at=9,set.rating.k=8}"
QUEUE_COMMANDS = ("show", "career 1", "standings")
# One entry of every kind, with nothing but what is required.
BARE_ENTRIES = {
    "grades.NAME": {"up_to": 1, "k": 1, "differential": 1},
    "cohorts.NAME": {"count": 25},
    "cohorts.ARRIVING": {"arrivals": {"every": 100}, "learning": {"rate": 0.5}},
    "cohorts.ROSTER": {"roster": [{"name": "Ann"}]},
    "resources.NAME": {"weight": 1},
    "items.NAME": {"resource": "NAME", "respawn": 1},
    "cohorts.RESTING": {"count": 1, "skill": 0.5, "breaks": {"after_games": 1, "length": 1}},
    "cohorts.QUITTING": {"count": 1, "skill": 0.5, "quitting": {"per_game": 0}},
    "changes.NAME": {"at": 1, "reset": {"keep": 0}},
}


def surface(folder: Path) -> Table:
    """It makes small databases in the folder."""
    db, imported, queue = (str(folder / f"{name}.db") for name in ("sweep", "import", "queue"))
    _printed(*SWEEP.split(), "--db", db)
    _printed("import", str(CLUB), "--db", imported)
    _printed(*QUEUE.split(), "--db", queue)
    calibrate = "calibrate", "--out", str(folder / "like.toml"), "--db", imported
    with eloworld.open_database(db) as database:
        return {
            "commands": dict(_commands(get_command(app), "eloworld")),
            "http": _routes(database),
            "python": python_names(database) | _results(folder / "results.db"),
            "sql": sql_columns(db),
            "scenario": _scenario_keys(),
            "presets": sorted(row["name"] for row in _rows("scenarios")),
            "metrics": {family: _metric_names(family, db) for family in METRIC_FAMILIES},
            "json": {
                **_json_columns(READING_COMMANDS, "--db", db),
                **_json_columns(("scenarios", "items", "schema", "schema games")),
                **_json_columns(IMPORT_COMMANDS, "--db", imported, label="import: "),
                **_json_columns(QUEUE_COMMANDS, "--db", queue, label="queue: "),
                "import: calibrate": _paths(_rows(*calibrate)),
            },
        }


def sql_columns(db: str) -> dict[str, list[str]]:
    def header(name: str) -> str:
        return _printed("sql", f"select * from {name} limit 0", "--format", "csv", "--db", db)

    return {name: header(name).strip().split(",") for name in SQL_NAMES.split()}


def _printed(*arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        app(arguments, prog_name="eloworld", standalone_mode=False)
    return output.getvalue()


def _rows(*arguments: str) -> Any:
    return json.loads(_printed(*arguments, "--format", "json"))


def _commands(command: Any, name: str) -> Iterator[tuple[str, Table]]:
    """An argument is known by its place and a flag by its spelling, as users know them."""
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    spelt = {f"argument {place}": each for place, each in enumerate(arguments, 1)}
    for each in command.params:
        if each not in arguments:
            spelt |= dict.fromkeys([*each.opts, *each.secondary_opts], each)
    required = " ".join(spelling for spelling, each in spelt.items() if each.required)
    yield name, {"required": required} | {key: _parameter(each) for key, each in spelt.items()}
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{name} {subname}")


def _parameter(parameter: Any) -> Table:
    facts: Table = {"default": json.dumps(getattr(parameter.default, "value", parameter.default))}
    if parameter.param_type_name == "option":
        facts["takes a value"] = not parameter.is_flag
    if parameter.multiple:
        facts["repeatable"] = True
    if parameter.envvar:
        facts["variable"] = parameter.envvar
    if choices := _choices(parameter):
        facts["choices"] = choices
    return facts


def _choices(parameter: Any) -> list[str]:
    if isinstance(parameter.default, Enum):
        return sorted(choice.value for choice in type(parameter.default))
    return sorted(getattr(getattr(parameter, "type", None), "choices", ()))


def _routes(database: eloworld.Database) -> Table:
    from eloworld.web.service import create_app  # tests that lack the web extra import this file

    service = create_app(database, workers=0)
    document = service.openapi()
    routes: Table = {
        f"{method.upper()} {path}": _operation(operation, document["components"]["schemas"])
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }
    for route in service.routes:
        if hasattr(route, "path") and not getattr(route, "include_in_schema", False):
            for method in sorted(getattr(route, "methods", ["GET"])):
                routes[f"{method} {route.path}"] = {}
    return routes


def _operation(operation: Table, schemas: Table) -> Table:
    def contents(message: Table, is_input: bool) -> Table:
        return {
            media: dict(_fields(content.get("schema", {}), "$", schemas, is_input))
            for media, content in message.get("content", {}).items()
        }

    parameters = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", ())}
    return {
        "required": " ".join(sorted(key for key, each in parameters.items() if each["required"])),
        "parameters": {
            path: facts
            for key, each in parameters.items()
            for path, facts in _fields(each["schema"], key, schemas, is_input=True)
        },
        "body": contents(operation.get("requestBody", {}), is_input=True),
        "responses": {
            status: contents(response, is_input=False)
            for status, response in operation["responses"].items()
        },
    }


def _fields(
    schema: Table, path: str, schemas: Table, is_input: bool
) -> Iterator[tuple[str, Table]]:
    """Each field by its path, such as `$.items[].totals.games`, whatever its class is called."""
    forms = list(_forms(schema, schemas))
    facts: Table = {"types": sorted({form.get("type", "any") for form in forms})}
    if choices := [choice for form in forms for choice in form.get("enum", ())]:
        facts["choices"] = sorted(choices)
    if is_input and "default" in schema:
        facts["default"] = json.dumps(schema["default"])
    if is_input and "object" in facts["types"]:
        facts["required"] = " ".join(sorted(n for f in forms for n in f.get("required", ())))
    yield path, facts
    for form in forms:
        properties = form.get("properties", {})
        kind = properties.get("kind", {}).get("const")
        stem = f"{path}({kind})" if kind else path
        inner = {f"{stem}.{name}": each for name, each in properties.items()}
        inner |= {f"{stem}[{n}]": each for n, each in enumerate(form.get("prefixItems", ()))}
        inner |= {f"{stem}[]": form.get("items"), f"{stem}.*": form.get("additionalProperties")}
        for inner_path, each in inner.items():
            if isinstance(each, dict):
                yield from _fields(each, inner_path, schemas, is_input)


def _forms(schema: Table, schemas: Table) -> Iterator[Table]:
    if "$ref" in schema:
        yield from _forms(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    elif alternatives := schema.get("anyOf") or schema.get("oneOf"):
        for each in alternatives:
            yield from _forms(each, schemas)
    else:
        yield schema


def python_names(database: eloworld.Database) -> Table:
    run = eloworld.list_runs(db=database)[0]
    # Some attributes exist only on instances.
    instances = {
        "Database": database,
        "Field": _concrete(eloworld.Field)(None),
        "RatingSystem": _concrete(eloworld.RatingSystem)(run.settings.rating),
        "Strategy": eloworld.Strategy(run.settings.strategies),
    }
    names: Table = {}
    for name in dir(eloworld):
        value = getattr(eloworld, name)
        if inspect.isclass(value):
            names[name] = _class(value, instances.get(name))
        else:
            names[name] = _signature(value) if callable(value) else {}
    for name in ("Strategy", "RatingSystem"):  # the only constructors that users call or extend
        names[name]["members"]["__init__"] = _signature(getattr(eloworld, name).__init__)
    return names | {
        "Run.totals": _class(type(run.totals), run.totals),
        "standings()": list(eloworld.standings(run)[0]),
        "career()": list(eloworld.career(1, run)[0]),
    }


def _results(db: Path) -> Table:
    """What functions return, with the attributes that only an instance has."""
    world = eloworld.load_scenario("duel", until=100)
    sweep = eloworld.sweep(world, {}, seeds=1, jobs=1, db=db)
    report, rows = eloworld.report(db=db), eloworld.scenarios()
    returned = {"sweep()": sweep, "report()": report, "scenarios()": rows}
    return {name: _class(type(value), value) for name, value in returned.items()} | {
        "report().figures": sorted(report.figures),
        "Run.as_record()": list(eloworld.list_runs(db=db)[0].as_record()),
    }


def _concrete(abstract: type) -> Any:
    concrete: Any = type(abstract.__name__, (abstract,), {})
    concrete.__abstractmethods__ = frozenset()
    return concrete


def _class(cls: type, instance: object) -> Table:
    names = set(getattr(instance, "__dict__", ()))
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] == "eloworld":
            names |= {*vars(base), *inspect.get_annotations(base)}
    members = {
        name: _signature(member) if inspect.isroutine(member) and callable(member) else {}
        for name in sorted(names)
        if not name.startswith("_") or name in ("__enter__", "__exit__")
        for member in [getattr(cls, name, None)]
    }
    exported = {name: getattr(eloworld, name) for name in dir(eloworld)}
    bases = sorted(name for name, value in exported.items() if value in cls.__mro__[1:])
    return {"bases": bases, "members": members}


def _signature(function: Any) -> Table:
    parameters = inspect.signature(function).parameters.values()
    facts: Table = {"order": [each.name for each in parameters]}
    required = []
    for place, each in enumerate(parameters):
        text = each.kind.description
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            text += f", at {place}"
        if each.default is not each.empty:
            text += f", default {each.default!r}"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            required.append(each.name)
        facts[f"parameter {each.name}"] = text
    return facts | {"required": " ".join(required)}


def _scenario_keys() -> dict[str, str]:
    def flat(table: Table, prefix: str) -> Iterator[tuple[str, str]]:
        for key, value in table.items():
            if key == "roster" and value:
                value = value[0]
            if isinstance(value, dict) and value:
                yield from flat(value, f"{prefix}{key}.")
            else:
                yield f"{prefix}{key}", json.dumps(value)

    plane = eloworld.load_scenario("classic", BARE_ENTRIES).model_dump(mode="json")
    queue = eloworld.load_scenario("classic", {"queue.widen": 0}).model_dump(mode="json")
    return dict(flat(plane, "")) | dict(flat(queue["queue"], "queue."))


def _metric_names(family: str, db: str) -> list[str]:
    rows = _rows("metrics", "--metric", family, "--by-grade", "--db", db)
    return sorted({row["name"].partition(":")[0] for row in rows})


def _json_columns(commands: Sequence[str], *options: str, label: str = "") -> dict[str, list[str]]:
    return {label + command: _paths(_rows(*command.split(), *options)) for command in commands}


def _paths(rows: list[Table]) -> list[str]:
    return list(dict.fromkeys(path for path, _ in leaves(rows[0])))


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value in a row, with its path, such as `cohorts[].name`."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from leaves(each, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for each in value:
            yield from leaves(each, f"{path}[]")
    else:
        yield path, value


def _laid_out(value: Any, indent: str = "") -> str:
    """JSON with a line for each fact, where `indent` would give a line to each word."""
    if not isinstance(value, dict) or not any(isinstance(each, dict) for each in value.values()):
        text = json.dumps(value)
        if len(text) <= 100 or not isinstance(value, dict):
            return text
    inner = indent + " "
    lines = [f"{inner}{json.dumps(key)}: {_laid_out(each, inner)}" for key, each in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def main(file: Path) -> None:
    if file.exists():
        sys.exit(f"error: {file} exists, and what was released does not change")
    with tempfile.TemporaryDirectory() as folder:
        file.write_text(_laid_out(surface(Path(folder))) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
