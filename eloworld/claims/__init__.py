"""The tests of what Peck and BrainWorks claim."""
