import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path

# An index out of range would silently corrupt the next table. Set before Numba is first imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# Keeps the tests' code out of the user's cache, in a folder that stays warm from run to run.
os.environ["HATSIM_CACHE"] = str(
    Path(os.environ.get("HATSIM_TEST_CACHE") or Path(__file__).parents[1] / ".test-cache").resolve()
)
os.environ.setdefault("MPLBACKEND", "Agg")

import numba
import pytest
from hypothesis import settings
from PIL import Image

from hatsim.cli.main import main
from hatsim_agents.hat_game import embeddings

# As in the command: importing and compiling make many objects and little garbage.
gc.set_threshold(400_000)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

if not find_spec("wordllama"):  # it has no wheels for some platforms: a test ends where it first needs them
    embeddings.needs = lambda extra: pytest.skip(f"needs the {extra} extra")

TESTS = Path(__file__).parent
# The runs in these folders write reports, but the tests are about their results and files.
FOLDERS_WITH_BLANK_PLOTS = {
    "agents",
    "competitions",
    "games",
    "populations",
    "studies",
    "suite",
    "tournaments",
}
# Each takes more than a minute. If one began last, the other cores would have nothing to do meanwhile.
LONGEST_TESTS = {"test_a_new_user", "test_kuhn_poker_against_open_spiel"}


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.name not in LONGEST_TESTS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Most of a report's time goes into rendering its plots, which is left out where nothing looks at them.

    The figures are still built and laid out. This is a hook so that it covers a module's fixtures too.
    """
    is_listed = any(item.path.is_relative_to(TESTS / folder) for folder in FOLDERS_WITH_BLANK_PLOTS)
    if not is_listed or item.get_closest_marker("real_plots"):
        return (yield)

    from hatsim import plots

    save = plots.save

    def save_blank_png(figure, path):
        if path.suffix == ".png":
            Image.new("1", figure.canvas.get_width_height()).save(path)
        else:
            save(figure, path)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(plots, "save", save_blank_png)
        return (yield)


@pytest.fixture
def as_in_production(tmp_path, monkeypatch):
    """No bounds checks, which hinder optimisation, and an empty cache, as cached code cannot be inspected."""
    monkeypatch.setenv("HATSIM_CACHE", str(tmp_path))
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    numba.core.config.reload_config()
    yield
    monkeypatch.undo()
    numba.core.config.reload_config()


@pytest.fixture
def client():
    """A Dask scheduler with two worker processes, on loopback."""
    from distributed import Client

    # Even with no dashboard, Dask's default HTTP port is fixed, and parallel tests would compete for it.
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **place) as client:
        yield client


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.delenv("HATSIM_TRACEBACK", raising=False)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["hatsim", *arguments])
        with pytest.raises(SystemExit) as exit_:
            main()
        output, errors = capsys.readouterr()
        return (
            exit_.value.code,
            output,
            "".join(line for line in errors.splitlines(True) if "compiling" not in line.lower()),
        )

    return command
