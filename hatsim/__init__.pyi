from . import plots, prose, sdk
from .api.competition import competition
from .api.dry_run import dry_run
from .api.evaluate import evaluate
from .api.policy_bot import policy_bot
from .api.population import population
from .api.study import study
from .api.tournament import tournament
from .bots.protocol import Bot
from .bots.registry import make_bot
from .checks import check_bot, check_game
from .competitions.results import CompetitionResults
from .core.game import Game
from .core.records import read_records
from .engine.decision import Decision
from .engine.view import View
from .envs.aec import env
from .envs.batch import batch_env
from .envs.parallel import parallel_env
from .envs.sb3 import sb3_env
from .envs.text import text_env
from .games.hats.sheet import score_hats
from .memory.choice import slots
from .memory.protocol import HeldCard, Memory, Recall
from .populations.results import PopulationResults
from .studies.results import StudyResults
from .suite.results import SuiteResults
from .tournaments.results import Results
from .util.errors import (
    BotError,
    CheckError,
    HatsimError,
    HatsimWarning,
    IllegalMoveError,
    InputError,
    RecordError,
)

__version__: str

__all__ = [
    "Bot",
    "BotError",
    "CheckError",
    "CompetitionResults",
    "Decision",
    "Game",
    "HatsimError",
    "HatsimWarning",
    "HeldCard",
    "IllegalMoveError",
    "InputError",
    "Memory",
    "PopulationResults",
    "Recall",
    "RecordError",
    "Results",
    "StudyResults",
    "SuiteResults",
    "View",
    "batch_env",
    "check_bot",
    "check_game",
    "competition",
    "dry_run",
    "env",
    "evaluate",
    "make_bot",
    "parallel_env",
    "plots",
    "policy_bot",
    "population",
    "prose",
    "read_records",
    "sb3_env",
    "score_hats",
    "sdk",
    "slots",
    "study",
    "text_env",
    "tournament",
]
