"""Who plays whom in a schedule."""
