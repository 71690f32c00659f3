"""A reader who has only the text of a prompt can work out every score.

Each reader below applies a rule only after it has found the sentence that states it, and takes its numbers
from there. It uses nothing of hatsim's.
"""

import json
import random
import re
from pathlib import Path

import pytest

import hatsim
from hatsim import prose

CASES = Path(__file__).parents[1] / "cases"


class Prompt:
    def __init__(self, view, events):
        self.rules = prose.rules(view)
        before, _, after = prose.prompt(view, events).partition("Table:\n")
        self.events = before.strip().splitlines()[1:]
        _, self.middle, *rest = after.splitlines()
        self.rows = [row for row in rest if re.match(r"[> ] player_", row)]
        self.players = [re.search(r"player_\d+", row)[0] for row in self.rows]

    def says(self, pattern):
        return re.search(pattern, self.rules) is not None

    def rule(self, pattern):
        """Fails unless the rules say this, and returns the number in it, if there is one."""
        found = re.search(pattern, self.rules)
        assert found, f"the rules do not say: {pattern}"
        return int(found[1]) if found.groups() else None


def last_prompt(game, choose):
    """Plays a game to its end, and returns seat 0's prompt with all the events that it was told."""
    events = []
    while not game.is_over:
        if game.to_move == 0:
            events += prose.events(game.view())
        game.play(choose(game.view()))
    return Prompt(game.view(0), events + prose.events(game.view(0)))


def cards_in(row, title):
    found = re.search(rf"{title}: ((?:[\[(][^\])]*[\])] ?)*)", row)
    return re.findall(r"[\[(]([^\])]*)[\])]", found[1]) if found else []


class HatReader:
    """Follows the cards of That's Not a Hat. It ignores the verdicts, and the scores on the table."""

    def __init__(self, prompt):
        self.prompt = prompt
        self.hand = prompt.rule(r"dealt a column of (\d+) card")
        self.limit = prompt.rule(r"round ends when someone has taken (\d+) penalt")
        self.length = prompt.rule(r"(?:or after|If it reaches) (\d+) pass")
        self.rounds = prompt.rule(r"The game has (\d+) round")
        self.stakes = 0
        if prompt.says("false claim that is accepted"):
            self.stakes = prompt.rule(r"takes (\d+) off the giver's score and adds \1 to the receiver's")
        self.scores = dict.fromkeys(prompt.players, 0)
        self.is_round_over = True
        self.is_cut_off = False
        for event in prompt.events:
            if not self.is_cut_off:
                self.read(event)

    def read(self, event):
        assert self.is_round_over == (event == "The cards are dealt.")
        if self.is_round_over:
            self.deal()
            return
        who, verb = re.match(r"(\w+) (\w+)", event).groups()
        getattr(self, verb)(who, event)

    def deal(self):
        self.columns = {player: [None] * self.hand for player in self.scores}
        self.penalties = dict.fromkeys(self.scores, 0)
        self.passes = 0
        self.rounds -= 1
        self.is_round_over = False

    def draws(self, who, event):
        self.gift = re.search(r"draws (.+) and turns it face down; it points (\w+)", event).groups()
        if not self.prompt.says("That card is their gift"):
            self.prompt.rule(
                "It joins the end of their column, and their oldest card, face down, is their gift"
            )
            self.keep(who)

    def turns(self, who, event):
        assert self.gift is None
        self.gift = re.search(r"turns (.+) face down; it points (\w+)", event).groups()

    def keep(self, who):
        self.columns[who].append(self.gift)
        self.gift = self.columns[who].pop(0)

    def gives(self, who, event):
        self.prompt.rule("Left points at the next player in the table's list and right at the one before")
        self.prompt.rule("tone, but it changes no rule and no score")
        receiver, self.claim = re.search(r"to (\w+) and claims (.+) \(", event).groups()
        players = self.prompt.players
        step = 1 if self.gift[1] == "left" else -1
        assert receiver == players[(players.index(who) + step) % len(players)]
        self.giver = who

    def accepts(self, who, event):
        self.prompt.rule(
            "joins the end of their column. Their oldest card .* is the gift that they give next"
        )
        if self.claim != self.gift[0]:
            self.scores[self.giver] -= self.stakes
            self.scores[who] += self.stakes
        self.keep(who)
        self.count_pass()

    def refuses(self, who, event):
        self.prompt.rule(
            "If the claim was false the giver takes it as a penalty, and if it was true the receiver"
        )
        loser = who if self.claim == self.gift[0] else self.giver
        self.penalties[loser] += 1
        self.scores[loser] += self.prompt.rule(r"Each penalty adds (\d+) to your score")
        self.count_pass()

    def count_pass(self):
        self.prompt.rule("A claim and its answer are one pass")
        self.passes += 1
        is_lost = max(self.penalties.values()) == self.limit
        self.is_round_over = is_lost or self.passes == self.length
        self.is_cut_off = self.is_round_over and not is_lost and self.prompt.says("the game is cut off")

    def result(self):
        assert self.is_round_over
        scores = list(self.scores.values())
        if self.is_cut_off:
            return scores, []
        assert self.rounds == 0
        self.prompt.rule("The lowest score wins, and a tie is a shared win")
        return scores, [seat for seat, score in enumerate(scores) if score == min(scores)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 2, "items": 8, "penalties": 2, "rounds": 3},
        {"players": 3, "items": 12, "stakes": 2, "passes": "oldest", "rounds": "match"},
        {"players": 5, "items": 24, "hand": 2, "stakes": 1, "length": 12, "first": 3},
        {"players": 3, "items": 26, "hand": 2, "passes": "oldest", "arrows": "white", "stakes": 5},
        {"items": 14, "stakes": 1, "rounds": 2, "max_passes": 15},
    ],
    ids=str,
)
def test_thats_not_a_hat(options):
    rng = random.Random(1)

    def choose(view):
        if view.claim:
            return "refuse" if rng.random() < 0.4 else "accept"
        return rng.choice(view.legal_moves)

    for seed in range(25):
        game = hatsim.Game("not_a_hat", seed=seed, **options)
        assert HatReader(last_prompt(game, choose)).result() == (game.scores, game.winners)


def hats_points(prompt, row):
    spaces = [card[0] for card in cards_in(prompt.middle, "spaces")]
    collected = cards_in(row, "collection")
    prompt.rule("scores the number of the lowest space that then shows its type, or 0")
    points = sum(spaces.index(card[0]) + 1 for card in collected if card[0] in spaces)
    points += len(cards_in(row, "black hats")) * prompt.rule(r"Each black hat scores (\d+)")
    prompt.rule("Add the values of your face-up collected cards of its type, and take off its own value")
    [favourite] = cards_in(row, "favourite")
    return points + sum(int(card[1]) for card in collected if card[0] == favourite[0]) - int(favourite[1])


def cookie_holder(prompt):
    prompt.rule("the most different types. Black hats count as one more type")
    prompt.rule("face-up collected cards from the lowest up: the first lower value wins")
    prompt.rule("having a card left to compare beats having none")
    prompt.rule("If they are still tied, nobody gets the cookie")
    claims = []
    for row in prompt.rows:
        collected = cards_in(row, "collection")
        types = len({card[0] for card in collected}) + bool(cards_in(row, "black hats"))
        claims.append((types, sorted((-int(card[1]) for card in collected), reverse=True)))
    return claims.index(max(claims)) if claims.count(max(claims)) == 1 else None


def hats_result(prompt):
    scores = [hats_points(prompt, row) for row in prompt.rows]
    holder = cookie_holder(prompt)
    if holder is not None:
        scores[holder] += prompt.rule(r"Cookie: (\d+) points")
    sides = [[seat] for seat in range(len(scores))]
    if prompt.says("The first and third players in the list are partners"):
        prompt.rule("Partners add their scores, and their black hats")
        sides = [[0, 2], [1, 3]]
    prompt.rule("highest score wins. A tie goes to the most black hats, then to the holder of the cookie")
    prompt.rule("and is then shared")

    def merit(side):
        black_hats = sum(len(cards_in(prompt.rows[seat], "black hats")) for seat in side)
        return sum(scores[seat] for seat in side), black_hats, holder in side

    best = max(map(merit, sides))
    return scores, sorted(seat for side in sides if merit(side) == best for seat in side)


def test_hats_with_every_kind_of_tie():
    for line in (CASES / "hats.jsonl").read_text().splitlines():
        record = json.loads(line)
        game = hatsim.Game.from_record(record)
        if game.is_finished:
            result = record["result"]
            assert hats_result(Prompt(game.view(0), [])) == (result["scores"], result["winners"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_hats_and_its_deck(players):
    rng = random.Random(players)
    for seed in range(15):
        game = hatsim.Game("hats", seed=seed, players=players)
        pile = game.view().pile_size
        prompt = last_prompt(game, lambda view: rng.choice(view.legal_moves))
        assert hats_result(prompt) == (game.scores, game.winners)
    prompt.rule("each player is dealt nine")
    last_type = re.search(r"each value from 1 to 6 in each type from A to (\w)", prompt.rules)[1]
    deck = prompt.rule(r"The deck has (\d+) cards")
    assert deck == 6 * ("ABCDEFG".index(last_type) + 1)
    assert deck == prompt.rule(r"The spaces 1 to (\d)") + 9 * players + pile


def hat_game_result(prompt):
    prompt.rule("each player's row has their team")
    teams = [re.search(r"team (\d+)", row)[1] for row in prompt.rows]
    team_of = dict(zip(prompt.players, teams, strict=True))
    cost = 0
    if not prompt.says("Neither costs a point|costs no point"):
        cost = prompt.rule(r"After a skip or a foul .* Each costs the team (\d+) point")
    points = dict.fromkeys(teams, 0)
    for event in prompt.events:
        who = event.split()[0]
        if event.endswith(": right."):
            points[team_of[who]] += prompt.rule(r"A right guess scores (\d+) point for the team")
        elif event in (f"{who} skips.", f"{who} fouls."):
            points[team_of[who]] -= cost
    scores = [points[team] for team in teams]
    prompt.rule("The team with the most points wins, and a tie is a shared win")
    return scores, [seat for seat, score in enumerate(scores) if score == max(scores)]


@pytest.mark.parametrize(
    "options",
    [{}, {"skips": "minus", "players": 7, "teams": 3}, {"skips": "none", "rounds": 2, "carry_time": False}],
    ids=str,
)
def test_the_hat_game(options):
    rng = random.Random(2)

    def choose(view):
        if view.slip and "wait" not in view.legal_moves and "done" not in view.legal_moves:
            fair_clue = "[flap arms]" if view.phase == 3 else "something"
            skip = ["skip"] if "skip" in view.legal_moves else []
            return rng.choice([f"clue {view.slip}", *skip, *[f"clue {fair_clue}"] * 4])
        return rng.choice(view.legal_moves)

    small = {"vocabulary": 8, "words_per_player": 1, "turn_seconds": 20, "max_turns": 3}
    for seed in range(6):
        game = hatsim.Game("hat_game", seed=seed, **small, **options)
        assert hat_game_result(last_prompt(game, choose)) == (game.scores, game.winners)


@pytest.mark.parametrize(
    "memory", ["none", "perfect", "slots(capacity=2, sealed=false)", "slots(capacity=2, sealed=true)"]
)
def test_the_rules_explain_just_the_memory_that_a_seat_has(memory):
    prompt = Prompt(hatsim.Game(seed=1, memory=memory).view(), [])
    shows_recall = re.search(r"\(\w[^)]*\?, (left|right)\)", prompt.middle) is not None
    assert prompt.says(r"\(duck\?, left\) is a face-down card that you recall") == shows_recall
    assert prompt.says("the events name no objects") == memory.startswith("slots")
    assert prompt.says("Names are sealed") == ("sealed=true" in memory)
