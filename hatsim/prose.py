"""The text interface: all that a seat may know as plain text, and a parser for replies."""

import difflib
import json
import re
from collections.abc import Sequence
from typing import Any

from hatsim.core.records import MAX_MOVE_LENGTH
from hatsim.engine.view import View, seat_names
from hatsim.engine.view_text import ViewText
from hatsim.util.errors import IllegalMoveError, quoted
from hatsim.util.text import printable, tidy

__all__ = ["events", "moves", "parse", "prompt", "rules", "table"]

MAX_REPLY_LENGTH = 20_000
_VERB_LENGTH = 6
_LABEL = re.compile(r"^(?:my |final )*(?:move|answer|action)\b[*_ ]*(?:is:?|:)[*_ ]*", re.IGNORECASE)
_DECORATION = " \t`*_\"'\u201c\u201d\u2018\u2019>-"


def rules(view: View) -> str:
    """The rules in brief, for this table's options."""
    return ViewText.of(view).rules()


def table(view: View, names: Sequence[str] | None = None) -> str:
    return "\n".join(map(printable, ViewText.of(view).table(names or seat_names(view.players)).split("\n")))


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
    return "\n\n".join([*parts, f"Table:\n{table(view)}", f"Your legal moves: {moves(view)}"])


def parse(view: View, reply: str) -> str:
    """The legal move that a reply names, for `play` or `step`. Raises `IllegalMoveError` with the reason.

    A reply is a move, a JSON object with `move` and perhaps `text`, or prose whose last line is a move.
    """
    if view.to_move != view.seat:
        raise IllegalMoveError(f"seat {view.seat} is not to move")
    if not isinstance(reply, str) or len(reply) > MAX_REPLY_LENGTH:
        raise IllegalMoveError(f"a reply is text of up to {MAX_REPLY_LENGTH:,} characters")
    text = ViewText.of(view)
    line = _move_line(reply, text.free_verbs)
    if not line:
        raise IllegalMoveError("the reply is empty")
    if len(line) > MAX_MOVE_LENGTH - _VERB_LENGTH:
        raise IllegalMoveError(f"a move has up to {MAX_MOVE_LENGTH:,} characters")
    if (verb := text.free_verb()) and (spoken := _free_text_move(text, line, verb)):
        return spoken
    return _listed_move(view, line)


def _move_line(reply: str, free_verbs: Sequence[str]) -> str:
    if (start := reply.find("{")) >= 0 and '"move"' in reply:
        try:
            fields: Any = json.JSONDecoder(strict=False).raw_decode(reply, start)[0]
        except (ValueError, RecursionError):
            raise IllegalMoveError("the reply's JSON is cut off or malformed") from None
        move, text = fields.get("move"), fields.get("text")
        if not isinstance(move, str):
            raise IllegalMoveError(f'"move" must be text, not {quoted(move)}')
        takes_text = isinstance(text, str) and tidy(move) in free_verbs
        return f"{move} {text}".strip() if takes_text else move.strip()
    lines = [line.strip() for line in reply.splitlines() if line.strip(_DECORATION) and "```" not in line]
    labelled = [line for line in lines if _LABEL.match(line.lstrip(_DECORATION))]
    last = (labelled or lines or [reply.strip(_DECORATION + "\r\n")])[-1]
    return _LABEL.sub("", last.lstrip(_DECORATION)) if labelled else last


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
