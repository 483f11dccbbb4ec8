"""Histories of real games, read from the files that people keep."""
