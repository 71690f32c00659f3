"""Loading a user's own class from a spec such as `my_module:MyBot` or `path/to/bot.py:MyBot(depth=2)`."""

import importlib
import inspect
import sys
from contextlib import suppress
from functools import partial
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from hatsim.util.errors import HatsimError, InputError, unknown
from hatsim.util.source_lines import line_of_error, with_line
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import read_text

MAX_SOURCE_BYTES = 64 * 2**20


def load_module(location: str) -> ModuleType:
    """Imports a module, or runs a file whose name ends in .py."""
    try:
        return _load(location)
    except HatsimError:
        raise
    except (Exception, SystemExit) as error:
        message = f"cannot load {location!r}: {type(error).__name__}: {error}"
        raise InputError(with_line(message, line_of_error(error))) from error


def load_class(target: str) -> Any:
    location, _, name = (part.strip() for part in target.rpartition(":"))
    module = load_module(location)
    if not callable(getattr(module, name, None)):
        classes = [key for key, value in vars(module).items() if inspect.isclass(value)]
        raise InputError(f"{location}: {unknown('class', name, classes)}")
    return getattr(module, name)


def own_class(text: str) -> Any:
    """Returns the class that a spec names."""
    return load_class(parse_spec(text).name)


def make_own(text: str, *first: Any) -> Any:
    """Makes an instance of the class that a spec names. The arguments `first` go before the spec's."""
    return construct(partial(own_class(text), *first), parse_spec(text))


def construct(factory: Any, spec: Spec) -> Any:
    """Calls a class with a spec's arguments."""
    parameters = inspect.signature(factory).parameters
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters.values()):
        for name in spec.arguments:
            if name not in parameters:
                raise InputError(unknown(f"{spec.name} parameter", name, parameters))
    try:
        return factory(**spec.arguments)
    except HatsimError:
        raise
    except (Exception, SystemExit) as error:
        message = f"cannot make {spec}: {type(error).__name__}: {error}"
        raise InputError(with_line(message, line_of_error(error))) from error


def _load(location: str) -> ModuleType:
    """Loads a module or a file. The working folder may be a stranger's, so it is searched only if needed."""
    try:
        return _load_file(Path(location)) if _is_file(location) else importlib.import_module(location)
    except ModuleNotFoundError as error:
        here = str(Path.cwd())
        package = str(error.name).partition(".")[0]
        if here in sys.path or PathFinder.find_spec(package, [here]) is None:
            raise
    sys.path.append(here)
    return _load(location)


def _is_file(location: str) -> bool:
    return location.lower().endswith(".py")


def source_of(path: Path) -> str:
    """Reads Python code, also where an editor saved it in an encoding that Python itself refuses."""
    with suppress(SyntaxError, UnicodeDecodeError):
        source = decode_source(path.read_bytes())
        if "\0" not in source:  # UTF-16 can pass for UTF-8
            return source
    return read_text(path, MAX_SOURCE_BYTES)


def _load_file(path: Path) -> ModuleType:
    path = path.expanduser().resolve()
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    source = path.read_bytes()
    name = "hatsim_user_" + sha256(bytes(path) + source).hexdigest()[:16]
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # For the modules that lie beside it, or in the project that it is part of.
    homes = [path.parent]
    working_folder = Path.cwd().resolve()
    if working_folder in path.parents[1:]:
        homes.append(working_folder)
    sys.path += [str(home) for home in homes if str(home) not in sys.path]
    try:
        # Compiled from the source just read: cached bytecode can miss an edit made within a second.
        exec(compile(source_of(path), path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    cloudpickle.register_pickle_by_value(module)  # workers cannot import it by this name
    return module
