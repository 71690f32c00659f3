"""What a game describes its controls in the browser with. `docs/sdk.md` explains the names."""

from hatsim.engine.controls import (
    Button,
    CardChoice,
    Controls,
    Gauge,
    Hint,
    Lesson,
    Panel,
    Phrase,
    Picker,
    Place,
    Standing,
    TextBox,
)

__all__ = [
    "Button",
    "CardChoice",
    "Controls",
    "Gauge",
    "Hint",
    "Lesson",
    "Panel",
    "Phrase",
    "Picker",
    "Place",
    "Standing",
    "TextBox",
]
