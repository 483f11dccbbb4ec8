"""The use cases that join the engine to the store: start, resume, verify and re-rate."""
