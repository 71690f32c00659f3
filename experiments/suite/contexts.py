"""Measures what a flawless reader scores in each memory task, by the events that it is shown.

python experiments/suite/contexts.py
"""

from hatsim.core.tasks import GROUPS
from hatsim.suite.reader import default_context, reader_score

GAMES = 400
SHORT_CONTEXT = 40


def main() -> None:
    for task in GROUPS["memory"]:
        for context in (default_context(task), SHORT_CONTEXT):
            score = reader_score(task, context, GAMES)
            assert score is not None
            interval = f"{score['low']:z.2f} to {score['high']:z.2f}"
            print(f"{task}, context={context}: {score['value']:z.2f} ({interval})")


if __name__ == "__main__":
    main()
