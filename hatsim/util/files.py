"""Writing files so that a crash leaves the old one or the new one, never half of one."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from hatsim.util.errors import HatsimError, InputError
from hatsim.util.locks import LOCK, lock_of


@contextmanager
def atomically(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise HatsimError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def check_folder(folder: Path, marker: str) -> None:
    """Refuses a folder unless it is new, is empty, or holds an earlier run's file `marker`."""
    try:
        names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
    except FileNotFoundError:
        return
    except OSError as error:
        raise _unusable(folder, error) from None
    if names and marker not in names:
        raise InputError(
            f"{folder} already holds files, and these are never overwritten; choose another folder"
        )


def _unusable(folder: Path, error: OSError) -> InputError:
    return InputError(f"cannot use {folder} for results: {error.strerror}")


@contextmanager
def owning(folder: Path, marker: str) -> Iterator[None]:
    """Checks a folder, and keeps other runs out of it."""
    from filelock import Timeout

    check_folder(folder, marker)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = lock_of(folder).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"another run is writing to {folder}; let it finish, or choose another folder. "
            f"If that run was killed, delete its lock file {folder / LOCK}"
        ) from None
    except OSError as error:
        raise _unusable(folder, error) from None
    with lock:
        for draft in folder.rglob(".*.[0-9]*.tmp"):  # left by a run that was killed
            draft.unlink()
        yield


def is_in_use(folder: Path) -> bool:
    try:
        with lock_of(folder).acquire(blocking=False):
            return False
    except (OSError, InputError):
        return True


def as_json(value: Any) -> bytes:
    return json.dumps(value, indent=1, allow_nan=False).encode() + b"\n"


def write_json(path: Path, value: Any) -> None:
    write_durably(path, as_json(value))


def write_durably(path: Path, content: bytes) -> None:
    with atomically(path) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave the name with no content
