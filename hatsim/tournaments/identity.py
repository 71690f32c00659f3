"""What makes two runs the same, and two installations alike."""

import inspect
import platform
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

OUR_PACKAGES = ("hatsim", "hatsim_agents")
MAX_DEPTH = 24


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        name: version(name) for name in ("hatsim", "numba", "numpy", "polars")
    }


@cache
def installation() -> dict[str, str]:
    """What a worker must share with the run. Between releases only the source tells two copies apart."""
    source = sha256()
    for package in filter(None, map(find_spec, OUR_PACKAGES)):
        for path in sorted(Path(str(package.origin)).parent.rglob("*.py"), key=Path.as_posix):
            source.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return versions() | {
        "python": versions()["python"].rpartition(".")[0],
        "hatsim source": source.hexdigest()[:12],
    }


def fingerprint(bot: Any, arguments: dict[str, Any] | None) -> str:
    """Changes with a user's class, the files that its arguments name, and the values in an instance."""
    digest, kind = sha256(), type(bot)
    if kind.__module__.partition(".")[0] not in OUR_PACKAGES:
        with suppress(OSError, TypeError):  # typed at a prompt
            # A script or notebook holds much beside its bot.
            owner = kind if arguments is None else inspect.getmodule(kind) or kind
            digest.update(inspect.getsource(owner).encode())
    values = getattr(bot, "__dict__", {}) if arguments is None else arguments
    if isinstance(settings := values.get("settings"), BaseModel):
        values = dict(settings) | {name: value for name, value in values.items() if name[0] != "_"}
        del values["settings"]
    values = {name: value for name, value in values.items() if name not in getattr(bot, "incidental", ())}
    for name, value in sorted(values.items()):
        if isinstance(value, str | Path):
            for path in _files_at(Path(value), with_folders=name == "path"):
                with path.open("rb") as file:
                    digest.update(file_digest(file, "sha256").digest())
    if arguments is None:
        digest.update(_digest(values, 0, set()).encode())
    return digest.hexdigest()[:16]


def _files_at(path: Path, with_folders: bool) -> list[Path]:
    try:
        inside = sorted(path.glob("*.npz")) if with_folders and path.is_dir() else [path]
        return [file for file in inside if file.is_file()]
    except (OSError, ValueError):  # just text
        return []


def _digest(value: Any, depth: int, ancestors: set[int]) -> str:
    """Hashes the numbers, strings and arrays in a value. A pickle would differ between processes."""
    if isinstance(value, str | bytes | int | float | Path | np.generic | None):
        return repr(value)
    if id(value) in ancestors or depth > MAX_DEPTH or isinstance(value, type | ModuleType):
        return ""
    if hasattr(value, "__array__"):
        with suppress(Exception):
            array = np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
            return "" if array.dtype == object else sha256(array.tobytes()).hexdigest()
    if isinstance(value, list | tuple | set | frozenset):
        parts = list(value) if isinstance(value, list | tuple) else sorted(value, key=repr)
    else:
        parts = [*(value if isinstance(value, dict) else getattr(value, "__dict__", {})).items()]
    inner = ancestors | {id(value)}
    return sha256(ascii([_digest(part, depth + 1, inner) for part in parts]).encode()).hexdigest()
