"""Refusing what cannot fit in memory, before the operating system kills the process for it."""

import math
import os

from hatsim.util.errors import InputError


def machine_bytes() -> float:
    # Windows has no sysconf, and needs none: it refuses an allocation that it cannot back.
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf


def must_fit(what: str, size: int, remedy: str) -> None:
    """Raises if `size` bytes are more than the machine's memory."""
    if size > (limit := machine_bytes()):
        raise InputError(
            f"{what} would take about {size / 2**30:,.1f} GiB of memory, "
            f"and this machine has {limit / 2**30:,.1f} GiB; {remedy}"
        )
