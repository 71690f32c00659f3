"""That's Not a Hat, by Kasper Lapp: memory and bluffing for 2 to 8 players."""
