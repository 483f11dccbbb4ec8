"""Which layout a file has, where it is not two columns of players: by its titles and cells."""

from collections.abc import Collection, Sequence

from eloworld.files.titles import title_key, usual
from eloworld.imports.columns import entrants
from eloworld.imports.columns.members import SIDE_NAME, TeamColumns, is_absent, team_columns
from eloworld.imports.columns.seats import OPPONENT_TITLES, name_pairs

Sample = Sequence[Sequence[str]]  # a file's first rows
Columns = dict[str, list[int]]  # by role
PLACING_ROLES = {"game", "player", "rank", "side", "rating"}


def likeness_without_pair(titles: Sequence[str]) -> float:
    """How sure it is that these titles name players. A table of standings has places too."""
    if entrants.has_row_for_each_player(titles):
        return 1 if usual(titles, entrants.GAME_TITLES) else 0.9
    is_wide = entrants.numbered_entrants(titles) or entrants.finishing_order(titles)
    return float(bool(is_wide or any(team_columns(titles))))


def usual_players(titles: Sequence[str], sample: Sample, chosen: Collection[str]) -> Columns:
    """Empty for duels, and where nothing can be told."""
    if {"first", "second", "loser", "player"}.intersection(chosen):
        return {}
    if PLACING_ROLES.isdisjoint(chosen):
        if teams := usual_teams(titles, sample):
            return {"first": teams.first, "second": teams.second}
        if found := _free_for_all(titles, sample):
            return found
        if name_pairs(titles) or usual(titles, [OPPONENT_TITLES]):
            return {}
        if not entrants.has_row_for_each_player(titles) and "score" not in chosen:
            return {}
    players = usual(titles, entrants.PLAYER_TITLES)
    return {"player": players[:1]} if len(players) == 1 else {}


def usual_teams(titles: Sequence[str], sample: Sample) -> TeamColumns | None:
    """Not if the teams have names of their own, as clubs do: then those are rated."""
    keys = list(map(title_key, titles))
    pair = [keys.index(key) for each in name_pairs(titles)[:1] for key in each.keys]
    for teams in team_columns(titles):
        members = teams.first + teams.second
        others = [at for at in members if at not in pair]
        if not pair:
            return teams
        are_only_seats = all(
            SIDE_NAME.fullmatch(title_key(row[at])) for row in sample for at in pair
        )
        if (set(pair) <= set(members) or are_only_seats) and _hold_names(sample, others, pair[0]):
            return teams
    return None


def _free_for_all(titles: Sequence[str], sample: Sample) -> Columns:
    found = entrants.numbered_entrants(titles)
    if len(found) > 1:
        return found
    results = usual(titles, ["result|winner(name)?|score.*"])
    if found and len(results) == 1:
        players = found["player"]
        named = [row[results[0]] in [row[at] for at in players] for row in sample]
        if 2 * sum(named) > len(named) and _hold_names(sample, players[2:], players[0]):
            return found | {"result": results}
    order = entrants.finishing_order(titles)
    if order and set(results) <= set(order) and _hold_names(sample, order[2:], order[0]):
        return {"player": order}
    return {}


def _hold_names(sample: Sample, columns: list[int], name_at: int) -> bool:
    """Beside names, a number is a set's score or the like."""
    cells = ((row[at], row[name_at]) for row in sample for at in columns if not is_absent(row[at]))
    are_names = [any(map(str.isalpha, cell)) or name.strip().isdigit() for cell, name in cells]
    return 2 * sum(are_names) > len(are_names)
