"""What all environments say about illegal actions."""

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.engine.batch_loop import first_illegal
from hatsim.engine.decision import Decision
from hatsim.engine.state import NONE
from hatsim.util.errors import IllegalMoveError, quoted, warn
from hatsim.util.parameters import as_integer

WINDOW = 45
"""The moves judged at a time. The few unmasked steps of a library's checker must not fill a third of it."""


def refusal(reason: object) -> IllegalMoveError:
    """The error under `on_illegal="raise"`."""
    return IllegalMoveError(
        f"{reason}. Choose from the action mask, or pass on_illegal='substitute' if the learner ignores masks"
    )


def require_action(action: object) -> None:
    """A float or an array may stand for a legal action, so no `on_illegal` treats it as an illegal one."""
    move = action.move if isinstance(action, Decision) else action
    if move is not None and not isinstance(move, str) and as_integer(move) is None:
        raise IllegalMoveError(
            f"a move is a name or a whole number, not {quoted(move)}. "
            "Convert a float with int(action), and an array of one number with action.item()"
        ) from None


def are_illegal(masks: Array, actions: Array) -> Array:
    inside = np.clip(actions, 0, masks.shape[1] - 1)
    return np.asarray((inside != actions) | (masks[np.arange(len(masks)), inside] == 0))


class SubstituteWatch:
    """Warns once if over a third of the moves are substituted: with two kinds of decision, a policy that
    ignores masks may get one kind right. It forgets, as masks may be dropped only for evaluation."""

    def __init__(self) -> None:
        self.moves = 0
        """In this window, substitutes included. The environment adds to it."""
        self._substitutes = 0
        self._has_warned = False

    def count(self, substitutes: int) -> None:
        """Call it after adding their moves. It may be left out when there are none."""
        self._substitutes += substitutes
        if not self._has_warned and 3 * self._substitutes > max(self.moves, WINDOW):
            self._has_warned = True
            warn(
                "many of the recent actions were illegal, and random moves were played instead, so the "
                "rewards do not measure the policy. Choose from the action mask: with Stable-Baselines3, use "
                "sb3_contrib's MaskablePPO and its maskable evaluate_policy and MaskableEvalCallback. "
                "With on_illegal='raise', the first illegal action is an error"
            )
        if self.moves >= WINDOW:
            self.moves = self._substitutes = 0

    def count_tables(self, masks: Array, actions: Array, idle: Array | bool = False) -> None:
        """One step of many tables, before it is played. Those that are `idle` ignore their actions."""
        if self._has_warned:
            return
        self.moves += len(actions) - int(np.count_nonzero(idle))
        if first_illegal()(masks, actions) != NONE:
            self.count(int(np.count_nonzero(are_illegal(masks, actions) & np.logical_not(idle))))
