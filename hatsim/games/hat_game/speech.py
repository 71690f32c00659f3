"""Turns a free-text clue or guess into actions, using the referee's verdict."""

from hatsim.compiled.jit import Record
from hatsim.engine.notation import Speech
from hatsim.games.hat_game import referee
from hatsim.games.hat_game import state as codes
from hatsim.games.hat_game.clues import Part, parts_of, without_gestures
from hatsim.games.hat_game.vocabulary import Vocabulary
from hatsim.util.errors import IllegalMoveError
from hatsim.util.text import tidy


def _slip_word(state: Record) -> int:
    return int(state["slips"]["word"][state["slip"]])


def hear_clue(state: Record, vocabulary: Vocabulary, text: str) -> Speech:
    public = state["public"]
    parts = parts_of(text, public["phase"] == codes.GESTURES_ONLY)
    if not parts:
        raise IllegalMoveError("a clue has at least one word or gesture: clue a bird [flap arms]")
    move = f"clue {text}"
    reason = why_foul(public, parts, text, vocabulary.words[_slip_word(state)], vocabulary.edition)
    if reason:
        return Speech(move, (codes.FOUL,), None, f'fouls with "{text}": {reason}.')
    actions = []
    for part in parts:
        tokens = vocabulary.gesture_tokens if part.is_gesture else vocabulary.clue_word_tokens
        token = tokens.get(part.name)
        actions.append(codes.SAY_OTHER if token is None else codes.FIRST_TOKEN + token)
    return Speech(move, (*actions, codes.DONE), text, f'gives the clue "{text}".')


def why_foul(public: Record, parts: tuple[Part, ...], text: str, slip: str, edition: int) -> str | None:
    """Returns the rule that a clue breaks, or None if it is fair."""
    gestures = [part.name for part in parts if part.is_gesture]
    if public["phase"] == codes.ONE_WORD and (gestures or len(parts) > 1 or public["heard_count"]):
        return "phase 2 allows one word for a slip"
    has_words = len(gestures) < len(parts)
    if public["phase"] == codes.GESTURES_ONLY and has_words:
        return "phase 3 allows only gestures and noises"
    said = [without_gestures(text)] if has_words else []
    for piece in (*said, *gestures):
        reason = referee.foul(piece, slip, edition)
        if reason:
            return reason
    return None


def hear_guess(state: Record, vocabulary: Vocabulary, text: str) -> Speech:
    if not referee.words_in(text):
        raise IllegalMoveError("a guess names something: guess duck")
    slip = _slip_word(state)
    word = vocabulary.word_numbers.get(tidy(text))
    if word is None:  # a listed word is taken literally; only other text is matched loosely
        is_right = referee.matches(text, vocabulary.words[slip], vocabulary.edition)
        word = slip if is_right else vocabulary.guesses.find(text)
    action = codes.GUESS_OTHER if word is None else codes.FIRST_TOKEN + len(vocabulary.tokens) + word
    is_token = word is not None and text == vocabulary.words[word]
    verdict = f"right, it is {vocabulary.words[slip]}" if word == slip else "wrong"
    return Speech(f"guess {text}", (action,), None if is_token else text, f'guesses "{text}": {verdict}.')
