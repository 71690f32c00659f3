"""Users run machine code without bounds checks, which is optimised differently from what other tests run."""

import json
import os
import subprocess
import sys
from hashlib import sha256

import numba
import pytest

import hatsim

BOTS = {"not_a_hat": ["random", "bluffer"], "hats": ["random", "greedy"], "hat_game": ["random"]}


def play(game):
    """Hashes of every output of a seeded batch, and the rows of a seeded tournament."""
    env = hatsim.batch_env(game, num_envs=16)
    hashes = {name: sha256(array.tobytes()) for name, array in env.reset(seed=0)._asdict().items()}
    ended = 0
    while ended < 2 * env.num_envs:
        step = env.step(env.sample_actions())
        ended += int((step.terminated | step.truncated).sum())
        for name, array in step._asdict().items():
            hashes[name].update(array.tobytes())
    return {
        "batch": {name: digest.hexdigest() for name, digest in hashes.items()},
        "rows": hatsim.tournament(game, BOTS[game], games=24, seed=0).rows.write_csv().splitlines(),
    }


@pytest.mark.parametrize("game", BOTS)
@pytest.mark.slow
def test_results_are_the_same_without_bounds_checks(game):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_BOUNDSCHECK"}
    done = subprocess.run([sys.executable, __file__, game], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    was_checked, results = json.loads(done.stdout)
    assert numba.config.BOUNDSCHECK
    assert not was_checked
    assert results == play(game)


if __name__ == "__main__":
    print(json.dumps([bool(numba.config.BOUNDSCHECK), play(sys.argv[1])]))
