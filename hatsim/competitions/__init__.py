"""A tournament of the bots in a folder. Each runs in a process of its own, and is set aside if it fails."""
