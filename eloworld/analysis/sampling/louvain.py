"""The Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008), on plain lists.

It finds what networkx 3.6 finds with seed 0, so that stored metrics stay comparable. Another order
of the arithmetic would break ties differently.
"""

from random import Random

LEAST_GAIN = 1e-7  # in modularity, for a further round of merging
Ties = list[dict[int, float]]  # each node's weight to each other one


def find_communities(ties: Ties) -> list[int]:
    """Each node's community, as a number from 0. Every node must have a tie."""
    labels, random = list(range(len(ties))), Random(0)
    strengths = [sum(each.values()) for each in ties]
    while ties:
        homes, gain = _settle(ties, strengths, random)
        labels = [homes[label] for label in labels]
        if gain <= LEAST_GAIN:
            break
        ties, strengths = _merged(ties, strengths, homes)
    return labels


def _settle(ties: Ties, strengths: list[float], random: Random) -> tuple[list[int], float]:
    """Each node's community once none would rather join a neighbour, and the modularity gained."""
    homes, order, sizes = list(range(len(ties))), list(range(len(ties))), strengths.copy()
    weight = sum(strengths) / 2
    chance, gained, seen = 2 * weight**2, 0.0, set[tuple[int, ...]]()
    pulls: dict[int, float]  # a node's weight to each community
    random.shuffle(order)
    while tuple(homes) not in seen:  # not only the last: rounding can keep nodes swapping
        seen.add(tuple(homes))
        for node in order:
            home, strength, pulls = homes[node], strengths[node], {}
            for other, tie in ties[node].items():
                place = homes[other]
                pulls[place] = pulls.get(place, 0.0) + tie
            sizes[home] -= strength
            leaving, best = sizes[home] * strength / chance - pulls.get(home, 0) / weight, 0.0
            for place, pull in pulls.items():
                if (gain := leaving + pull / weight - sizes[place] * strength / chance) > best:
                    best, homes[node] = gain, place
            sizes[homes[node]] += strength
            if homes[node] != home:
                gained += best
    numbers = {home: number for number, home in enumerate(sorted(set(homes)))}
    return [numbers[home] for home in homes], gained


def _merged(ties: Ties, strengths: list[float], homes: list[int]) -> tuple[Ties, list[float]]:
    """With a node for each community. The ties within one count only in its strength."""
    merged: Ties = [{} for _ in set(homes)]
    totals = [0.0] * len(merged)
    for node, home in enumerate(homes):
        totals[home] += strengths[node]
        for other, tie in ties[node].items():
            if other > node and (far := homes[other]) != home:
                merged[home][far] = merged[far][home] = merged[home].get(far, 0) + tie
    return merged, totals
