"""Games of more than two players: teams in a row, and placings in a race or a free-for-all."""
