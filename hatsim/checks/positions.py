"""What must hold of a `Game` at any position: its mask, its copies and its record."""

import copy
import json
from typing import Any

import numpy as np

from hatsim.checks.faults import Fault, blaming, difference, fault
from hatsim.checks.playouts import Playout, Subject, seen_by, truth_of
from hatsim.engine.parts import NOOP
from hatsim.errors import IllegalMoveError
from hatsim.game import Game
from hatsim.records import parse_record
from hatsim.replay import disagreement, replay_steps

TRIED_ACTIONS = 4
FOLLOWED_MOVES = 20
COMPARED_SEEDS = 8


def check_masks(subject: Subject, playout: Playout) -> None:
    for game in playout.positions.values():
        mask = game.action_mask()
        legal = np.flatnonzero(mask).tolist()
        if mask.dtype != np.int8 or not np.isin(mask, (0, 1)).all() or mask[NOOP]:
            raise fault(Fault.MASK, "a mask is int8 zeros and ones, and never allows noop", game)
        if not legal == game.legal_actions() == game.view().legal_actions or bool(legal) == game.is_over:
            raise fault(Fault.MASK, "the mask, legal_actions() and the view disagree", game)
        for action in subject.some(legal, TRIED_ACTIONS):
            with blaming(Fault.MASK, f"action {action}, which the mask allows,", game):
                game.clone().play(action)
            with blaming(Fault.RECORD, f"naming action {action}", game):
                if game.action_number(name := game.action_name(action)) != action:
                    raise fault(Fault.RECORD, f"{name!r} does not read back as action {action}", game)
        for action in (NOOP, -1, len(mask), *subject.some(np.flatnonzero(mask == 0), TRIED_ACTIONS)):
            with blaming(Fault.ILLEGAL_MOVE, f"refusing action {action}", game):
                _check_refusal(game, action)


def _check_refusal(game: Game, action: int) -> None:
    twin = game.clone()
    before = _innards(twin)
    try:
        twin.play(action)
    except IllegalMoveError:
        if part := difference(before, _innards(twin)):
            raise fault(Fault.ILLEGAL_MOVE, f"trying action {action} changed the {part}", game) from None
    else:
        raise fault(Fault.MASK, f"action {action} was played, though the mask forbids it", game)


def _innards(game: Game) -> dict[str, Any]:
    return {
        "seat to move": game.to_move,
        "state": game._states.tobytes(),
        "mask": game.action_mask(),
        "random stream": game._sampler.tobytes(),
        "list of moves": list(game._actions),
    }


def _outlook(game: Game) -> dict[str, Any]:
    standing = {"seat to move": game.to_move, "scores": game.scores, "winners": game.winners}
    return standing | seen_by(game, game._mover)


def check_seeding(subject: Subject, playouts: list[Playout]) -> None:
    game = playouts[-1].end.clone()
    for playout in playouts:
        with blaming(Fault.SEEDING, "reset()", game):
            game.reset(playout.seed)
        start = playout.positions[0]
        if game.options != start.options:
            raise fault(Fault.SEEDING, "a seeded reset changes the options", start)
        if part := difference(_outlook(start), _outlook(game)):
            raise fault(Fault.SEEDING, f"after a seeded reset the {part} is not that of a new game", start)
        for action in playout.actions:
            game.play(action)
    starts = [subject.new_game(subject.seed + offset) for offset in range(COMPARED_SEEDS)]
    if len({truth_of(start).tobytes() for start in starts}) == 1:
        raise fault(Fault.SEEDING, "every seed deals the same game", starts[0])


def check_copies(subject: Subject, playout: Playout) -> None:
    [move] = subject.some(list(playout.positions)[:-1], 1)
    position, following = playout.positions[move], playout.actions[move : move + FOLLOWED_MOVES]
    for how, copier in (("clone", Game.clone), ("deepcopy", copy.deepcopy), ("pickle", subject.unpickled)):
        with blaming(Fault.COPYING, f"playing on after {how}", position):
            game = position.clone()
            twin, before, kept = copier(game), _innards(game), _outlook(game)
            for action in following:
                twin.play(action)
            if part := difference(before, _innards(game)):
                raise fault(Fault.COPYING, f"playing a {how} changed the original's {part}", position)
            for action in following:
                game.play(action)
            if part := difference(_outlook(game), _outlook(twin)):
                raise fault(Fault.COPYING, f"a {how} played on to another {part}", position)
            if game.to_record() != twin.to_record():
                raise fault(Fault.COPYING, f"a {how} played on to another record", position)
            if part := difference(kept, _outlook(position)):
                raise fault(Fault.COPYING, f"a kept {part} changed as the game went on", position)


def check_records(subject: Subject, playout: Playout) -> None:
    [move] = subject.some(list(playout.positions)[:-1], 1)
    # A record holds no seed, so any must do; but what a limited memory forgets follows from the seed.
    seed = playout.seed + (not subject.setup.memory.is_limited)
    for position in (playout.positions[move], playout.end):
        with blaming(Fault.RECORD, "writing and replaying the record", position):
            record = json.loads(json.dumps(position.to_record()))
            replayed, expected = _replayed(subject, record, seed), position.clone()
            if not expected.is_over and (last := expected._notation.implied_action(expected._views[0], None)):
                expected.play(last)
            elif wrong := disagreement(replayed, parse_record(record)):
                raise fault(Fault.RECORD, wrong, position)
            if part := difference(_outlook(expected), _outlook(replayed)):
                raise fault(Fault.RECORD, f"the record replays to another {part}", position)
            if part := difference(expected.to_record(), replayed.to_record()):
                raise fault(Fault.RECORD, f"written again, the record differs in {part!r}", position)


def _replayed(subject: Subject, record: dict[str, Any], seed: int) -> Game:
    if subject.is_installed:
        options = subject.definition.options.model_fields
        others = {name: value for name, value in subject.settings.items() if name not in options}
        return Game.from_record(record, seed=seed, **others)
    game = Game._undealt(subject.setup, seed)
    for _ in replay_steps(game, parse_record(record)):
        pass
    return game
