"""The order in which a participant meets the conditions. It does not depend on how many take part."""

import random

ORDERS = ("fixed", "random", "counterbalanced")
DESIGNS = ("within", "between")


def balanced_orders(conditions: int) -> list[list[int]]:
    """Returns the rows of Williams's Latin square.

    Each condition takes each place, and follows each other one, equally often.
    For that, an odd number of conditions needs every row backwards too.
    """
    first_row = []
    for place in range(conditions):
        step = (place + 1) // 2
        first_row.append(step if place % 2 else -step)  # 0, 1, -1, 2, -2 ...
    rows = []
    for shift in range(conditions):
        row = [(number + shift) % conditions for number in first_row]
        rows.append(row)
        if conditions % 2 and conditions > 1:
            rows.append(row[::-1])
    return rows


def order_of(participant: int, conditions: int, design: str, order: str, seed: int) -> list[int]:
    """Returns the numbers of the conditions that a participant plays. All numbers count from 0."""
    numbers = list(range(conditions))
    if design == "between":
        # Each block of participants has every condition once, so that the groups stay equal.
        block, place = divmod(participant, conditions)
        if order == "random":
            random.Random(f"{seed} block {block}").shuffle(numbers)
        return [numbers[place]]
    if order == "counterbalanced":
        rows = balanced_orders(conditions)
        return rows[participant % len(rows)]
    if order == "random":
        random.Random(f"{seed} participant {participant}").shuffle(numbers)
    return numbers
