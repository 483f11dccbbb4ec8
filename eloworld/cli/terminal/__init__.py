"""Drawing in a terminal: text, tables, the map and progress."""
