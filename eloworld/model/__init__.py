"""The rules, free of SimPy and SQL."""
