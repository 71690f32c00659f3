"""The random games that `check_game` examines, and the positions that it samples from them."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from hatsim import prose
from hatsim.checks.faults import Fault, blaming, fault
from hatsim.compiled.jit import Array
from hatsim.engine.setup import make_setup
from hatsim.game import Game
from hatsim.games import find_game, game_names
from hatsim.replay import AnyGame

ENDLESS = 1_000_000
# With no number of games given: at least two, and no more than fit these.
DEFAULT_GAMES, DEFAULT_MOVES = 6, 1000
# How far to search for a tie and a capped game.
SEARCHED_GAMES, SEARCHED_MOVES = 300, 10_000
POSITIONS, MIN_POSITIONS_PER_GAME = 32, 4


class Subject:
    """A game with the settings under test."""

    def __init__(self, game: object, settings: dict[str, Any], seed: int) -> None:
        self.setup = make_setup(game, settings, also_valid=("games", "seed"))
        self.definition: Any = self.setup.definition
        self.settings, self.seed = settings, seed
        self.rng = np.random.default_rng(seed)

    def new_game(self, seed: int, **defaults: Any) -> Game:
        return Game(self.definition, seed=seed, **defaults | self.settings)

    @property
    def is_installed(self) -> bool:
        """Whether its name leads to it, as the name in a record must."""
        return self.definition.name in game_names() and find_game(self.definition.name) is self.definition

    def unpickled(self, value: Any) -> Any:
        # A user's own definition or memory model need only reach workers, which cloudpickle sees to.
        is_plain = self.is_installed and not self.setup.is_hosted
        return pickle.loads((pickle if is_plain else cloudpickle).dumps(value))

    def some(self, items: Any, count: int) -> list[int]:
        chosen: list[int] = self.rng.permutation(items)[:count].tolist()
        return chosen


@dataclass(frozen=True)
class Playout:
    seed: int
    actions: list[int]
    positions: dict[int, Game]
    """By the number of moves made, in order. The first and the last are among them."""

    @property
    def end(self) -> Game:
        return self.positions[len(self.actions)]


@dataclass(frozen=True)
class _RandomGame:
    end: Game
    actions: list[int]
    choices: list[int]
    """How many actions were legal at each move."""


def make_playouts(subject: Subject, games: int | None) -> list[Playout]:
    """The games of consecutive seeds, and a tie and a capped game if a short search finds them."""
    played = _random_games(subject)
    chosen: list[_RandomGame] = []
    while len(chosen) < (games or DEFAULT_GAMES):
        chosen.append(next(played))
        if not games and len(chosen) >= 2 and sum(len(game.actions) for game in chosen) > DEFAULT_MOVES:
            break
    endings, moves = {_ending(game.end) for game in chosen}, 0
    for _, game in zip(range(SEARCHED_GAMES), played, strict=False):
        if _ending(game.end) not in endings:
            endings.add(_ending(game.end))
            chosen.append(game)
        if (moves := moves + len(game.actions)) > SEARCHED_MOVES:
            break
    count = max(MIN_POSITIONS_PER_GAME, POSITIONS // len(chosen))
    return [_with_positions(subject, game, count) for game in chosen]


def _ending(game: Game) -> int:
    """0 if capped, 1 if won, 2 if tied."""
    return min(2, len({seat % game._setup.options.sides for seat in game.winners}))


def _random_games(subject: Subject) -> Iterator[_RandomGame]:
    seed = subject.seed
    while True:
        game, actions, choices = subject.new_game(seed), list[int](), []
        with blaming(Fault.RULES, "random play", game):
            while not game.is_over:
                if len(actions) == ENDLESS:
                    raise fault(Fault.RULES, "random play does not end", game)
                choices.append(int(np.count_nonzero(game._legal)))
                if not choices[-1]:
                    raise fault(Fault.MASK, "the seat to move has no legal action", game)
                actions.append(game.sample_action())
                game.play(actions[-1])
        yield _RandomGame(game, actions, choices)
        seed += 1


def _with_positions(subject: Subject, played: _RandomGame, count: int) -> Playout:
    actions, seed = played.actions, played.end._seed
    shuffled = subject.some(len(actions), len(actions))
    # The number of legal actions stands in for the phase, so that rare phases are sampled too.
    one_per_phase = {played.choices[move].bit_length(): move for move in shuffled}
    wanted = {0, *one_per_phase.values(), *shuffled[: max(1, count - len(one_per_phase))]}
    game, positions = subject.new_game(seed), {}
    for move, action in enumerate(actions):
        if move in wanted:
            positions[move] = _snapshot(game)
        if game.is_over or not game._legal[action]:
            raise fault(Fault.SEEDING, "the same seed and moves gave another game", game)
        game.play(action)
    if part := _first_change(game, played.end):
        raise fault(Fault.SEEDING, f"the same seed and moves gave another {part}", game)
    return Playout(seed, actions, positions | {len(actions): game})


def _snapshot(game: Game) -> Game:
    with blaming(Fault.COPYING, "clone()", game):
        twin = game.clone()
        if np.shares_memory(twin._states, game._states) or _first_change(twin, game):
            raise fault(Fault.COPYING, "clone() gives no independent copy of the game", game)
    return twin


def _first_change(game: Game, other: Game) -> str | None:
    if game._actions != other._actions:
        return "list of moves"
    return None if np.array_equal(truth_of(game), truth_of(other)) else "state"


def truth_of(game: Game) -> Array:
    parts = game._setup.definition.truth(game._states[0], game._setup.options)
    return np.concatenate([np.ravel(part) for part in parts.values()])


def seen_by(game: Game, seat: int) -> dict[str, Any]:
    """All that a `Game` tells one seat."""
    view = game.view(seat)
    return {
        "view": view,
        "events": view.events,
        "tensor": game.observation(seat),
        "mask": view.action_mask,
        "text": str(view),
        "prose": prose.rules(view) + prose.prompt(view),
    }


def disguised(game: AnyGame, seat: int, rng: np.random.Generator) -> AnyGame:
    """A copy that differs in all that the seat cannot see."""
    twin = game.clone()
    twin._setup.definition.disguise(twin._states[0], seat, rng)
    twin._look_again()
    return twin
