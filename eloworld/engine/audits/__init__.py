"""Checking a log against the rules of each time, from the log alone: no random number is drawn."""
