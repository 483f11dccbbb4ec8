"""Who is matched with whom in a queue, and on which side."""
