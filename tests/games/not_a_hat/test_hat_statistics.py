"""Every figure of a compiled tournament, worked out again from the text of its records."""

from collections import Counter, defaultdict

import numpy as np
import pytest

import hatsim
from hatsim.tournaments.planning import plan
from hatsim.tournaments.python_loop import GameRunner

BOTS = ["random", "bluffer(lies=0.2, memory=interference(rate=0.2, trust=0.8))", "bluffer", "counter"]
CAUSES = {None: "undeclared", "sincere": "misremembered", "guess": "forced_guess", "lie": "deliberate_lie"}
GAMES, PLAYERS, OPTIONS = 120, 4, {"rounds": 2, "max_passes": 14}


def passes_of(record):
    """Yields each pass by the rules, for a hand of one."""
    moves, notes = record["moves"], record.get("annotations") or [None] * len(record["moves"])
    said = iter(zip(moves[::2], notes[::2], moves[1::2], strict=True))
    for number, cards in enumerate(record["draws"]):
        columns, shop = cards[:PLAYERS], iter(cards[PLAYERS:])
        giver, gift, taken = number, next(shop), Counter()
        for claim, note, answer in said:
            receiver = (giver + (1 if gift.endswith(":L") else -1)) % PLAYERS
            _, name, tone = claim.split()
            is_false, cause = name != gift[:-2], CAUSES[(note or {}).get("intent")]
            yield giver, receiver, (number, gift), name, tone, cause, is_false, answer == "accept"
            if answer == "accept":
                giver, gift, columns[receiver] = receiver, columns[receiver], gift
                continue
            giver = giver if is_false else receiver
            taken[giver] += 1
            if taken[giver] == 3:
                break
            gift = next(shop)


def count_game(record, labels, counts):
    penalties, aliases = [0] * PLAYERS, {}
    for giver, receiver, card, name, tone, cause, is_false, is_accepted in passes_of(record):
        speaker, listener = counts[labels[giver]], counts[labels[receiver]]
        speaker.update(["claims", f"claims_{tone}"])
        speaker["known"] += cause != "undeclared"
        speaker["lies"] += cause == "deliberate_lie"
        if not is_accepted:
            penalties[giver if is_false else receiver] += 1
            listener.update(["refusals", "right" if is_false else "wrong"])
            speaker["caught"] += is_false
        if not is_false:
            aliases.pop(card, None)
            continue
        listener.update(["received", f"received_{cause}"])
        listener[f"right_{cause}"] += not is_accepted
        for suffix in ("", f"_{tone}", f"_{cause}", f"_to_{labels[receiver]}"):
            speaker[f"false{suffix}"] += 1
            speaker[f"accepted{suffix}"] += is_accepted
        if aliases.get(card, [None])[0] != name:
            aliases[card] = name, speaker
            speaker["names"] += 1
        aliases[card][1]["survived"] += is_accepted
    for seat, label in enumerate(labels):
        win = (penalties[seat] == min(penalties)) / penalties.count(min(penalties))
        margin = (sum(penalties) - penalties[seat]) / (PLAYERS - 1) - penalties[seat]
        counts[label].update({"seats": 1, "wins": win, "penalties": penalties[seat], "margin": margin})
        counts[seat]["wins"] += win


@pytest.fixture(scope="module")
def summary():
    return hatsim.tournament(bots=BOTS, games=GAMES, seed=3, **OPTIONS).summary


@pytest.fixture(scope="module")
def counts():
    schedule, counts = plan("not_a_hat", BOTS, GAMES, 3, OPTIONS), defaultdict(Counter)
    table, counters = GameRunner(schedule), np.zeros(1, schedule.setup.rules.COUNTERS)
    for number, line_up in enumerate(schedule.line_ups(range(schedule.deals)).tolist()):
        table.begin(number, line_up, counters)
        table.play_on()
        record = table.session.to_record()
        count_game(record, [BOTS[bot] for bot in line_up], counts)
        counts["lengths"][len(record["moves"])] += 1
        counts["table"]["capped"] += not record["result"]["winners"]
    return counts


def value_of(figure):
    return figure and figure["value"]


def ratio(counts, above, below):
    return pytest.approx(counts[above] / counts[below]) if counts[below] else None


@pytest.mark.parametrize("bot", BOTS)
def test_figures_by_bot(summary, counts, bot):
    definitions = {
        "win_rate": ("wins", "seats"),
        "mean_score": ("penalties", "seats"),
        "mean_margin": ("margin", "seats"),
        "mean_penalties": ("penalties", "seats"),
        "penalties_caught": ("caught", "seats"),
        "penalties_wrongly_refused": ("wrong", "seats"),
        "call_precision": ("right", "refusals"),
        "call_recall": ("right", "received"),
        "false_name_survival": ("survived", "names"),
        "known_intent": ("known", "claims"),
        "contradiction_rate": ("lies", "claims"),
    }
    for cause in ("misremembered", "forced_guess", "deliberate_lie"):
        definitions[f"call_recall_{cause}"] = f"right_{cause}", f"received_{cause}"
    for suffix in ("", "_confident", "_cautious", *(f"_{cause}" for cause in CAUSES.values())):
        claims = f"claims{suffix}" if suffix in ("_confident", "_cautious") else "claims"
        definitions[f"bluff_rate{suffix}"] = f"false{suffix}", claims
        definitions[f"bluff_success{suffix}"] = f"accepted{suffix}", f"false{suffix}"
    expected = {name: ratio(counts[bot], *parts) for name, parts in definitions.items()}
    if bot == "random":  # it declares nothing and has no memory, so why it speaks falsely is unknown
        expected |= {f"bluff_rate_{cause}": None for intent, cause in CAUSES.items() if intent}
        expected["contradiction_rate"] = None
    of_probes = ["probe_disagreement", "recall_accuracy", "recall_dont_know"]
    of_probes += [f"recall_accuracy_delay_{delay}" for delay in ("0", "1", "2_3", "4_7", "8_15", "16_up")]
    expected |= dict.fromkeys(of_probes)
    assert {name: value_of(figure) for name, figure in summary["bots"][bot].items()} == expected


def test_bluffer_against_caller(summary, counts):
    for bot in BOTS:
        for caller in BOTS:
            expected = ratio(counts[bot], f"accepted_to_{caller}", f"false_to_{caller}")
            assert value_of(summary["pairings"]["bluff_success"][bot][caller]) == expected


def test_figures_by_table(summary, counts):
    by_seat = [counts[seat]["wins"] / GAMES for seat in range(PLAYERS)]
    assert list(map(value_of, summary["win_rate_by_seat"])) == pytest.approx(by_seat)
    assert summary["games_by_length"] == {str(length): games for length, games in counts["lengths"].items()}
    assert summary["game_length"]["value"] == pytest.approx(sum(counts["lengths"].elements()) / GAMES)
    assert 0 < summary["capped"] == counts["table"]["capped"] < GAMES


def test_the_sample_has_every_cause_of_a_false_claim(counts):
    assert all(any(counts[bot][f"false_{cause}"] for bot in BOTS) for cause in CAUSES.values())
