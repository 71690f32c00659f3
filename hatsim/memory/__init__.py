"""Memory models: what a seat still knows of cards that are out of sight. They serve bots and observations."""
