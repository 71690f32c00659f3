"""What Python code imports, and which of that is the user's own. Nothing is imported to find out."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType


def imported_names(code: CodeType, package: str | None) -> set[str]:
    """The absolute names that one block of code imports. Bytecode, as `ast.parse` is not thread-safe."""
    names = set()
    for kind, details in ModuleFinder().scan_opcodes(code):
        if kind == "absolute_import":
            members, name = details
        elif kind == "relative_import" and package:
            level, members, relative_name = details
            name = resolve_name("." * level + relative_name, package)
        else:
            continue
        names |= {name, *(f"{name}.{member}" for member in members or ())}
    return names


def blocks_of(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and classes within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from blocks_of(constant)


def is_library(package: str) -> bool:
    """Whether a top-level package comes with Python or was installed, so that nobody edits it."""
    return package in sys.stdlib_module_names or all(
        _holds_installed(Path(location).parent, package) for location in _locations(package) or [""]
    )


@cache
def _holds_installed(folder: Path, package: str) -> bool:
    return folder.name.endswith("-packages") or any(folder.glob(f"{package}-*.dist-info"))


def _locations(package: str) -> list[str]:
    """A top-level package's folders, or a module's file."""
    if (module := sys.modules.get(package)) is not None:
        folders, file = vars(module).get("__path__"), vars(module).get("__file__")
    elif (spec := find_spec(package) if package.isidentifier() else None) is not None:
        folders, file = spec.submodule_search_locations, spec.origin
    else:
        return []
    return list(folders or filter(None, [file]))


def files_run_by(name: str) -> Iterable[tuple[Path, str]]:
    """The files that importing a name runs, its packages' first, each with the package that it is in."""
    package, *rest = name.split(".")
    locations = _locations(package)
    while locations:
        if Path(locations[0]).is_file():
            yield Path(locations[0]), package.rpartition(".")[0]
            return
        if (file := Path(locations[0], "__init__.py")).is_file():
            yield file, package
        if not rest or (spec := PathFinder.find_spec(part := rest.pop(0), locations)) is None:
            return
        package, locations = f"{package}.{part}", list(spec.submodule_search_locations or [str(spec.origin)])
