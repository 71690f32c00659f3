"""Play in the browser. `protocol.py` says what the page and the server tell each other."""
