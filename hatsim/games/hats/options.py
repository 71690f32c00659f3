"""The options of Hats."""

from pydantic import Field

from hatsim.engine.options import GameOptions


class Options(GameOptions):
    players: int = Field(3, ge=2, le=4)
    first: int = Field(0, ge=0, le=3, description="the seat that starts")

    @property
    def sides(self) -> int:
        return 2 if self.players == 4 else self.players
