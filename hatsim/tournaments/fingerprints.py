"""What must not change in a bot whose run is resumed or replayed.

The fingerprint of a built-in spec is a hash of the files that it names. Any other has three parts,
`PYTHON:FIRM:LOOSE`. FIRM covers the user's code, those files, and the values in an instance. LOOSE covers
values that may or may not affect play: globals, class attributes, and what a spec's class works out itself.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from hatsim.memory.choice import choose_memory
from hatsim.tournaments.digests import Digests, hashed
from hatsim.util.errors import InputError
from hatsim.util.specs import parse_spec


def fingerprint(bot: Any, arguments: dict[str, Any] | None) -> str:
    """Returns a bot's fingerprint. `arguments` are those of its spec, and None for an instance."""
    if hasattr(bot, "code_digest"):  # its code is in another process
        return f"source:{bot.code_digest}:"
    is_instance = arguments is None
    digests = Digests(bot, with_files=not is_instance)
    memory = getattr(bot, "view_memory", None)
    values = digests.of([bot, memory and choose_memory(memory)])
    settings = _settings_of(bot) if arguments is None else arguments
    files = _hash_of_files(settings, getattr(bot, "incidental", ()))
    if not is_instance and not digests.code:
        return files
    firm = hashed([files, values if is_instance else "", *sorted(digests.code)])
    loose = hashed(["" if is_instance else values, *sorted(digests.shared.items())])
    python = sys.implementation.cache_tag  # bytecode differs between Pythons
    return f"{python}:{firm}:{loose}"


def is_built_in(bot_fingerprint: str) -> bool:
    return ":" not in bot_fingerprint


def shared_state(bot: Any) -> dict[str, str]:
    """Returns, by name, a hash of each value that a bot's copies can have in common."""
    digests = Digests(bot)
    held = {f"self.{name}": digests.of(part) for name, part in getattr(bot, "__dict__", {}).items()}
    digests.of(type(bot))
    return digests.shared | held if digests.code else {}


def _settings_of(bot: Any) -> dict[str, Any]:
    attributes = getattr(bot, "__dict__", {})
    return dict(getattr(attributes.get("settings"), "__dict__", {})) | attributes


def _hash_of_files(values: Mapping[str, Any], incidental: Any) -> str:
    digest = sha256()
    essential = {name: value for name, value in values.items() if name not in incidental}
    for path in _files_named(essential):
        with path.open("rb") as file:
            digest.update(file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def _files_named(values: Mapping[str, Any]) -> Iterator[Path]:
    for name, value in sorted(values.items()):
        if isinstance(value, str | Path):
            yield from _files_at(Path(value), with_folders=name == "path")
        if isinstance(value, str) and ":" in value and value.endswith(")"):  # a class of the user's
            with suppress(InputError):
                yield from _files_named(parse_spec(value).arguments)


def _files_at(path: Path, with_folders: bool) -> list[Path]:
    try:
        inside = sorted(path.glob("*.npz")) if with_folders and path.is_dir() else [path]
        return [file for file in inside if file.is_file()]
    except (OSError, ValueError):  # just text
        return []
