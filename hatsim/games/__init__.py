"""The built-in games. Like any other, each is registered in the entry point group `hatsim.games`."""
