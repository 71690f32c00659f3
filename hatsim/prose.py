"""The text interface: all that a seat may know as plain text, and a parser for replies."""

import difflib
import json
import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hatsim.core.records import MAX_MOVE_LENGTH
from hatsim.engine.view import View, seat_names
from hatsim.engine.view_text import ViewText
from hatsim.util.errors import IllegalMoveError, quoted
from hatsim.util.parameters import whole_number
from hatsim.util.text import printable, tidy

__all__ = ["events", "final_answer", "moves", "parse", "prompt", "rules", "table"]

MAX_REPLY_LENGTH = 20_000
_VERB_LENGTH = 6
_LABEL = re.compile(r"^(?:my |final )*(?:move|answer|action)\b[*_ ]*(?:is:?|:)[*_ ]*", re.IGNORECASE)
_DECORATION = " \t`*_\"'\u201c\u201d\u2018\u2019>-"
_TAG = r"(?:think|thinking|thought|reasoning)"
_THINKING = re.compile(
    r"""(?P<spoken>"text"\s*:\s*"(?:[^"\\\n]|\\.)*+"(?=\s*[,}]))"""  # a clue may hold a tag
    rf"|(?P<end></{_TAG}>|(?-i:\[/THINK\])|<\|channel\|>final<\|message\|>)"
    rf"|^[ \t]*+(?:<{_TAG}>|(?-i:\[THINK\])|<\|channel\|>analysis)",
    re.IGNORECASE | re.MULTILINE,
)


def rules(view: View) -> str:
    """The rules in brief, for this table's options."""
    return ViewText.of(view).rules()


def table(view: View, names: Sequence[str] | None = None) -> str:
    return _printable_lines(ViewText.of(view).table(names or seat_names(view.players)))


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def events(view: View, names: Sequence[str] | None = None) -> list[str]:
    """What happened since the seat last decided, a sentence each. Other players' words are JSON strings."""
    missed = [f"({view.missed_events} earlier events are left out.)"] if view.missed_events else []
    return missed + list(map(printable, ViewText.of(view).events(names or seat_names(view.players))))


def moves(view: View) -> str:
    """The legal moves, with patterns for those that are too many to list."""
    return ViewText.of(view).choices() if view.to_move == view.seat else "none; it is not your turn"


def prompt(view: View, history: Sequence[str] | None = None) -> str:
    """One decision as text. `history` replaces the new events, for an agent that is shown older ones."""
    lines = events(view) if history is None else history
    parts = ["Events:\n" + "\n".join(lines)] if lines else []
    seen = _printable_lines(ViewText.of(view).prompt_table(seat_names(view.players)))
    return "\n\n".join([*parts, f"Table:\n{seen}", f"Your legal moves: {moves(view)}"])


class Transcript:
    """One seat's prompts in one game. Each shows the last `context` events."""

    def __init__(self, context: int) -> None:
        self._events: deque[str] = deque(maxlen=whole_number("context", context, 0, 100_000))
        self._next_event = 0

    def prompt(self, view: View) -> str:
        """The rules, the past and the decision at hand."""
        lines, first = events(view), int(view.raw.record["first_event"])
        if first >= self._next_event:  # not the same view again
            self._events.extend(lines)
            self._next_event = first + 1
        return f"{rules(view)}\n\nYou are player_{view.seat}.\n\n{prompt(view, list(self._events))}"


def final_answer(reply: str) -> str:
    """A reply without the model's thinking: what follows the last such block, up to one left open."""
    start, end = 0, len(reply)
    for mark in _THINKING.finditer(reply):
        if mark["end"]:  # some servers put the opening tag in the prompt
            start, end = mark.end(), len(reply)
        elif not mark["spoken"]:
            end = min(end, mark.start())
    return reply[start:end].strip()


def parse(view: View, reply: str) -> str:
    """The legal move that a reply names, for `play` or `step`. Raises `IllegalMoveError` with the reason.

    A reply is a move, a JSON object with `move` and perhaps `text`, or prose whose last line is a move.
    Thinking is skipped, and of several answers the last counts.
    """
    if view.to_move != view.seat:
        raise IllegalMoveError(f"seat {view.seat} is not to move")
    if not isinstance(reply, str) or len(reply := final_answer(reply)) > MAX_REPLY_LENGTH:
        raise IllegalMoveError(f"a reply is text of up to {MAX_REPLY_LENGTH:,} characters")
    text = ViewText.of(view)
    line = _move_line(view, reply, text.free_verbs)
    if not line:
        raise IllegalMoveError("the reply is empty")
    if len(line) > MAX_MOVE_LENGTH - _VERB_LENGTH:
        raise IllegalMoveError(f"a move has up to {MAX_MOVE_LENGTH:,} characters")
    if (verb := text.free_verb()) and (spoken := _free_text_move(text, line, verb)):
        return spoken
    return _listed_move(view, line)


def _move_line(view: View, reply: str, free_verbs: Sequence[str]) -> str:
    if "{" not in reply or '"move"' not in reply:
        return _last_line(reply)[0]
    fields, rest = _last_object(reply)
    # The object was a draft if a labelled line, or a last line that is a legal move, follows it.
    line, is_labelled = _last_line(rest)
    if is_labelled:
        return line
    if _bare(line).partition(" ")[0] in {move.split()[0] for move in view.legal_moves} - {*free_verbs}:
        with suppress(IllegalMoveError):
            return _listed_move(view, line)
    if fields is None:
        raise IllegalMoveError("the reply's JSON is cut off or malformed")
    move, text = fields.get("move"), fields.get("text")
    if not isinstance(move, str):
        raise IllegalMoveError(f'"move" must be text, not {quoted(move)}')
    takes_text = isinstance(text, str) and tidy(move) in free_verbs
    return f"{move} {text}".strip() if takes_text else move.strip()


def _last_object(reply: str) -> tuple[dict[str, Any] | None, str]:
    """The last JSON object with a move, or None if that is malformed; and the text after it."""
    decoder = json.JSONDecoder(strict=False)
    found: dict[str, Any] | None = None
    position, end = 0, len(reply)
    while (start := reply.find("{", position)) >= 0:
        try:
            fields, position = decoder.raw_decode(reply, start)
        except ValueError:
            position = start + 1
            if re.match(r"""[^{}]*["']move["']""", reply[position:]):
                found, end = None, position
        except RecursionError:
            return None, ""
        else:
            if "move" in fields or (found is None and end == len(reply)):
                found, end = fields, position
    return found, reply[end:]


def _last_line(reply: str) -> tuple[str, bool]:
    """The last line that is labelled as the move, or else the last of all; and whether it had a label."""
    lines = [line.strip() for line in reply.splitlines() if line.strip(_DECORATION) and "```" not in line]
    if labelled := [line for line in lines if _LABEL.match(line.lstrip(_DECORATION))]:
        return _LABEL.sub("", labelled[-1].lstrip(_DECORATION)), True
    return (lines or [reply.strip(_DECORATION + "\r\n")])[-1], False


def _bare(line: str) -> str:
    return tidy(re.sub(r"[(),:;]", " ", line).strip(_DECORATION + ".!"))


def _free_text_move(text: ViewText, line: str, verb: str) -> str | None:
    """While free text is allowed, a line that names no other move is spoken verbatim."""
    first, rest = (*line.split(maxsplit=1), "")[:2]
    takes_listed_word = _bare(first) in text.word_verbs and _bare(first) not in text.free_verbs
    if _bare(line) in text.plain_moves or (
        takes_listed_word and _bare(line) in map(tidy, text.view.legal_moves)
    ):
        return None
    if _bare(first) in text.free_verbs and _bare(first) != verb:
        raise IllegalMoveError(f"your legal moves are: {text.choices()}")
    words = rest.strip() if _bare(first) == verb else line
    if not text.can_be_said(words):
        raise IllegalMoveError(f"a {verb} needs a word: {verb} TEXT")
    return f"{verb} {words}"


def _listed_move(view: View, line: str) -> str:
    notation, legal = view.raw.notation, [tidy(move) for move in view.legal_moves]
    known = {
        word for action in range(1, len(view.raw.mask)) for word in tidy(notation.action_name(action)).split()
    }
    verbs = sorted({move.split()[0] for move in legal})
    words = _bare(line).split() or ["?"]
    if words[0] not in known and len(started := [verb for verb in verbs if verb.startswith(words[0])]) == 1:
        words[0] = started[0]
    words = [_corrected(word, known) for word in words]
    errors = []
    # With one verb to choose from, it may be left out.
    for text in (
        words,
        *([[verbs[0], *words]] if len(set(verbs) - set(ViewText.of(view).shorthand_verbs)) == 1 else []),
    ):
        try:
            action = notation.action_number(" ".join(text))
        except IllegalMoveError as error:
            errors.append(error)
            continue
        if not view.raw.mask[action]:
            raise IllegalMoveError(notation.why_illegal(view.raw.record, action))
        return str(notation.action_name(action))
    raise errors[0 if words[0] in known else -1]


def _corrected(word: str, known: set[str]) -> str:
    """Corrects a typo. Short words and card names are too alike to correct safely."""
    if word in known or len(word) < 4 or not word.isalpha():
        return word
    near = difflib.get_close_matches(word, sorted(known), n=2, cutoff=0.8)
    near = near or [other for other in known if sorted(other) == sorted(word)]
    return near[0] if len(near) == 1 else word
