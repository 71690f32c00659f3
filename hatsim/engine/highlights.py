"""What a game declares for replay pages and reports to point out."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hatsim.compiled.jit import Record


class Mark(NamedTuple):
    """A kind of moment on the timeline. Symbols differ in shape, so that none needs colour."""

    symbol: str
    meaning: str


class Followed(NamedTuple):
    """A face-down card that bots can have beliefs about."""

    key: Hashable
    """Identifies the physical card. It is never shown."""
    truth: str
    spot: tuple[int | None, str, int]
    """Its position in the scene: the seat (None for the middle), the row's title and the index in it."""
    is_at_stake: bool = False
    """Whether the next move, and what is declared with it, is about this card."""


class Remark(NamedTuple):
    """A seat's public move about the card at stake."""

    verb: str
    name: str | None = None
    """What it calls the card."""


@dataclass(frozen=True)
class Highlights:
    mark: Callable[[Any], Mark | None] = lambda event: None
    """Maps one of a view's `events` to its timeline mark, if any."""
    remark: Callable[[Any], Remark | None] = lambda event: None
    """Maps one of a view's `events` to its remark, if any."""
    followed: Callable[[Any, Record], Iterable[Followed]] = lambda view, state: ()
    feats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Maps a plural noun to the row columns that count it. Reports link the game with the most of each."""
