"""The rules to rate a run's games by: each system, under each setting that it can tell apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from itertools import product
from math import prod
from typing import Any, Self

from eloworld.errors import InputError, notices
from eloworld.model.registry import RATING_SYSTEMS, check_plugins, make_rating_system
from eloworld.option_names import unless_on_page
from eloworld.scenario.ignored import warn_of_ignored_keys, why_ignored
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import Key, dotted, leaves, matches, nest, overruled, plain
from eloworld.scenario.settings import Scenario
from eloworld.scenario.toml_text import toml_value

AS_RUN = "as run"  # stands for a system, where the run changed from one to another
SYSTEM, MARGIN = "rating.system", "rating.margin"
MOST_SETTINGS = 10_000


@dataclass(frozen=True)
class Candidate:
    run: Scenario
    system: str
    settings: dict[str, Any]
    labels: dict[str, Any]  # each varied key's value, or None if the system ignores the key
    has_scores: bool = False  # whether the games do
    fits_margin: bool = False

    @cached_property
    def scenario(self) -> Scenario:
        """With its keys fixed for the whole run, whatever the run's changes set them to."""
        settings = self.settings | ({} if self.system == AS_RUN else {SYSTEM: self.system})
        data, keys = self.run.model_dump(), dict(leaves(nest(settings)))
        for change in data["changes"].values():
            kept = {dotted(key): value for key, value in leaves(change["set"]) if key not in keys}
            change["set"] = kept
        return build_scenario(Scenario.from_data(data), settings)

    @property
    def name(self) -> str:
        return self.system + "+margin" * self.fits_margin

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        return replace(self, settings={**self.settings, **settings})

    def fixes(self, key: str) -> bool:
        [path] = _paths({key: None})
        return any(path[: len(given)] == given for given in _paths(self.settings))

    def why_it_ignores(self, key: str, value: Any) -> str | None:
        reasons = [
            why_ignored(self.scenario, path, self.has_scores) for path in _paths({key: value})
        ]
        return reasons[0] if reasons and all(reasons) else None


def list_candidates(
    run: Scenario,
    systems: Sequence[str] | None,
    settings: Mapping[str, Any],
    vary: Mapping[str, Sequence[Any]],
    has_scores: bool = False,
) -> list[Candidate]:
    fixed, varied = plain(settings), plain(vary)
    _check_variety(fixed, varied)
    names = _choose_systems(systems, fixed.pop(SYSTEM, None), varied.pop(SYSTEM, None))
    if any(era.alters("rating", "system") for era in run.timeline.changes()):
        names.append(AS_RUN)
    candidates: dict[str, Candidate] = {}
    for name, values in product(names, product(*varied.values())):
        labels = dict(zip(varied, values, strict=True))
        candidate = _labelled(Candidate(run, name, fixed | labels, labels, has_scores))
        candidates.setdefault(toml_value([name, candidate.labels]), candidate)
    found = list(candidates.values())
    idle = {k: v[0] for k, v in varied.items() if all(c.labels[k] is None for c in found)}
    warn_of_ignored_keys([each.scenario for each in found], fixed | idle, has_scores)
    for key in varied:
        if key not in idle and (blind := {c.system: 0 for c in found if c.labels[key] is None}):
            notices.info(f"{key} is left blank where it has no effect: {', '.join(blind)}")
    return found


def fitting_margins(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A twin for each one that could use the margin of victory, and is not told how."""
    return [
        replace(each, fits_margin=True)
        for each in candidates
        if not each.fixes(MARGIN) and not each.why_it_ignores(MARGIN, 1)
    ]


def rules_with(run: Scenario, settings: Mapping[str, Any]) -> Scenario:
    """The run's rules, with these keys held from start to end."""
    keys = {dotted(path): value for path, value in leaves(nest(settings))}
    return _labelled(Candidate(run, keys.pop(SYSTEM, AS_RUN), keys, {})).scenario


def _choose_systems(
    systems: Sequence[str] | None, fixed: str | None, varied: Sequence[str] | None
) -> list[str]:
    given = [each for each in (systems, None if fixed is None else [fixed], varied) if each]
    if any(list(each) != list(given[0]) for each in given):
        other = unless_on_page("--system", "the system chosen")
        raise InputError(f"{SYSTEM}: differs from {other}; name the systems in one way")
    names = list(dict.fromkeys(map(str, given[0] if given else RATING_SYSTEMS.names)))
    if not given and not find_spec("openskill"):
        notices.info("weng-lin is left out, since it needs the extra 'ratings'")
        names.remove("weng-lin")
    return names


def _check_variety(fixed: Mapping[str, Any], varied: Mapping[str, Any]) -> None:
    for key, values in varied.items():
        if key in fixed:
            raise InputError(f"{key}: cannot be both varied and fixed")
        if not isinstance(values, list) or not values:
            raise InputError(f"{key}: needs a list of values to try, not {values!r:.60}")
    if (count := prod(map(len, varied.values()))) > MOST_SETTINGS:
        raise InputError(f"there are {count:,} settings; the limit is {MOST_SETTINGS:,}")


def _labelled(candidate: Candidate) -> Candidate:
    """Checked, so that a label is always the value that was used."""
    for path in _paths(candidate.settings):
        is_set_later = matches(path, "changes.*.set")
        key = path[3:] if is_set_later else path
        if key == ("rating", "system"):
            remedy = unless_on_page("with --system", f"with {SYSTEM} alone")
            raise InputError(f"{dotted(path)}: choose the systems {remedy}")
        if not key or key[0] not in ("rating", "grades", "changes"):
            raise InputError(
                f"{dotted(path)}: only rating.*, grades.* and changes.* alter how games are rated"
            )
    for path, ignored, used in overruled(candidate.settings):
        raise InputError(f"{dotted(path)}: is given twice, as {ignored!r} and as {used!r}")
    make_rating_system(candidate.scenario)
    check_plugins(candidate.scenario)
    labels = {
        key: None if candidate.why_it_ignores(key, value) else "none" if value is None else value
        for key, value in candidate.labels.items()
    }
    unused = {key for key, label in labels.items() if label is None}
    settings = {key: value for key, value in candidate.settings.items() if key not in unused}
    return replace(candidate, settings=settings, labels=labels)


def _paths(settings: Mapping[str, Any]) -> Iterator[Key]:
    return (path for path, _ in leaves(nest(settings)))
