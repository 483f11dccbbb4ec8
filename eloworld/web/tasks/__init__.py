"""What takes too long for a request's own thread. None of it imports FastAPI."""
