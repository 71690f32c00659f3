"""A model's reply, and what is read from it: a move or a belief, its reasoning and its notepad."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hatsim.engine.view import View
from hatsim.prose.answers import last_object_with, lines_of
from hatsim.prose.conditions import MAX_NOTEPAD, MAX_REASONING
from hatsim.prose.markup import final_answer, plain, thinking
from hatsim.prose.parser import MAX_REPLY_LENGTH, parse
from hatsim.prose.wording import bare
from hatsim.util.errors import IllegalMoveError

DONT_KNOW = "I don't know"
FAILED = ("error", "insufficient_system_resource", "network_error", "abort")
"""The finish reasons by which providers report a failure of their own."""
REFUSED = ("content_filter", "refusal")
CUT_OFF = ("length", "model_length")
"""The finish reasons of a reply that reached `max_tokens`, or the end of the model's context."""

_UNFINISHED_TEXT = re.compile(r'"(?:reasoning|notepad)"\s*:\s*"(?:[^"\\]|\\.)*+\\?\Z', re.DOTALL)
_NOT_KNOWING = re.compile(r"(?:i )?(?:do not|don['\u2019]?t) (?:know|remember)|unknown")
_BEFORE_A_BELIEF = re.compile(
    r"(?:(?:my |final )*(?:belief|answer) (?:is )?|(?:i (?:think|believe) )?(?:it is|it's) )?"
    r"(?:(?:an?|the) )?"
)


class Reply(NamedTuple):
    text: str
    finish_reason: str | None = None
    """In the words of OpenAI's API, such as "stop" or "length"."""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    refusal: str | None = None
    reasoning: str | None = None
    """The thinking that the server returned apart from the text."""

    @property
    def is_refusal(self) -> bool:
        return bool(self.refusal) or self.finish_reason in REFUSED

    @property
    def is_starved(self) -> bool:
        """Whether the tokens ran out before the answer began, or in the reasoning or notepad beside it."""
        if self.finish_reason not in CUT_OFF or self.refusal:
            return False
        text = final_answer(self.text)
        if len(text) > MAX_REASONING + MAX_NOTEPAD:  # no prompt allows so much, so more tokens would not help
            return False
        return not text or bool(_UNFINISHED_TEXT.search(text))


class Reading(NamedTuple):
    """The move or the belief in a reply, or None and what is wrong with the reply."""

    answer: str | None
    problem: str = ""
    notepad: str | None = None
    """What the reply writes on the notepad, if anything."""


def read_move(view: View, reply: Reply) -> Reading:
    reading = _read(reply, lambda text: parse(view, text))
    if reading.answer is None:
        return reading
    return reading._replace(notepad=_text_field(reply, "notepad"))


def read_belief(choices: Sequence[str], reply: Reply) -> Reading:
    """The answer is one of `choices`, or `DONT_KNOW`."""
    return _read(reply, lambda text: _belief_in(text, choices))


def _read(reply: Reply, answer_in: Callable[[str], str]) -> Reading:
    if reply.is_refusal:
        return Reading(None, "you declined to answer; this is a table game")
    text = final_answer(reply.text)
    # Reject truncated replies, as half a clue would parse. Complete JSON padded with blanks is fine.
    if reply.finish_reason in CUT_OFF and not (text.startswith("{") and text.endswith("}")):
        return Reading(None, "the reply was cut off; be brief")
    try:
        return Reading(answer_in(text))
    except IllegalMoveError as error:
        return Reading(None, str(error))


def _belief_in(text: str, choices: Sequence[str]) -> str:
    """A wrong reading would make a liar of the model, so nothing but one plain choice is read."""
    if len(text) > MAX_REPLY_LENGTH:
        raise IllegalMoveError(f"a reply is text of up to {MAX_REPLY_LENGTH:,} characters")
    fields = last_object_with("belief", text)
    lines = lines_of(text)
    if fields is not None:
        stated = fields["belief"]
    elif len(lines) == 1 or (lines and lines[-1].text.lower().startswith(("belief", "answer", "final"))):
        stated = lines[-1].text
    else:
        stated = None
    if isinstance(stated, str):
        words = bare(plain(stated))
        names = {bare(choice): choice for choice in choices}
        opening = _BEFORE_A_BELIEF.match(words)
        rest = words[opening.end() :] if opening else words
        named = names.get(words) or names.get(rest)
        if named:
            return named
        if _NOT_KNOWING.fullmatch(rest):
            return DONT_KNOW
    raise IllegalMoveError(f'"belief" must be exactly one of the possible answers, or "{DONT_KNOW}"')


def own_reasoning(reply: Reply) -> str | None:
    """Returns the reasoning in a JSON reply, or all of a reply in prose that has more than one line."""
    text = final_answer(reply.text)
    in_json = _text_field(reply, "reasoning")
    if in_json is not None:
        return in_json or None
    return text if len(lines_of(text)) > 1 and not text.startswith(("{", "```")) else None


def server_reasoning(reply: Reply) -> str | None:
    """Returns the model's thinking, whether the server set it apart or left it between tags."""
    parts = [(reply.reasoning or "").strip(), thinking(reply.text)]
    return "\n\n".join(part for part in parts if part) or None


def _text_field(reply: Reply, name: str) -> str | None:
    fields = last_object_with("move", final_answer(reply.text)) or {}
    value = fields.get(name)
    if not isinstance(value, str):
        return None
    # JSON can spell half a surrogate pair, which no file or table can hold.
    return value.encode(errors="replace").decode().strip()
