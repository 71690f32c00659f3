"""Checks that anyone can run on a game or a bot."""
