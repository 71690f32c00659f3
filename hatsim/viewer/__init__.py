"""The replay viewer: game records as one HTML page that needs no other file."""

from hatsim.viewer.page import MAX_GAMES, MAX_MOVES, page_of, write_page

__all__ = ["MAX_GAMES", "MAX_MOVES", "page_of", "write_page"]
