"""The released import path of the types that a game's `highlights` are made of."""

from hatsim.engine.highlights import Followed, Highlights, Mark, Remark

__all__ = ["Followed", "Highlights", "Mark", "Remark"]
