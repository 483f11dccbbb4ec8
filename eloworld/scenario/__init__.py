"""Scenarios: every setting of a world, validated."""
