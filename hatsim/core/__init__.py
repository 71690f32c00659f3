"""One game in progress, its record, and the registry that finds a game by name."""
