"""A person's seat, in a terminal."""

import shutil
import sys
from pathlib import Path

from hatsim import prose
from hatsim.bots.advice import advice_for
from hatsim.cli.wrapping import wrapped, wrapped_list, wrapped_table
from hatsim.core.player_names import distinct, with_names
from hatsim.core.replay import ending
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.envs.table import SeatTable
from hatsim.util.errors import IllegalMoveError
from hatsim.util.files import write_json
from hatsim.util.text import printable, tidy

CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""Clears the screen and the scrollback."""
LONG_LIST = 400
SHORTENED_LIST = 150
MAX_WIDTH = 110
MAX_NAME = 20
_COMMANDS = {"help": "rules", "?": "rules", "hint": "advice", "exit": "quit", "q": "quit"}


def _width() -> int:
    return min(MAX_WIDTH, shutil.get_terminal_size().columns)


def _say(text: str) -> None:
    print(wrapped(text, _width()))


def _shortened(choices: str) -> str:
    """Cuts a list of moves after a whole one."""
    start = choices[:SHORTENED_LIST].rpartition(", ")[0]
    return f"{start}, ... (/moves)"


class HumanPlayer:
    """Asks a person for the moves of one seat, and keeps the game's record in a file."""

    def __init__(self, table: SeatTable, name: str, path: Path) -> None:
        self._table = table
        self._name = name
        self._path = path
        self._definition = table.settings.setup.definition

    def play(self, seed: int | None) -> None:
        table = self._table
        table.reset(seed)
        session = table.session
        self._name_players()
        self._save()  # now, so that a file that cannot be written costs no game
        self._show_rules()
        try:
            while not session.is_over:
                self._show_table()
                move = self._ask(session.view())
                if move is None:
                    break
                if self._definition.tests_memory and sys.stdout.isatty():
                    print(CLEAR, end="")
                table.step(move)
                self._save()
            else:
                self._show_table()
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            self._save()
            _say("\n".join(ending(session, self._names)))
            print(printable(f"The record is in {self._path}"))

    def _name_players(self) -> None:
        """Gives each seat a full name for the record, and a short one for the screen."""
        table = self._table
        self._players = []
        short_names = []
        for seat, bot in enumerate(table.line_up):
            if seat == table.seat:
                self._players.append(self._name)
                short_names.append(self._name.strip())
            else:
                label = table.opponents.labels[bot]
                self._players.append(label)
                short_names.append(label.partition("(")[0][-MAX_NAME:])
        self._names = distinct([printable(name) for name in short_names])

    def _save(self) -> None:
        write_json(self._path, self._table.session.to_record() | {"players": self._players})

    def _show_rules(self) -> None:
        seat = self._table.seat
        _say(prose.rules(self._table.session.view(seat)))
        advice = "/advice, " if self._definition.adviser else ""
        _say(f"You are {self._names[seat]}, in seat {seat}. Type a move, or /moves, /rules, {advice}/quit.")

    def _show_table(self) -> None:
        view = self._table.session.view(self._table.seat)
        _say("\n".join(["", *prose.events(view, self._names), ""]))
        print(wrapped_table(prose.table(view, self._names), _width()))

    def _ask(self, view: View) -> str | None:
        """Asks until the person types a legal move. Returns None if they leave the game."""
        choices = prose.moves(view)
        may_say_anything = bool(ViewText.of(view).free_verb())
        # Lists of objects would fill the screen, but nobody can mime without the list of gestures.
        is_long = len(choices) > LONG_LIST and not may_say_anything
        shown = _shortened(choices) if is_long else choices
        print(wrapped_list(f"Your moves: {shown}", _width()))
        while True:
            line = input("> ")
            word = tidy(line).removeprefix("/")
            has_slash = line.strip().startswith("/")
            command = _COMMANDS.get(word, word)
            if may_say_anything and not has_slash:  # then "help" could be a clue
                command = ""
            if command == "quit":
                return None
            if command == "rules":
                self._show_rules()
            elif command == "moves" or not word:
                print(wrapped_list(choices, _width()))
            elif command == "advice":
                self._advise(view)
            elif has_slash:
                _say("The commands are /moves, /rules, /advice and /quit.")
            else:
                try:
                    return prose.parse(view, line)
                except IllegalMoveError as error:
                    _say(printable(f"That cannot be played: {with_names(str(error), self._names)}"))

    def _advise(self, view: View) -> None:
        if not self._definition.adviser:
            print("This game has no search to ask.")
            return
        for advice in advice_for(view):
            _say(f"  {advice.move:<14} {advice.reason}")
