"""What makes two runs the same, and two installations alike."""

import inspect
import platform
from contextlib import suppress
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

OUR_PACKAGES = ("hatsim", "hatsim_agents")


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
    """Changes with a user's class, and with the files that a spec names or the plain values of an instance."""
    digest, kind = sha256(), type(bot)
    if kind.__module__.partition(".")[0] not in OUR_PACKAGES:
        with suppress(OSError, TypeError):  # typed at a prompt
            # A script or notebook holds much beside its bot.
            owner = kind if arguments is None else inspect.getmodule(kind) or kind
            digest.update(inspect.getsource(owner).encode())
    values = getattr(bot, "__dict__", {}) if arguments is None else arguments
    if isinstance(settings := values.get("settings"), BaseModel):
        values = dict(settings)
    for name, value in sorted(values.items()):
        if isinstance(value, str | Path):
            for path in _files_at(Path(value), with_folders=name == "path"):
                with path.open("rb") as file:
                    digest.update(file_digest(file, "sha256").digest())
        if arguments is None and (plain := _plain(value)) is not None:
            digest.update(f"{name}={plain};".encode(errors="replace"))
    return digest.hexdigest()[:16]


def _files_at(path: Path, with_folders: bool) -> list[Path]:
    try:
        inside = sorted(path.glob("*.npz")) if with_folders and path.is_dir() else [path]
        return [file for file in inside if file.is_file()]
    except (OSError, ValueError):  # just text
        return []


def _plain(value: Any) -> str | None:
    if isinstance(value, np.ndarray) and value.dtype != object:
        return sha256(value.tobytes()).hexdigest()
    if isinstance(value, list | tuple):
        return str(list(map(_plain, value)))
    if isinstance(value, dict):
        return str([(_plain(key), _plain(item)) for key, item in value.items()])
    return repr(value) if isinstance(value, str | int | float | Path | np.generic) else None
