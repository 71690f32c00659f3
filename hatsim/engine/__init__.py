"""What all games share: the contract that a game fulfils, and the compiled loops that run any of them."""
