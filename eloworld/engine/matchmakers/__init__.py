"""The ways in which agents come to meet."""
