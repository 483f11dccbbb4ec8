"""Files of every kind, packed or not, as titles and rows of text."""
