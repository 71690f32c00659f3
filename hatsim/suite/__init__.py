"""Scoring agents on the fixed tasks of `hatsim.core.tasks`."""
