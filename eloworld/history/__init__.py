"""Reading the past: the log, and the careers, standings and frames that it adds up to."""
