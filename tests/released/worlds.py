"""Shortening the worlds of `reproduce`, which has no option for it."""

import eloworld


def shorten_worlds(monkeypatch, crowds, duels):
    """Every scenario loaded from now on ends at one of these times."""
    from_data = eloworld.Scenario.from_data

    def shortened(data):
        is_duel = from_data(data).starting_agents == 2
        return from_data({**data, "until": duels if is_duel else crowds})

    monkeypatch.setattr(eloworld.Scenario, "from_data", shortened)
