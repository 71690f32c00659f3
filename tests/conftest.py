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

from hatsim.cli.main import main
from hatsim_agents.hat_game import embeddings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

if not find_spec("wordllama"):  # it has no wheels for some platforms: a test ends where it first needs them
    embeddings.needs = lambda extra: pytest.skip(f"needs the {extra} extra")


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
