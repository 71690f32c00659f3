"""Finds the parts of a reply that are marked as an answer: JSON, tags, boxes and labelled lines."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from hatsim.prose.markup import ANSWER_TAG, BOX_COMMAND, plain
from hatsim.prose.wording import Wording

_ENCLOSED = re.compile(
    rf"<(?P<tag>{ANSWER_TAG})>(?P<tagged>(?:(?!<(?P=tag)>).)*?)</(?P=tag)>"
    r"|\[ANSWER\](?P<bracketed>(?:(?!\[ANSWER\]).)*?)\[/ANSWER\]"
    r"|<\|(?:begin_of_box|box_start)\|>(?P<tokens>(?:(?!<\|).)*)<\|(?:end_of_box|box_end)\|>"
    rf"|(?P<box>{BOX_COMMAND}\s*\{{)"
    r"""|(?P<json>\{\s*["'])""",
    re.IGNORECASE | re.DOTALL,
)
_MOVE_KEY = re.compile(r"""[^{}]*["']move["']""", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_BRACE = re.compile(r"[{}]")


class Kind(Enum):
    JSON = auto()
    ENCLOSED = auto()
    """In a tag or a box, which may hold a whole reply of its own."""
    LABELLED = auto()
    """After a label such as "Move:"."""
    BARE = auto()
    """Not surely an answer: a line with no label, or the words after "my answer is"."""


@dataclass(frozen=True)
class Answer:
    kind: Kind
    start: int
    end: int
    text: str = ""
    fields: dict[str, Any] | None = None
    """Those of a JSON object, or None if it is malformed."""


class Line(NamedTuple):
    start: int
    end: int
    text: str
    """Without markup."""


def lines_of(reply: str) -> list[Line]:
    """Returns the lines that hold more than markup."""
    lines = (Line(*found.span(), plain(found[0])) for found in re.finditer(r"[^\r\n]+", reply))
    return [line for line in lines if line.text]


def marked_answers(reply: str, lines: list[Line], wording: Wording) -> list[Answer]:
    """Returns the answers in the order in which they end."""
    enclosed = list(_enclosed_answers(reply))
    answers = list(enclosed)
    label = _label_pattern(wording.free_verb)
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        labelled = _line_answer(line, following, label, wording)
        answer = labelled or Answer(Kind.BARE, line.start, line.end, line.text)
        overlapping = [other for other in enclosed if other.start < answer.end and answer.start < other.end]
        if overlapping:
            # In "claim \boxed{duck} cautious" the move is the whole line, and the box is only emphasis.
            is_emphasis = all(_is_box_within(other, answer) for other in overlapping)
            is_boxed_whole = plain(overlapping[-1].text) == answer.text.rstrip(".")
            is_answer = is_emphasis and not is_boxed_whole and wording.recognise(answer.text) is not None
        else:
            is_answer = labelled is not None
        if is_answer:
            answers.append(answer)
    return sorted(answers, key=lambda answer: answer.end)


def _is_box_within(inner: Answer, outer: Answer) -> bool:
    return inner.kind is Kind.ENCLOSED and outer.start <= inner.start and inner.end <= outer.end


def _label_pattern(free_verb: str | None) -> re.Pattern[str]:
    nouns = "move|answer|action" + (f"|(?P<verb>{re.escape(free_verb)})" if free_verb else "")
    return re.compile(
        r"(?:^|(?<=[.!?] ))(?:(?:so|therefore|thus),? |here(?:'s| is) )?"
        # "The answer is a bird" may be a clue, so after a mere "the" the label needs a colon.
        r"(?:the (?=final |\w+(?: is)?:))?(?:my |final |best |chosen )*"
        rf"(?:{nouns})[*_ ]*(?:(?:is ?)?(?P<colon>[:\uff1a])|(?P<is>\bis\b)|$)[*_ ]*",
        re.IGNORECASE,
    )


def _line_answer(
    line: Line, following: Line | None, label: re.Pattern[str], wording: Wording
) -> Answer | None:
    """Returns the answer of a line that has a label, or that starts with the verb of free text."""
    if wording.free_verb and line.text.startswith(f"{wording.free_verb} "):
        return Answer(Kind.BARE, line.start, line.end, line.text)
    found = label.search(line.text)
    if found is None:
        return None
    text = plain(line.text[found.end() :])
    end = line.end
    if not text and following:  # the label has a line to itself
        text = following.text
        end = following.end
    elif not text and not found["colon"]:
        return None
    if found["is"] and not found["colon"]:
        return Answer(Kind.BARE, line.start, end, text)
    if found.groupdict().get("verb") and not text.startswith(f"{wording.free_verb} "):
        text = f"{wording.free_verb} {text}"
    return Answer(Kind.LABELLED, line.start, end, text)


def _enclosed_answers(reply: str) -> Iterator[Answer]:
    position = 0
    while True:
        found = _ENCLOSED.search(reply, position)
        if found is None:
            return
        start = found.start()
        if found["json"]:
            fields, position = _json_object(reply, start)
            is_broken_move = fields is None and _MOVE_KEY.match(reply, start + 1)
            if is_broken_move or (fields and "move" in fields):
                yield Answer(Kind.JSON, start, position, fields=fields)
        elif found["box"]:
            closing = _closing_brace(reply, found.end())
            if closing is None:  # a box that was cut off holds no answer, and what came before it was a draft
                yield Answer(Kind.ENCLOSED, start, len(reply))
                return
            position = closing + 1
            yield Answer(Kind.ENCLOSED, start, position, reply[found.end() : closing])
        else:
            position = found.end()
            text = found["tagged"] or found["bracketed"] or found["tokens"] or ""
            yield Answer(Kind.ENCLOSED, start, position, text)


def last_object_with(key: str, reply: str) -> dict[str, Any] | None:
    """Returns the fields of the last JSON object in a reply that has this key."""
    last = None
    found = _OBJECT_START.search(reply)
    while found:
        fields, position = _json_object(reply, found.start())
        if fields and key in fields:
            last = fields
        found = _OBJECT_START.search(reply, position)
    return last


def _json_object(reply: str, start: int) -> tuple[dict[str, Any] | None, int]:
    """Returns the object at `start`, or None if it is malformed, and the place from which to read on."""
    try:
        fields, end = json.JSONDecoder(strict=False).raw_decode(reply, start)
    except ValueError:
        return None, start + 1
    except RecursionError:
        return None, len(reply)
    return {name.lower(): value for name, value in fields.items()}, end


def _closing_brace(reply: str, position: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(reply, position):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return None
