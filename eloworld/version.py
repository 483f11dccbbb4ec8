__version__ = "0.3.0"

# Rises when a correction changes the log that a seed gives.
RULES_VERSION = 1
