"""What the app shows of a run, beyond what the commands print."""
