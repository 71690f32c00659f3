"""The text interface: all that a seat may know as plain text, and a parser for replies."""

from hatsim.prose.conditions import Conditions
from hatsim.prose.dialogue import Dialogue
from hatsim.prose.markup import final_answer
from hatsim.prose.parser import parse
from hatsim.prose.prompts import default_context, events, moves, prompt, rules, table
from hatsim.prose.replies import Reply

__all__ = [
    "Conditions",
    "Dialogue",
    "Reply",
    "default_context",
    "events",
    "final_answer",
    "moves",
    "parse",
    "prompt",
    "rules",
    "table",
]
