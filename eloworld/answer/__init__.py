"""What if a rule changed? The question as a sweep, and its answer in plain words."""
