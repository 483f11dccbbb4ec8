"""The functions that `import eloworld` offers, grouped as the commands are."""
