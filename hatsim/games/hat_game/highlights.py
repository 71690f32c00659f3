"""What replays and reports point out in The Hat Game."""

from hatsim.engine.highlights import Highlights, Mark
from hatsim.games.hat_game.state import PHASES

_MARKS = {
    "phase": Mark("■", "New phase"),
    "right": Mark("●", "Slip won"),
    "skip": Mark("○", "Skip"),
    "foul": Mark("▲", "Foul"),
}

HIGHLIGHTS = Highlights(
    lambda event: _MARKS.get(event.kind),
    feats={"fouls": tuple(f"fouls_phase{phase + 1}" for phase in range(PHASES))},
)
