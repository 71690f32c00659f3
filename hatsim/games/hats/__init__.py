"""Hats, by Gabriele Bubola: hand management with hidden hands for 2 to 4 players."""
