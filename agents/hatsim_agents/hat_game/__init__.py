"""Bots for The Hat Game. They need the `words` extra."""
