"""A run's log as NumPy columns and running totals, from which the metrics are taken."""
