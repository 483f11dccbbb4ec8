"""Which columns of a rating list are a roster's."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches

from eloworld.errors import InputError, suggest
from eloworld.files.titles import listed, title_key, titled, usual

# Patterns of title keys, likeliest first. Two columns that match one pattern are ambiguous.
USUAL_TITLES = {
    "name": (
        "name",
        "(player|full|display|member|model)name",
        "player|model|member|competitor|participant|athlete|engine",
        "username|user|handle|nickname",
    ),
    "rating": (
        "rating",
        "elo|rtg|rtng|(elo|current)rating|currentelo",
        "srtng|rtg[in]|elo[in]|(fide|uscf|uschess)(rating|elo|rtg)|glicko2?(rating)?"
        "|(standard|std|classical|regular|reg)(rating|elo|rtg)?|arena(score|elo|elorating|rating)",
    ),
    "skill": ("skill",),
    "whim": ("whim",),
    "games": ("games", "gms|sgm|(#|total|rated|num)games|gamesplayed", "matches(played)?|played"),
}
ROLES = (*USUAL_TITLES, "skill_sd", "activity", "level")  # the last three only if they are named
# These name the players only in a list that has no people in it.
GROUP_TITLES = ("team(name)?", "club(name)?", "country|nation")

ColumnChoices = Mapping[str, str | bool]


class RosterColumns:
    """A cohort's `columns` setting, and the usual titles for what it leaves out."""

    def __init__(self, chosen: ColumnChoices, cohort: str) -> None:
        self.chosen = chosen
        self.key = f"cohorts.{cohort}.columns"
        if not isinstance(chosen, Mapping):
            raise InputError(f'{self.key}: must be a table, such as {{ rating = "Rtg" }}')
        for role, title in chosen.items():
            if role not in ROLES:
                raise InputError(f"{self.key}.{role}: unknown key; {suggest(role, ROLES)}")
            if not (isinstance(title, str) and title.strip()) and (title is not False):
                raise InputError(f"{self.key}.{role}: must be a column's title in quotes, or false")
        if chosen.get("name") is False:
            raise InputError(f"{self.key}.name: a roster cannot do without names")

    def setting(self, role: str, title: str | bool) -> str:
        """What to type, so that `role` is read from `title`."""
        pairs = {**self.chosen, role: title}.items()
        entries = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in pairs)
        return f"{self.key} = {{ {', '.join(entries)} }}"

    def likeness(self, titles: list[str]) -> float:
        """Given titles count most; then names with more, then 'name' alone, then its kin."""
        keys, given = set(map(title_key, titles)), self._given().values()
        score = 4 * sum(title_key(title) in keys for title in given)
        if _usual_for("name", titles, []):
            others = (tiers for role, tiers in USUAL_TITLES.items() if role != "name")
            has_more = any(usual(titles, tiers) for tiers in others)
            score += 3 if has_more else 2 if "name" in keys else 1
        return score / (4 * len(given) + 3)

    def positions(self, titles: list[str]) -> dict[str, int]:
        found = {role: titled(titles, title) for role, title in self._given().items()}
        lowered = [title.lower() for title in titles]
        # A file in a roster's own words means what it says, and no more.
        is_literal = "name" in lowered and ("rating" in lowered or "skill" in lowered)
        for role in [role for role in USUAL_TITLES if role not in self.chosen]:
            taken = list(found.values())
            matches = [at for at, title in enumerate(lowered) if title == role and at not in taken]
            if not matches and not is_literal:
                matches = _usual_for(role, titles, taken)
            if len(matches) > 1:
                raise ValueError(self._ambiguity(role, [titles[at] for at in matches]))
            if matches:
                found[role] = matches[0]
        others = [title for at, title in enumerate(titles) if title and at not in found.values()]
        if "name" not in found:
            likely = [title for title in others if "name" in title.lower()] or others or ["TITLE"]
            raise ValueError(
                f"no header has a column 'name'; say which of {listed(titles)} holds the names, "
                f"as in {self.setting('name', likely[0])}"
            )
        self._refuse_near_misses(found, others)
        return {role: found[role] for role in ROLES if role in found}

    def _given(self) -> dict[str, str]:
        return {role: title for role, title in self.chosen.items() if isinstance(title, str)}

    def _ambiguity(self, role: str, titles: list[str]) -> str:
        if titles[0].lower() == titles[1].lower():
            return f"the column '{titles[0]}' appears twice; rename one"
        return (
            f"any of {listed(titles)} could be the {role}; "
            f"choose, as in {self.setting(role, titles[0])}"
        )

    def _refuse_near_misses(self, found: dict[str, int], others: list[str]) -> None:
        """Other columns are passed over, unless one looks like a missing column."""
        missing = [role for role in USUAL_TITLES if role not in found and role not in self.chosen]
        needs_rating = "rating" in missing and "skill" not in found
        for title in others:
            words = "".join(re.findall(r"[a-z]+", title.lower()))
            meant = get_close_matches(words, missing, cutoff=0.8)
            if needs_rating and re.search(r"(?<![a-z])(rating|elo)(?![a-z])", title.lower()):
                meant = ["rating"]
            if meant:
                raise ValueError(
                    f"is the column '{title}' the {meant[0]}? If so, add "
                    f"{self.setting(meant[0], title)}; if there is none, {meant[0]} = false"
                )


def _usual_for(role: str, titles: list[str], taken: list[int]) -> list[int]:
    found = usual(titles, USUAL_TITLES[role], taken)
    if role == "name" and not found and not usual(titles, ["(?!team|club).*name|player.*"]):
        return usual(titles, GROUP_TITLES, taken)
    return found
