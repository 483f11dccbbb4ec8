"""Metrics, comparisons and reports, from the stored log alone."""
