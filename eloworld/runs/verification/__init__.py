"""Checking a stored log in two independent ways: against the rules, and against its seed."""
