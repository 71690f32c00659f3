"""The options of That's Not a Hat."""

from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from hatsim.engine.options import EncodingOptions, GameOptions

DEFAULT_CAP = 1000
MAX_ROUNDS = 100
MAX_PASSES = 30_000


class Options(GameOptions):
    caps = ("max_passes",)
    adjustable = ("stakes", "length", "max_passes")
    later = ("stakes", "length")

    players: int = Field(4, ge=2, le=8)
    first: int = Field(0, ge=0, le=7, description="the seat that starts")
    hand: int = Field(1, ge=1, le=2, description="cards in a column; 2 with two players")
    arrows: Literal["mixed", "black", "white"] = "mixed"
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | Literal["match"] = 1
    passes: Literal["drawn", "oldest"] = "drawn"
    penalties: int = Field(3, ge=1, le=53, description="penalty cards that end a round")
    items: int = Field(110, ge=4, le=110, description="objects in the deck")
    max_passes: int = Field(
        DEFAULT_CAP, ge=1, le=MAX_PASSES, description="passes in a round that cut off the game"
    )
    stakes: int = Field(
        0, ge=0, le=5, description="points that an accepted false claim moves to the receiver"
    )
    length: int | None = Field(None, ge=1, le=MAX_PASSES, description="passes after which a round ends")

    @model_validator(mode="before")
    @classmethod
    def _two_players_hold_two(cls, values: dict[str, Any]) -> dict[str, Any]:
        if str(values.get("players")).strip() in ("2", "2.0"):
            return {"hand": 2} | values
        return values

    @model_validator(mode="before")
    @classmethod
    def _default_cap_allows_the_length(cls, values: dict[str, Any]) -> dict[str, Any]:
        with suppress(KeyError, OverflowError, TypeError, ValueError):  # the field reports a bad length
            length = float(values["length"])
            if DEFAULT_CAP < length <= MAX_PASSES:
                return {"max_passes": int(length)} | values
        return values

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.players == 2 and self.hand != 2:
            raise ValueError("two players need hand=2")
        if self.most_passes > self.max_passes:
            raise ValueError(
                f"max_passes={self.max_passes} would cut off the game before length={self.length} ends a "
                "round. Leave out max_passes, or lower length"
            )
        # The columns, the first gift, and a new gift for each penalty that does not end the round.
        needed = self.players * self.hand + 1 + self.players * (self.penalties - 1)
        if needed > self.deck_size:
            colour = "" if self.arrows == "mixed" else f" with arrows={self.arrows}"
            raise ValueError(
                f"a round could exhaust the deck: {self.players} players with hand={self.hand} and "
                f"penalties={self.penalties} may need {needed} cards, and items={self.items}{colour} gives "
                f"{self.deck_size}. Raise items (up to 110) or lower penalties"
            )
        return self

    @property
    def score_name(self) -> str | None:
        return "Scores" if self.stakes else None

    @property
    def deals(self) -> int:
        return self.players if self.rounds == "match" else self.rounds

    @property
    def most_passes(self) -> int:
        """The passes that a round can have."""
        return self.length or self.max_passes

    @property
    def deck_size(self) -> int:
        return self.items if self.arrows == "mixed" else self.items // 2

    @property
    def positions(self) -> int:
        """The columns' cards and the gift."""
        return self.players * self.hand + 1


class Encoding(EncodingOptions):
    objects: bool | None = Field(
        None, description="object one-hots in features; by default only with no memory"
    )
