"""Each figure in the README is the one on the page that measured it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = " ".join((ROOT / "README.md").read_text("utf-8").split())


def rows_of(page):
    """The rows of all the page's tables, as dicts from a column's heading to the cell's text."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        headings, _, *rows = (cells_of(line) for line in table.splitlines())
        for row in rows:
            yield dict(zip(headings, row, strict=True))


def cells_of(line):
    return [cell.strip() for cell in line.split("|")[1:-1]]


def figure(page, column, where):
    """The first number in the column, from the one row whose cells match the patterns in `where`."""
    cells = []
    for row in rows_of(page):
        matches = [re.fullmatch(pattern, row.get(heading, "")) for heading, pattern in where.items()]
        if column in row and all(matches):
            cells.append(row[column])
    assert len(cells) == 1, f"{page} should have one row with {where} and the column {column!r}"
    number = re.search(r"-?\d[\d,.]*", cells[0])[0]
    return float(number.replace(",", ""))


def test_the_refusals_in_self_play():
    column = "Refusal rate when the receiver does not recall the card"
    rates = [figure("findings.md", column, {"Slots": "2", "Stakes": stakes}) for stakes in "012"]
    assert (
        f"remember two cards refuse {rates[0]:.0f}% of the claims that they cannot check when there are "
        f"no stakes, {rates[1]:.0f}% at stakes of 1, and {rates[2]:.0f}% at stakes of 2"
    ) in README


def test_the_scores_of_a_gru():
    from_reward = figure("leaderboard.md", "recall-easy", {"Agent": "gru-reward"})
    from_labels = figure("leaderboard.md", "recall-easy", {"Agent": "gru"})
    assert f"a GRU scores {from_reward:.2f} when it learns from reward, and {from_labels:.2f} when" in README


def test_the_gains_from_selfplay():
    def gain(training):
        where = {"Policy": r"\[?`selfplay`.*", "The attacker's training": training}
        return figure("training_results.md", "The attacker's gain", where)

    same_memory = gain("20 million decisions")
    recurrent = gain(".*--network gru.*")
    assert f"gains {same_memory:.2f} points a game from `selfplay` after 20 million decisions" in README
    assert f"which can keep notes, gains {recurrent:.2f}." in README


def test_the_win_rate_of_expert():
    where = {"Bot": "`expert`", "Strength": r".*ismcts\(simulations=100\).*"}
    rate = figure("training_results.md", "Strength", where)
    assert f"`expert` wins {rate:.0f}% of two-player games against a search with 100 simulations" in README


def test_the_speed_of_a_batch():
    where = {"Work": "`batch_env`, That's Not a Hat", "Against": "Pgx Leduc"}
    millions = figure("benchmarks.md", "Per second", where) / 1e6
    ratio = figure("benchmarks.md", "Ratio", where)
    assert f"plays {millions:.1f} million steps a second. That is {ratio:.1f} times as many" in README
