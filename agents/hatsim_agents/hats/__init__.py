"""Bots for Hats."""
