"""What replays and reports point out in Hats."""

from hatsim.engine.highlights import Highlights, Mark

_MARKS = {
    "black": Mark("▲", "Black hat"),
    "discard": Mark("○", "Redraw"),
    "swap": Mark("◇", "Swap"),
    "reshuffle": Mark("■", "Reshuffle"),
}

HIGHLIGHTS = Highlights(lambda event: _MARKS.get(event.kind), feats={"feints": ("feints",)})
