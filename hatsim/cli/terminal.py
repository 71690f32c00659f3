"""A person's seat, in a terminal."""

import shutil
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hatsim import prose
from hatsim.bots.registry import make_bot, registered_bots
from hatsim.engine.definition import GameDefinition
from hatsim.envs.single_seat import SeatEnv
from hatsim.errors import IllegalMoveError
from hatsim.files import write_json
from hatsim.replay import ending
from hatsim.text import printable, tidy
from hatsim.view import View

CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""The screen, and the lines that scrolled off it."""
ADVISER, ADVICE_SHOWN = "ismcts", 5
LONG_LIST = 400
_COMMANDS = {"help": "rules", "?": "rules", "hint": "advice", "exit": "quit", "q": "quit"}


def usual_opponent(definition: GameDefinition) -> str:
    if "bluffer" in definition.default_bots:
        return "bluffer"
    if definition.name == "hat_game" and not find_spec("wordllama"):
        print('Your table is of random bots. For some that use words: pip install ".[words]"')
        return "random"
    return definition.default_bots[-1]


def _say(text: str) -> None:
    width = min(110, shutil.get_terminal_size().columns)
    print("\n".join(textwrap.fill(line, width, subsequent_indent="  ") for line in text.split("\n")))


class Sitting:
    def __init__(self, env: SeatEnv, name: str, path: Path) -> None:
        self._env, self._name, self._path = env, name, path
        self._has_adviser = ADVISER in registered_bots(env._setup.definition.name)

    def play(self, seed: int | None) -> None:
        env = self._env
        env.reset(seed=seed)
        game, labels = env.game, env._opposition.labels
        self._players = [
            self._name if seat == env.seat else labels[bot] for seat, bot in enumerate(env._line_up)
        ]
        self._names = [
            printable(f"{label.partition('(')[0][-20:]} {seat}") for seat, label in enumerate(self._players)
        ]
        self._save()  # now, so that a file that cannot be written costs no game
        self._show_rules()
        try:
            while not game.is_over:
                self._show_table()
                move = self._ask(game.view())
                if move is None:
                    break
                if game.view()._tests_memory and sys.stdout.isatty():
                    print(CLEAR, end="")
                env.step(move)
                self._save()
            else:
                self._show_table()
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            self._save()
            print("\n".join([*ending(game, self._names), printable(f"The record is in {self._path}")]))

    def _save(self) -> None:
        write_json(self._path, self._env.game.to_record() | {"players": self._players})

    def _show_rules(self) -> None:
        _say(prose.rules(self._env.game.view(self._env.seat)))
        advice = "/advice, " * self._has_adviser
        _say(f"You are {self._names[self._env.seat]}. Type a move, or /moves, /rules, {advice}/quit.")

    def _show_table(self) -> None:
        view = self._env.game.view(self._env.seat)
        print("", *prose.events(view, self._names), "", prose.table(view, self._names), sep="\n")

    def _ask(self, view: View) -> str | None:
        """None to leave the game."""
        choices = prose.moves(view)
        # Lists of objects would fill the screen, but nobody can mime without the list of gestures.
        is_long = len(choices) > LONG_LIST and not view._free_verb()
        shown = textwrap.shorten(choices, 160, placeholder=" ... (/moves)") if is_long else choices
        _say(f"Your moves: {shown}")
        while True:
            line = input("> ")
            word = tidy(line).removeprefix("/")
            # Where anything may be said, "help" could be a clue.
            command = (
                _COMMANDS.get(word, word) if line.strip().startswith("/") or not view._free_verb() else ""
            )
            if command == "quit":
                return None
            if command == "rules":
                self._show_rules()
            elif command == "moves" or not word:
                _say(choices)
            elif command == "advice":
                self._advise(view)
            elif line.strip().startswith("/"):
                print("The commands are /moves, /rules, /advice and /quit.")
            else:
                try:
                    return prose.parse(view, line)
                except IllegalMoveError as error:
                    _say(printable(f"That cannot be played: {error}"))

    def _advise(self, view: View) -> None:
        if not self._has_adviser:
            print("This game has no search to ask.")
            return
        adviser: Any = make_bot(view.game, f"{ADVISER}(simulations=20000)")
        for move, visits, value in adviser.advise(view)[:ADVICE_SHOWN]:
            if visits:
                print(f"  {move:<14} wins {value:.0%} of {visits:,} simulated games")
