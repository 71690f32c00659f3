"""What Python code imports, and which of that is the user's own. Nothing is imported to find out."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from modulefinder import ModuleFinder
from pathlib import Path
from types import CodeType

OUR_PACKAGES = ("hatsim", "hatsim_agents")


def imported_names(code: CodeType, package: str | None) -> set[str]:
    """Returns the absolute names that a block imports. It reads bytecode: `ast.parse` is not thread-safe."""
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
    """Yields the code, and that of the functions and classes within it."""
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
    """Returns a top-level package's folders, or a module's file."""
    module = sys.modules.get(package)
    if module is not None:
        folders = vars(module).get("__path__")
        file = vars(module).get("__file__")
    else:
        spec = find_spec(package) if package.isidentifier() else None
        if spec is None:
            return []
        folders = spec.submodule_search_locations
        file = spec.origin
    if folders:
        return list(folders)
    return [file] if file else []


def files_run_by(name: str) -> Iterable[tuple[Path, str]]:
    """Yields the files that importing a name runs, outermost first, each with the package that it is in."""
    package, *inner_names = name.split(".")
    locations = _locations(package)
    while locations:
        location = Path(locations[0])
        if location.is_file():
            yield location, package.rpartition(".")[0]
            return
        if (location / "__init__.py").is_file():
            yield location / "__init__.py", package
        if not inner_names:
            return
        inner_name = inner_names.pop(0)
        spec = PathFinder.find_spec(inner_name, locations)
        if spec is None:
            return
        package = f"{package}.{inner_name}"
        locations = list(spec.submodule_search_locations or [str(spec.origin)])
