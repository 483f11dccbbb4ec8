"""From the rows of all files to one history: each game once, in the order of play."""
