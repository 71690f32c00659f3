"""Table games for research on agents that must remember, bluff and communicate."""

import importlib
from typing import TYPE_CHECKING, Any

from hatsim.envs.registration import register_all
from hatsim.errors import BotError, CheckError, HatsimError, IllegalMoveError, InputError, RecordError

if TYPE_CHECKING:
    from hatsim import plots, prose
    from hatsim.bots.protocol import Bot, Decision
    from hatsim.bots.registry import make_bot
    from hatsim.checks import check_bot, check_game
    from hatsim.envs.aec import env
    from hatsim.envs.batch import batch_env
    from hatsim.envs.parallel import parallel_env
    from hatsim.envs.sb3 import sb3_env
    from hatsim.game import Game
    from hatsim.games.hats.sheet import score_hats
    from hatsim.memory.protocol import Memory, Recall
    from hatsim.records import read_records
    from hatsim.studies.results import StudyResults
    from hatsim.studies.run import study
    from hatsim.tournaments.results import Results
    from hatsim.tournaments.tournament import tournament
    from hatsim.view import View

__version__ = "0.1.0"

__all__ = [
    "Bot",
    "BotError",
    "CheckError",
    "Decision",
    "Game",
    "HatsimError",
    "IllegalMoveError",
    "InputError",
    "Memory",
    "Recall",
    "RecordError",
    "Results",
    "StudyResults",
    "View",
    "batch_env",
    "check_bot",
    "check_game",
    "env",
    "make_bot",
    "parallel_env",
    "plots",
    "prose",
    "read_records",
    "sb3_env",
    "score_hats",
    "study",
    "tournament",
]

# Imported on first use, so that `import hatsim` and `hatsim --help` need neither Numba nor matplotlib.
_HOMES = {
    "Bot": "bots.protocol",
    "Decision": "bots.protocol",
    "Game": "game",
    "Memory": "memory.protocol",
    "Recall": "memory.protocol",
    "Results": "tournaments.results",
    "StudyResults": "studies.results",
    "View": "view",
    "batch_env": "envs.batch",
    "check_bot": "checks",
    "check_game": "checks",
    "env": "envs.aec",
    "make_bot": "bots.registry",
    "parallel_env": "envs.parallel",
    "read_records": "records",
    "sb3_env": "envs.sb3",
    "score_hats": "games.hats.sheet",
    "study": "studies.run",
    "tournament": "tournaments.tournament",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in ("plots", "prose"):
            return importlib.import_module(f"hatsim.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'hatsim' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"hatsim.{_HOMES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return __all__


register_all()
