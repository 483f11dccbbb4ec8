"""Games that all count, but are too much alike for chance."""

from collections import Counter

import numpy as np

from eloworld.errors import notices
from eloworld.imports.columns.roles import flag
from eloworld.imports.ordering.keys import (
    Indices,
    Records,
    are_copies,
    combined,
    days,
    first_places,
    originals_among,
    owners,
    result_key,
    scores_key,
)
from eloworld.imports.ordering.spool import Spool
from eloworld.words import counted

NEARLY_ALL = 0.9
FEWEST_MIRRORED = 4  # rows
FEWEST_DOUBLED = 10
MOST_PAIRS = 20  # of names in a warning
SHARED_RUN = 8  # games in a row that two undated files do not share by chance
MOST_UNDATED_COMPARED = 200_000  # games, as they are all loaded


def warn_of_lookalikes(spool: Spool) -> None:
    within_files = _of_mirrored_rows(spool) or _of_doubled_rows(spool) or _of_pasted_rows(spool)
    for warning in (within_files, _of_overlap(spool)):
        if warning:
            notices.warning(warning)


def warn_of_second_names(spool: Spool, lone: Records, with_rows: Indices) -> None:
    """Rows that would be twins, but that a team goes by another name as an opponent.

    One row tells of A's game against a stranger, and another of that day's same game against A.
    """
    lone = lone[(lone["first"] >= 0) & (lone["second"] >= 0)]  # duels
    owner = owners(lone)
    other = lone["first"] + lone["second"] - owner
    halves = 2 * np.where(lone["is_swapped"], 1 - lone["points"], lone["points"])
    game = combined(days(lone), scores_key(lone))
    own = np.flatnonzero(~np.isin(other, with_rows))
    _, ours, theirs = np.intersect1d(
        combined(game, owner, halves)[own], combined(game, other, 2 - halves), return_indices=True
    )
    if len(ours):
        names, at = spool.names, own[ours]
        twos = Counter(zip(other[at].tolist(), owner[theirs].tolist(), strict=True))
        pairs = [f"'{names[a]}' and '{names[b]}'" for (a, b), _ in twos.most_common(MOST_PAIRS)]
        notices.warning(
            f"{spool.place(lone[at[0]])} and {spool.place(lone[theirs[0]])} may be one game, from "
            f"each side, but both count, as in {counted(len(at), 'such pair')}; if these are "
            f"names of one player, use one of them throughout: {'; '.join(pairs)}"
        )


def _of_mirrored_rows(spool: Spool) -> str | None:
    """A row for each side, in files whose titles do not say so. Or two rounds that went alike."""
    files = [each.file for each in spool.files]
    if spool.size < FEWEST_MIRRORED or len(spool.names) < 3:
        return None
    if any(each.is_one_sided or each.has_fixed_seats or "id" in each.roles for each in files):
        return None
    # If each row has its mirror image, the hashes of the rows and of their images have one sum.
    balance = 0
    for games in spool.chunks():
        first, second, halves = games["first"], games["second"], 2 * games["points"]
        balance += int(combined(days(games), first, second, halves).sum())
        balance -= int(combined(days(games), second, first, 2 - halves).sum())
    if balance % 2**64:
        return None
    return (
        f"{spool.files[0].file.path}: every row has a twin with the players the other way round, "
        "and both count; if twins are one game, title the two columns 'player' and 'opponent'"
    )


def _of_doubled_rows(spool: Spool) -> str | None:
    """Within a file, equal rows are separate games. But it is odd if all come in twos."""
    games = next(spool.chunks())
    games = games[games["file"] == games["file"][0]]
    file = spool.files[games["file"][0]].file
    if not file.has_dates or "id" in file.roles:
        return None
    is_one_sided = file.is_one_sided
    sources = owners(games) if is_one_sided else games["file"]
    keys = combined(games["tick"], sources, result_key(games))
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    # A table of teams may have a row for each of their members.
    doubled = games[sizes[groups] >= 2 if is_one_sided else sizes[groups] == 2]
    if len(doubled) < max(FEWEST_DOUBLED, NEARLY_ALL * len(games)):
        return None
    return (
        f"nearly every game has several rows with the same players, result and date, from "
        f"{spool.place(doubled[0])}, and each counts; keep one of each, or name a column "
        f"of ids with {flag('id', 'HEADER')}"
    )


def _of_pasted_rows(spool: Spool) -> str | None:
    """Exports that overlap, joined in one file: its dates turn round, and its games come again."""
    files = [each for each in spool.files if each.ticks.back and each.ticks.forward]
    files = [each for each in files if "id" not in each.file.roles and not each.file.is_one_sided]
    if not files:
        return None
    records = spool.load()
    for each in files:
        games = records[each.start : each.stop]
        steps = np.diff(games["tick"], prepend=games["tick"][0])
        stretches = np.cumsum(steps > 0 if each.ticks.back > each.ticks.forward else steps < 0)
        keys = combined(games["tick"], games["first"], result_key(games), scores_key(games))
        originals = originals_among(keys, stretches)
        is_copy = are_copies(originals)
        follows = is_copy[:-1] & is_copy[1:] & (np.diff(originals) == 1)
        if len(starts := np.flatnonzero(follows[:-1] & follows[1:])):
            return (
                f"the games from {spool.place(games[starts[0]])} are like those from line "
                f"{games['line'][originals[starts[0]]]}, and both count; if exports were joined, "
                "give them as separate files"
            )
    return None


def _of_overlap(spool: Spool) -> str | None:
    """Between files with neither dates nor ids."""
    files = [
        number
        for number, each in enumerate(spool.files)
        if not each.file.has_dates and "id" not in each.file.roles
    ]
    if len(files) < 2 or spool.size > MOST_UNDATED_COMPARED or len(spool.names) <= 3:
        return None
    games = spool.load()
    games = games[np.isin(games["file"], files)]
    if len(games) < 2 * SHARED_RUN:
        return None
    keys, runs = result_key(games), len(games) - SHARED_RUN + 1
    originals = first_places(combined(*(keys[at : at + runs] for at in range(SHARED_RUN))))
    shared = np.flatnonzero(games["file"][originals] != games["file"][:runs])
    if len(shared) <= runs / 100:
        return None
    return (
        f"the games from {spool.place(games[shared[0]])} are like those from "
        f"{spool.place(games[originals[shared[0]]])}, but have no dates or ids, so "
        "both count; if the files overlap, remove the games from one"
    )
