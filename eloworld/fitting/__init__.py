"""Fitting to the recorded games of a run: rating settings, and a scenario that resembles it."""
