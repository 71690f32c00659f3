"""Checks that any game and any bot must pass. `docs/reference/checks.md` lists what they catch."""

from hatsim.checks.bot import check_bot
from hatsim.checks.game import check_game

__all__ = ["check_bot", "check_game"]
