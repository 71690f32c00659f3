"""The cache of compiled code.

Numba's own cache keeps old code when a function in another file changes, and two processes that fill it
at once can mix up its index. Here each compiled function is one file, written atomically and named by a
hash of every source file that it could depend on.
"""

import ast
import contextlib
import os
import pickle
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite.binding import address_of_symbol
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps


def cache_folder() -> Path:
    return Path(os.environ.get("HATSIM_CACHE") or platformdirs.user_cache_dir("hatsim"))


@cache
def _read(module: str) -> tuple[bytes, frozenset[str]] | None:
    """A loaded module's source hash and the names it imports at its top level."""
    try:
        source = Path(sys.modules[module].__file__ or "").read_bytes()
    except (AttributeError, KeyError, OSError):
        return None
    imported = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            if node.level:  # not followed, so such a module is never cached
                return None
            imported |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    return sha256(source).digest(), frozenset(imported)


@cache
def source_hash(modules: tuple[str, ...]) -> str | None:
    """A hash of these modules and all that they import, libraries aside. None if one has no source."""
    hashes: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in hashes:
            if (found := _read(module)) is None:
                return None
            hashes[module], imported = found
            waiting += [name for name in imported if _is_followed(name, module)]
    return sha256(b"".join(hashes[module] for module in sorted(hashes))).hexdigest()


def _is_followed(name: str, importer: str) -> bool:
    package = name.partition(".")[0]
    file = getattr(sys.modules.get(name), "__file__", None)
    if file is None or package in sys.stdlib_module_names:
        return False
    return package in ("hatsim", "hatsim_agents", importer.partition(".")[0]) or "-packages" not in file


@cache
def _announce() -> None:
    print("hatsim: compiling. This happens once per install for each part in use...", file=sys.stderr)


def _outside_symbols(library: Any) -> list[str]:
    """What a library's machine code expects to find in the process."""
    module = library._final_module
    names = (value.name for value in (*module.functions, *module.global_variables) if value.is_declaration)
    return [name for name in names if not name.startswith("llvm.")]


def _rebuild(context: Any, symbols: list[str], parts: tuple[Any, ...]) -> Any:
    """Numba's compiler is slow to import, so it is loaded only to supply a missing symbol."""
    if not all(map(address_of_symbol, symbols)):
        rtsys.initialize(context)
    if not all(map(address_of_symbol, symbols)):
        context.refresh()
    return CompileResult._rebuild(context, *parts)


class SourceKeyedCache(NullCache):
    def __init__(self, name: str, modules: Sequence[str]) -> None:
        self._name = name
        # Taken at import, so that a file edited while this process runs cannot lend its hash to old code.
        self._sources = source_hash(tuple(modules))

    def _path(self, signature: Any, context: Any) -> Path | None:
        if self._sources is None:
            return None
        compiler = (numba.__version__, sys.version, context.codegen().magic_tuple())
        settings = (bool(numba.config.BOUNDSCHECK), str(numba.config.OPT))  # type: ignore[attr-defined]
        key = sha256(repr((self._sources, self._name, str(signature), compiler, settings)).encode())
        return cache_folder() / f"{self._name.rpartition('.')[2]}-{key.hexdigest()[:32]}.bin"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if path := self._path(sig, target_context):
            with contextlib.suppress(OSError):
                data = path.read_bytes()
                digest, payload = data[:32], data[32:]
                if sha256(payload).digest() == digest:  # damaged machine code would crash
                    return _rebuild(target_context, *pickle.loads(payload))
        target_context.refresh()
        _announce()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        path = self._path(sig, cres.target_context)
        if path is None or cres.library.has_dynamic_globals:
            return
        payload = dumps((_outside_symbols(cres.library), cres._reduce()))
        with contextlib.suppress(OSError):  # with no place to write, the next run compiles again
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".tmp", delete=False) as file:
                file.write(sha256(payload).digest() + payload)
            Path(file.name).replace(path)
