"""Seeded tournaments of each built-in bot. Run this file to store the rows of the cases that are new."""

from pathlib import Path

import hatsim

FOLDER = Path(__file__).with_name("stored") / "bot-rows-1"
WORDS = {"vocabulary": 30, "words_per_player": 2, "max_turns": 4}

# By name: the game, the bots, the number of games and the options. `policy`, `maskable_ppo` and `llm`
# play whatever their file or server says, so they have no rows of their own.
CASES = {
    "not_a_hat": ("not_a_hat", ["random", "perfect", "bluffer", "counter"], 200, {}),
    "not_a_hat-memories": (
        "not_a_hat",
        [
            "bluffer(memory=decay)",
            "bluffer(memory=interference)",
            "bluffer(memory=perfect(trust=0.5))",
            "counter(memory=slots(capacity=2, evict=oldest))",
            "counter(memory=none)",
        ],
        200,
        {"players": 5, "hand": 2, "rounds": 2, "passes": "oldest"},
    ),
    "not_a_hat-strong": (
        "not_a_hat",
        ["careful", "attentive(capacity=2)", "strategist", "strategist(memory=slots(sealed=true))"],
        200,
        {"stakes": 1},
    ),
    "not_a_hat-trained": ("not_a_hat", ["trained", "bluffer", "counter"], 40, {}),
    "not_a_hat-tracker": ("not_a_hat", ["tracker", "bluffer", "counter"], 40, {}),
    "not_a_hat-selfplay": ("not_a_hat", ["selfplay", "careful"], 40, {"stakes": 1, "length": 40}),
    "not_a_hat-types": ("not_a_hat", ["typecast", "profiler"], 40, {"stakes": 1, "length": 40}),
    "not_a_hat-fixed": (
        "not_a_hat",
        ["habitual(lies=[0, 0.5], doubts=[0, 0.5])", "shill", "amnesiac(doubts=0.5)"],
        200,
        {"stakes": 2},
    ),
    "not_a_hat-carrier": (
        "not_a_hat",
        ["carrier", "carrier(names=3, doubts=0.5, checks=0.5, believes=none)", "carrier(believes=received)"],
        200,
        {"hand": 2},
    ),
    "not_a_hat-reader": ("not_a_hat", ["reader", "reader(context=12, doubts=0.5)", "bluffer"], 40, {}),
    "hats-expert": ("hats", ["expert", "greedy"], 20, {"players": 2}),
    "hats": ("hats", ["random", "greedy", "perfect", "bluffer", "ismcts(simulations=30)"], 60, {}),
    "hats-teams": ("hats", ["greedy", "bluffer", "ismcts(simulations=30)"], 24, {"players": 4}),
    "hats-trained": ("hats", ["trained", "greedy"], 20, {"players": 2}),
    "hat_game-random": ("hat_game", ["random"], 8, WORDS),
    "hat_game-words": ("hat_game", ["perfect", "forgetful(capacity=2)"], 4, WORDS),
    "hat_game-stranger": ("hat_game", ["stranger", "stranger(half=1)"], 4, WORDS),
}


def rows_of(case):
    game, bots, games, options = CASES[case]
    return hatsim.tournament(game, bots, games=games, seed=2026, **options).rows


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for case in CASES:
        if not (path := FOLDER / f"{case}.parquet").exists():
            rows_of(case).write_parquet(path)
