"""Users' own SQL: read-only, with parameters and help."""
