"""Whatever was saved can be loaded."""

import json
import os
import zipfile

import numpy as np
import pytest
from training_support import random_policy

from hatsim_agents.policies import checkpoint

pytestmark = pytest.mark.lowest


@pytest.fixture
def path(tmp_path):
    return tmp_path / "policy.npz"


def assert_holds(path, policy):
    about, arrays = checkpoint.load(path)
    assert about == json.loads(json.dumps(policy.about))
    np.testing.assert_equal(arrays, policy.arrays)


def test_a_file_holds_its_arrays_and_description_and_nothing_else(path):
    checkpoint.save(path, policy := random_policy())
    with np.load(path) as stored:
        assert set(stored.files) == {"about", *policy.arrays}
    assert_holds(path, policy)


def test_one_that_the_first_release_wrote_with_numpy_2_0_opens(path):
    checkpoint.save(path, policy := random_policy())
    with zipfile.ZipFile(path, "a") as archive, archive.open("allow_pickle.npy", "w") as entry:
        np.save(entry, False)
    assert_holds(path, policy)


def test_the_limit_on_unpacking_spares_what_was_saved(path, monkeypatch):
    monkeypatch.setattr(checkpoint, "MAX_BYTES", 100)
    checkpoint.save(path, policy := random_policy())
    assert_holds(path, policy)


def test_it_is_whole_on_disk_before_it_gets_its_name(path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_size, path.exists())))
    checkpoint.save(path, random_policy())
    assert (path.stat().st_size, False) in synced
