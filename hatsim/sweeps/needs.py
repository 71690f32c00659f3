"""What training among language models will ask of them."""

from collections.abc import Iterator, Sequence

from hatsim.bots.accounts import account_of
from hatsim.bots.registry import make_bot
from hatsim.core.settings import make_setup
from hatsim.engine.setup import Setup
from hatsim.runs.forecast import Need
from hatsim.tournaments.entrants import gather
from hatsim.tournaments.rehearsal import cost_of_a_decision
from hatsim.tournaments.schedule import Schedule


def needs_in_training(setup: Setup, specs: Sequence[str], steps: int) -> Iterator[Need]:
    """Takes it that the bots share the other seats evenly, and that each seat decides once in a step.

    The games of evaluations are left out.
    """
    for spec in specs:
        account = account_of(make_bot(setup.definition, spec))
        if account is None:
            continue
        table = make_setup(setup.definition, setup.options.model_dump())
        among_copies = Schedule(table, gather(setup.definition, [spec]), seed=0, deals=1)
        seats = (setup.players - 1) / len(specs)
        per_step = cost_of_a_decision(among_copies) * seats
        yield Need(
            account=account,
            size_flag="--steps",
            deals=steps,
            rotations=1,
            paid_deals=0,
            expected=per_step,
            slowest=per_step,
            is_measured=False,
        )
