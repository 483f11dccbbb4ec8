"""What is measured: the built-in metrics, users' own, and taking them from a run."""
