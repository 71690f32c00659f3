"""Optional dependencies, which are imported only when they are used."""

from collections.abc import Iterator
from contextlib import contextmanager

from hatsim.util.errors import HatsimError


class MissingExtraError(HatsimError):
    """An optional dependency is not installed."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Turns a failed import into one line that says how to install the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name}, from the {extra} extra. "
            f'In your clone of hatsim, run: pip install ".[{extra}]"'
        ) from None
