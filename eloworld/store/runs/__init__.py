"""Which runs and sweeps there are, who is writing each, and in what state it is."""
