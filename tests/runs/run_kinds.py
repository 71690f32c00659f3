"""A tiny run of each kind. A new kind gets every test in this folder by adding a row to `KINDS`."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import patch

from coin_flips import flip_coins

import hatsim
import hatsim_agents
from hatsim.runs.kinds import GROUP
from hatsim.runs.lifecycle import execute
from hatsim.runs.workers import Workers
from hatsim.suite.leaderboard import LeaderboardRun


@dataclass(frozen=True)
class Kind:
    format: str
    function: Callable
    settings: dict
    changes: dict
    """Other settings, each of which makes it another run."""
    is_slow: bool = False
    unrepeatable: tuple = ()
    """The keys of its summary, at any depth, that a resumed or repeated run need not reproduce."""

    def start(self, out, **changes):
        """Starts or resumes the run. It writes no report, which would take far longer than the run."""
        results_class = entry_points(group=GROUP)[self.format].load()
        with patch.object(results_class, "save_report"):
            return self.function(**self.settings | changes, out=out)


def leaderboard(agents, out):
    stored = Path(__file__).parents[1] / "promises/stored"
    with Workers() as workers:
        return execute(LeaderboardRun([stored / agent for agent in agents]), out, workers)


BOTS = ["bluffer", "random"]
TRAINING = {
    "against": "random",
    "steps": 512,
    "tune": {"hidden": [8], "tables": 16, "horizon": 16},
    "evaluations": 2,
    "evaluation_games": 8,
    "final_games": 8,
}
OTHER_TRAINING = {"players": 3, "against": "bluffer", "tune": TRAINING["tune"] | {"epochs": 1}}
# A resumed training deals its games in progress anew, so it has the same evaluations with other figures.
UNREPEATABLE_IN_TRAINING = ("seconds", "cpu_seconds", "against", "capped", "curve", "recall", "in_training")
UNREPEATABLE_IN_EXPLOITS = ("cpu_seconds", "value", "low", "high", "capped", "play", "verdict")

KINDS = {
    "tournament": Kind(
        "hatsim-results/1",
        hatsim.tournament,
        {"bots": BOTS, "games": 8},
        {"seed": 1, "hand": 2, "bots": ["random"]},
    ),
    "competition": Kind(
        "hatsim-competition/1",
        hatsim.competition,
        {"folder": Path(__file__).with_name("entries"), "bots": BOTS, "games": 8},
        {"seed": 1, "hand": 2, "bots": ["random"], "memory": "perfect", "megabytes": 1000},
        is_slow=True,
    ),
    "study": Kind(
        "hatsim-study-results/1",
        hatsim.study,
        {"config": {"bots": BOTS, "games": 8, "grid": {"players": [3, 4]}}},
        {"seed": 1, "options": {"hand": 2}, "grid": {"players": [3, 5]}},
        is_slow=True,
    ),
    "population": Kind(
        "hatsim-population/1",
        hatsim.population,
        {"bots": BOTS, "games": 9, "players": 3},
        {"seed": 1, "hand": 2, "bots": ["bluffer", "counter"]},
        is_slow=True,
    ),
    "evaluation": Kind(
        "hatsim-suite/2",
        hatsim.evaluate,
        {"bot": "careful", "tasks": "recall-easy", "games": 12},
        {"bot": "bluffer", "games": 24},
    ),
    # It holds no games, and so another leaderboard may replace it.
    "leaderboard": Kind(
        "hatsim-leaderboard/1", leaderboard, {"agents": ["suite-2", "suite-2/summary.json"]}, {}
    ),
    "training": Kind(
        "hatsim-sweep-results/1",
        hatsim_agents.train,
        TRAINING,
        OTHER_TRAINING | {"seed": 1},
        is_slow=True,
        unrepeatable=UNREPEATABLE_IN_TRAINING,
    ),
    "sweep": Kind(
        "hatsim-sweep-results/1",
        hatsim_agents.train,
        TRAINING | {"seeds": 1, "grid": {"stakes": [0, 1]}},
        OTHER_TRAINING | {"grid": {"stakes": [0, 2]}},
        is_slow=True,
        unrepeatable=UNREPEATABLE_IN_TRAINING,
    ),
    "exploit": Kind(
        "hatsim-exploit/1",
        hatsim_agents.exploit,
        {"bot": "random", "steps": 512, "games": 8, "tune": TRAINING["tune"]},
        {"bot": "bluffer", "seed": 1, "players": 3, "memory": "none", "steps": 1024, "games": 16},
        is_slow=True,
        unrepeatable=UNREPEATABLE_IN_EXPLOITS,
    ),
    "toy": Kind("coin-flips/1", flip_coins, {"coins": 3}, {"seed": 1, "coins": 4}),
}


@contextmanager
def before_each_write(folder, action):
    """Calls `action` with the number of each write in a folder, when its draft is not yet in its place."""
    put_in_place = Path.replace
    paths = []

    def replace(draft, path):
        if path.is_relative_to(folder):  # the compile cache is written the same way, when it is cold
            paths.append(path)
            action(len(paths) - 1)
        return put_in_place(draft, path)

    with patch.object(Path, "replace", replace):
        yield paths
