"""The files that a scenario may name: rosters and fixtures."""
