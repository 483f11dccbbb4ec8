"""Rating systems, all shown on the Elo scale."""
