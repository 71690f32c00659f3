"""Telling whether two installations, or two bots, are alike."""

import platform
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from hatsim.util.sources import OUR_PACKAGES


@cache
def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("hatsim", "numba", "numpy", "polars")}
    return {"python": platform.python_version(), **packages}


@cache
def installation() -> dict[str, str]:
    """Returns what a worker must share with the run. Between releases, only the source tells copies apart."""
    python_without_patch = platform.python_version().rpartition(".")[0]
    return versions() | {"python": python_without_patch, "hatsim source": _hash_of_source()}


def _hash_of_source() -> str:
    digest = sha256()
    for name in OUR_PACKAGES:
        package = find_spec(name)
        if package is not None:
            folder = Path(str(package.origin)).parent
            for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def has_changed(stored: object, present: str) -> bool:
    """Tells whether two fingerprints of a bot prove a change. `tournaments.fingerprints` has their form.

    Two that differ but prove nothing leave the question to a replay.
    """
    before = str(stored).split(":")
    now = present.split(":")
    if len(before) != len(now):
        return False
    if len(now) == 1:
        return before != now
    is_same_python = before[0] == now[0]
    return is_same_python and before[1] != now[1]
