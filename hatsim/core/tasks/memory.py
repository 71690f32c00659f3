"""The ladder of memory tasks, and their twins with the hidden cards given."""

from dataclasses import replace
from typing import Any

from hatsim.core.tasks.task import FIRST_SEED, Task

_MEMORY: dict[str, Any] = {
    "game": "not_a_hat",
    "group": "memory",
    "memory": "none",
    "naive": "amnesiac(doubts=1)",
    "strong": "perfect",
    "reader": "reader",
    "training": {"network": "gru"},
}
MEMORY_TASKS = [
    Task(
        name="recall-tiny",
        measures="Memory: five cards that go round between two players",
        options={"players": 2, "hand": 2, "items": 5, "penalties": 1, "length": 9, "rounds": 2},
        seed=FIRST_SEED + 8,
        opponent="perfect",
        model_games=30,
        cards=5,
        # With no labels, the usual rate settles early on a few of the names.
        **dict[str, Any](
            _MEMORY,
            naive="amnesiac",
            training={"network": "gru", "tune": {"learning_rate": 0.003, "entropy": 0.05}},
        ),
    ),
    Task(
        name="recall-easy",
        measures="Memory: four cards of a deck of 16, at a table of three",
        options={"players": 3, "items": 16},
        seed=FIRST_SEED,
        opponent="careful(capacity=3)",
        model_games=30,
        cards=4,
        **_MEMORY,
    ),
    Task(
        name="recall-medium",
        measures="Memory: five cards of the full deck, at a table of four",
        options={"players": 4},
        seed=FIRST_SEED + 1,
        opponent="careful(capacity=4)",
        model_games=32,
        cards=5,
        **_MEMORY,
    ),
    Task(
        name="recall-hard",
        measures="Memory: 17 cards of the full deck, at a table of eight",
        options={"players": 8, "hand": 2, "penalties": 4},
        seed=FIRST_SEED + 2,
        opponent="careful(capacity=14)",
        model_games=16,
        cards=17,
        **_MEMORY,
    ),
    Task(
        name="shell-game",
        measures="Following cards as they move, while the others name them at random",
        options={"players": 4, "penalties": 10, "passes": "oldest"},
        seed=FIRST_SEED + 3,
        opponent="shill(checks=0.1)",
        model_games=16,
        cards=5,
        is_hearsay_useful=False,
        **dict[str, Any](
            _MEMORY, naive="amnesiac(doubts=0.7, listens=false)", reader="reader(listens=false)"
        ),
    ),
    Task(
        name="shell-game-long",
        measures="Following 13 cards lap after lap, while the others name them at random",
        options={"players": 6, "hand": 2, "penalties": 8, "passes": "oldest"},
        seed=FIRST_SEED + 9,
        opponent="shill(checks=0.2)",
        model_games=12,
        cards=13,
        is_hearsay_useful=False,
        # Refusing ends the game before the far seats fall behind, so the strong reference never does.
        **dict[str, Any](
            _MEMORY,
            naive="amnesiac(doubts=0.5, listens=false)",
            strong="habitual(memory=perfect, checks=0)",
            reader="reader(listens=false, checks=0, doubts=1)",
        ),
    ),
]
TWINS = [
    replace(
        task,
        name=f"{task.name}-twin",
        measures=f"{task.name} with the hidden cards given",
        group=None,
        reward="win",
        memory="perfect",
        fixes_memory=True,
        cards=0,
        reader=None,
        twin_of=task.name,
        training={},
    )
    for task in MEMORY_TASKS
]
