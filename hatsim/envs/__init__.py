"""One adapter per API, each serving all games."""
