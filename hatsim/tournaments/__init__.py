"""Tournaments: schedule, play, rows, statistics."""
