"""Shares in words."""


def rough_share(share: float) -> str:
    """Gives a share as a whole percentage. It says 0% only of none, and 100% only of all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"
