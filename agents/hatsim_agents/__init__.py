"""The built-in bots of hatsim."""
