"""Which code of each plugin a run has used, as `runs.plugins` keeps it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from eloworld.option_names import option
from eloworld.store.runs.catalog import Run

Fingerprints = dict[tuple[str, str], str]  # by a plugin's kind and name


class PluginUse(NamedTuple):
    kind: str
    name: str
    fingerprint: str
    time: float  # from which it was used

    @property
    def label(self) -> str:
        return f"{self.kind} '{self.name}'"


def plugin_uses(run: Run, before: float | None = None) -> list[PluginUse]:
    """The oldest first. By default, those that the stored log was made with."""
    uses = (PluginUse(**each) for each in json.loads(run.plugins or "[]"))
    return [use for use in uses if use.time < (run.time if before is None else before)]


def latest_fingerprints(run: Run) -> Fingerprints:
    return {(use.kind, use.name): use.fingerprint for use in plugin_uses(run)}


def with_uses(run: Run, fingerprints: Fingerprints) -> str | None:
    """The run's `plugins`, if it goes on with these."""
    latest = latest_fingerprints(run)
    uses = plugin_uses(run) + [
        PluginUse(*plugin, fingerprint, run.time)
        for plugin, fingerprint in fingerprints.items()
        if latest.get(plugin) != fingerprint
    ]
    return json.dumps([use._asdict() for use in uses]) if uses else None


def mixed_versions(runs: Iterable[Run], end: float) -> list[str]:
    """A caveat for each plugin whose code is not the same in all these runs up to `end`."""
    first_runs: dict[str, dict[str, int]] = {}
    for run in sorted(runs, key=lambda run: run.id):
        for use in plugin_uses(run, end):
            first_runs.setdefault(use.label, {}).setdefault(use.fingerprint, run.id)
    return [
        f"The runs mix {len(ids)} versions of the {label}, first used in runs "
        f"{', '.join(map(str, ids.values()))}; repeat the sweep with a new {option('name', None)}."
        for label, ids in first_runs.items()
        if len(ids) > 1
    ]
