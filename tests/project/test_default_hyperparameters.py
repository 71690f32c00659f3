from pathlib import Path

from hatsim.sdk.agents import make_setup
from hatsim_agents.learner.settings import PPOConfig, defaults_for

CASES = {
    "That's Not a Hat": ("not_a_hat", {"encoding": "features"}),
    "Relative actions": ("not_a_hat", {"encoding": "features", "actions": "relative"}),
    "`ids`": ("not_a_hat", {"encoding": "ids"}),
    "Hats": ("hats", {"encoding": "features"}),
    "The Hat Game": ("hat_game", {"encoding": "features"}),
}


def table():
    columns = [PPOConfig(**defaults_for(make_setup(*case), "gru")).model_dump() for case in CASES.values()]
    rows = [["Default", *CASES], ["---"] * (len(CASES) + 1)]
    rows += [[f"`{name}`", *(str(own[name]) for own in columns)] for name in columns[0] if name != "network"]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def test_the_docs_print_the_defaults():
    assert table() in (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")
