"""Files that give each player a place or a score: which columns hold those."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, repeat

from eloworld.files.titles import title_key, usual

# Patterns of title keys, likeliest first.
_ENTRANT = (
    "player|driver|racer|rider|runner|athlete|competitor|participant|horse|skier|skater|swimmer"
    "|sailor|helm|skipper|pilot|golfer|contestant|entrant|user"
)
PLAYER_TITLES = (
    f"({_ENTRANT})(full)?name",
    f"({_ENTRANT})s?",
    "(full|nick|summoner|display)?name",
    f"({_ENTRANT})(ref|id)",
    "team(name)?",
)
PLACE_TITLES = (
    "(final|finish|finishing|race)(position|pos|place|placing|placement|rank)|positiontext",
    "finish|finished",
    "position|pos|place|placing|placement|positionorder|classification|standing",
    "rank|ranking|rk",
)
WON_TITLES = ("(game|match)?result|outcome|wl", "(is|has)?(won|win|winner)|victory")
SCORE_TITLES = (
    "(final|total|team)score",
    "score|vp|victorypoints",
    "(total)?(points|pts|goals)(for)?",
)
SIDE_TITLES = ("side", "team(id|no|number|name|colou?r)?", "colou?r|faction")
GAME_ID_TITLES = "(game|match|race|heat|battle)(id|uuid|key|url|link)|(play|session|contest)id"
GAME_TITLES = (
    GAME_ID_TITLES,
    "(game|match|race|heat|table|lobby)(no|nr|num|number|name|#)?",
    "track(name)?|grandprix|gp|circuit(name|id)?|course|stage|map",
    "(event|tournament|competition|contest|session)(id|name)?",
)
_ORDINALS = (
    *("first|winner|gold", "second|runnerup|silver", "third|bronze", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth"),
)
_NUMBER = r"(\d+|[a-h])"
_NUMBERED_TITLES = {
    "player": f"(?:player|p|name|team)(?:name)?{_NUMBER}(?:name)?",
    **{
        role: f"(?:player|p|team)?{_NUMBER}(?:{noun})|(?:{noun})(?:player|p|team)?{_NUMBER}"
        for role, noun in (("rank", "rank|place|position"), ("score", "score|points|vp"))
    },
}


def has_row_for_each_player(titles: Sequence[str]) -> bool:
    placings = (*PLACE_TITLES, *WON_TITLES, *SCORE_TITLES)
    return bool(usual(titles, PLAYER_TITLES) and usual(titles, placings))


def finishing_order(titles: Sequence[str]) -> list[int]:
    """The columns that are titled first, second, third and so on."""
    order: list[int] = []
    for place, word in enumerate(chain(_ORDINALS, repeat("nth")), 1):
        title = f"({word}|{place}(st|nd|rd|th))(place)?(name)?|(place|pos|position|rank){place}"
        if not (found := usual(titles, [title])):
            break
        order.append(found[0])
    return order if len(order) > 2 else []


def numbered_entrants(titles: Sequence[str]) -> dict[str, list[int]]:
    """By role, where each of more than two players has a place or a score of their own."""
    found: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for at, key in enumerate(map(title_key, titles)):
        for role, pattern in _NUMBERED_TITLES.items():
            if parts := re.fullmatch(pattern, key):
                found[role].setdefault("".join(parts.groups("")), at)
    players = found["player"]
    roles = [role for role, own in found.items() if own.keys() == players.keys()]
    if len(players) <= 2:
        return {}
    return {role: [found[role][number] for number in players] for role in roles}
