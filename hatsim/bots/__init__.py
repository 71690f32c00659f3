"""What a bot is, and how one is found. The bots themselves are in the package `hatsim_agents`."""
