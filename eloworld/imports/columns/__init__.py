"""Which column of a file of games plays which role, and what its cells mean."""
