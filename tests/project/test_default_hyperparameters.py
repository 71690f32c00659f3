from pathlib import Path

from hatsim.sdk.agents import make_setup
from hatsim_agents.learner.settings import PPOConfig, defaults_for

CASES = {
    "That's Not a Hat": ("not_a_hat", {"encoding": "features"}, False),
    "Relative actions": ("not_a_hat", {"encoding": "features", "actions": "relative"}, False),
    "Self-play": ("not_a_hat", {"encoding": "features", "actions": "relative"}, True),
    "`ids`": ("not_a_hat", {"encoding": "ids"}, False),
    "Hats": ("hats", {"encoding": "features"}, False),
    "The Hat Game": ("hat_game", {"encoding": "features"}, False),
}


def defaults_of(game, settings, is_self_play):
    return PPOConfig(**defaults_for(make_setup(game, settings), "gru", is_self_play)).model_dump()


def table():
    columns = [defaults_of(*case) for case in CASES.values()]
    names = [name for name in columns[0] if name not in ("network", "core")]
    rows = [["Default", *CASES], ["---"] * (len(CASES) + 1)]
    rows += [[f"`{name}`", *(str(column[name]) for column in columns)] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_the_docs_print_the_defaults():
    assert table() in (Path(__file__).parents[2] / "docs/reference/training.md").read_text("utf-8")
