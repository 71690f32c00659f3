"""Every format that the source names has a stored sample. The other tests in this folder open them."""

import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).with_name("stored")
FORMAT = re.compile(r"hatsim-[a-z-]+/[0-9]+")


def formats_in(path):
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return set(FORMAT.findall(arrays["about"].tobytes().decode()))
    if path.suffix in (".py", ".json", ".jsonl", ".toml"):
        return set(FORMAT.findall(path.read_text("utf-8")))
    return set()


def formats_under(folder, pattern):
    formats = set()
    for path in folder.rglob(pattern):
        formats |= formats_in(path)
    return formats


def test_every_format_has_a_stored_sample():
    named = formats_under(ROOT / "hatsim", "*.py") | formats_under(ROOT / "agents", "*.py")
    assert named == formats_under(STORED, "*")
