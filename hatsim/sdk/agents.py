"""What a learner, a stored policy or a bot with files of its own needs. `docs/sdk.md` describes each name."""

from hatsim.bots.accounts import Bill, Cost, is_dry_run
from hatsim.bots.tensor import Sampling, TensorBot
from hatsim.compiled.jit import array_of, entry_point
from hatsim.core.settings import make_setup
from hatsim.engine.rewards import margins
from hatsim.engine.setup import Setup
from hatsim.engine.training import Naming, Wiring
from hatsim.envs.against_bots import AgainstBots
from hatsim.envs.batch import Step
from hatsim.envs.self_play import SelfPlay
from hatsim.migrations.training import upgraded_checkpoint
from hatsim.tournaments.fingerprints import fingerprint
from hatsim.util.errors import warn
from hatsim.util.extras import needs
from hatsim.util.files import atomically, owning, write_json
from hatsim.util.locks import lock_of
from hatsim.util.parameters import whole_number
from hatsim.util.plugins import make_own, own_class
from hatsim.util.sizes import must_fit
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import printable

__all__ = [
    "AgainstBots",
    "Bill",
    "Cost",
    "Naming",
    "Sampling",
    "SelfPlay",
    "Setup",
    "Spec",
    "Step",
    "TensorBot",
    "Wiring",
    "array_of",
    "atomically",
    "entry_point",
    "fingerprint",
    "is_dry_run",
    "lock_of",
    "make_own",
    "make_setup",
    "margins",
    "must_fit",
    "needs",
    "own_class",
    "owning",
    "parse_spec",
    "printable",
    "upgraded_checkpoint",
    "warn",
    "whole_number",
    "write_json",
]
