"""Two games that differ only in what a seat cannot see give its browser the very same bytes.

The twins also differ in their seeds and their bots' names. Planted leaks show that the comparison can fail.
"""

import json

import pytest
from support import hat_record
from viewer_secrets import TWINS, hats_with_unseen_cards_exchanged
from visiting import Visitor, serving

from hatsim import Decision
from hatsim.bots.seats import Seats
from hatsim.core.records import parse_record
from hatsim.core.replay import replay_steps, replayed, setup_of
from hatsim.core.session import Session
from hatsim.engine.view import scene_of
from hatsim.web import screens
from hatsim.web.programme import Deal, GamePlan
from hatsim.web.protocol import Notice
from hatsim.web.visit import Visit


class Scripted:
    """Makes a seat's moves of a record. Then it fails, with an error that is full of secrets."""

    def __init__(self, decisions, secrets):
        self.decisions = list(decisions)
        self.secrets = secrets

    def act(self, view, rng):
        if not self.decisions:
            raise RuntimeError(self.secrets)
        return self.decisions.pop(0)


def decisions_by_seat(record):
    parsed = parse_record(record)
    session = Session(setup_of(parsed, {}), 0)
    decisions = [[] for _ in range(session.players)]
    for number in replay_steps(session, parsed):
        if number < len(parsed.moves):
            decisions[session.mover].append(
                Decision(parsed.moves[number], **parsed.annotations.get(number, {}))
            )
    return decisions


class RecordedGame:
    """A programme of one game, which goes as a record says. It offers all that a page can ask for."""

    games = 1

    def __init__(self, record, seat, seed, folder):
        self.code = f"seat{seat}-seed{seed}"
        self.record = record
        self.seat = seat
        self.seed = seed
        self.path = folder / f"{self.code}.json"
        self.decisions = decisions_by_seat(record)

    def plan(self, number):
        offers = {"asks_beliefs": True, "is_guided": True}
        return GamePlan(deal=self.deal, record=self.path, welcome=Notice(title="Twins"), pace=0, **offers)

    def deal(self, random_seed, is_guided):
        opening = self.record | {"moves": [], "annotations": None, "result": None}
        session = replayed(parse_record(opening), self.seed, {})
        labels = [f"bot of {self.code}"] * session.players
        seats = Seats([Scripted(decisions, self.record) for decisions in self.decisions], labels)
        seats.begin(session, range(session.players))
        return Deal(session, seats, self.seat, labels)

    def reveals(self, number, played):
        return True

    def farewell(self):
        return Notice(title="Goodbye")


def traffic(link, moves):
    """Returns every answer up to the record's end, for a visitor who reloads and pries at each step."""
    visitor = Visitor(link)
    moves = list(moves)
    answers = []

    def noted(answer):
        headers = [header for header in answer.headers.items() if header[0] != "date"]
        answers.append((answer.status, headers, answer.body))
        return answer

    screen = visitor.get("state")
    while screen["stage"] != "over":
        if screen["stage"] == "move":
            noted(visitor.request("GET", "ending"))
            noted(visitor.request("GET", "replay?game=1"))
            assert noted(visitor.post("move", screen, move="noop")).status == 422
            if not moves:
                break
            answer = visitor.post("move", screen, move=moves.pop(0))
        elif screen["stage"] == "belief":
            answer = visitor.post("belief", screen, answer=None)
        else:
            answer = visitor.post("start" if screen["stage"] == "welcome" else "next", screen)
        if noted(answer).status == 500:  # The next bot has no move left.
            break
        screen = answer.json()
        noted(visitor.request("GET", "state"))
    assert not moves
    return answers


def twin_traffic(one, other, seats, folder):
    """Plays both records in each of the seats. Returns, by seat, the traffic of each."""
    games = []
    for seat in seats:
        games += [RecordedGame(one, seat, 1, folder), RecordedGame(other, seat, 2, folder)]
    by_seat = {seat: [] for seat in seats}
    with serving(games, folder) as links:
        for game in games:
            moves = [decision.move for decision in game.decisions[game.seat]]
            by_seat[game.seat].append(traffic(links[game.code], moves))
    return by_seat


def blind_seats(one, other, seats, folder):
    by_seat = twin_traffic(one, other, seats, folder)
    return [seat for seat, (first, second) in by_seat.items() if first == second]


@pytest.mark.parametrize("secret", ["a swap", "a foul"])
def test_a_seat_is_sent_nothing_of_what_others_do_in_secret(secret, tmp_path):
    twins = TWINS[secret]()
    assert blind_seats(twins.one, twins.other, [0, 1], tmp_path) == [1]


@pytest.mark.slow
@pytest.mark.parametrize("secret", [secret for secret in TWINS if "false claim" not in secret])
def test_only_the_seats_in_the_know_are_sent_anything_different(secret, tmp_path):
    twins = TWINS[secret]()
    seats = range(min(4, len(decisions_by_seat(twins.one))))
    # Nothing of a declaration is sent, and here the seat that would know it is the person's.
    expected = seats if "declaration" in secret else [seat for seat in twins.blind_seats if seat in seats]
    assert blind_seats(twins.one, twins.other, seats, tmp_path) == list(expected)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "seat"), [(2, 1), (3, 2), (4, 0)])
def test_in_hats_no_unseen_card_is_sent_up_to_the_last_turn(players, seat, tmp_path):
    one, other = hats_with_unseen_cards_exchanged(players, seat, seed=seat)
    assert one["draws"] != other["draws"]
    assert blind_seats(one, other, [seat], tmp_path) == [seat]


def other_cards_same_words():
    """Two laps with stakes, in which every claim is true. In the twin, all cards differ and all are false."""
    shop = ["clock:R", "acorn:L"]
    moves = []
    for name in ["duck", "hourglass", "football", "hat"] * 2:
        moves += [f"claim {name}", "accept"]
    one = hat_record(moves, ["hourglass:L", "football:L", "hat:L", "duck:L", *shop], stakes=1)
    other = hat_record(moves, ["candle:L", "flag:L", "rope:L", "harp:L", *shop], stakes=1)
    return one, other


def once_all_are_hidden(answers):
    """Returns the answers after the last beat that shows a card. The first of them is a reload."""
    beats = [json.loads(body).get("beat") for _, _, body in answers]
    showing = [index for index, beat in enumerate(beats) if beat and beat["event"].get("shown")]
    return answers[showing[-1] + 1 :]


def hidden_traffic(seat, folder):
    first, second = twin_traffic(*other_cards_same_words(), [seat], folder)[seat]
    assert first != second
    return once_all_are_hidden(first), once_all_are_hidden(second)


@pytest.mark.parametrize("seat", [0, 2])
def test_a_card_that_was_turned_over_is_never_sent_again_nor_whether_a_claim_was_true(seat, tmp_path):
    first, second = hidden_traffic(seat, tmp_path)
    assert len(first) > 20
    assert first == second


def true_table(table):
    return str(scene_of(table.view(), table.names, table.session.state))


LEAKS = {
    "the true table": true_table,
    "the seed": lambda table: str(table.session.seed),
    "the bots' names": lambda table: str(table.record()["players"]),
    "the first events": lambda table: " ".join(moment.beat.line for moment in table.moments[:3]),
    "the unsettled stakes": lambda table: str(table.session.state["unsettled"]),
}


@pytest.mark.slow
@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_that_is_planted_in_reloads_alone_is_found(leak, monkeypatch, tmp_path):
    state = Visit.state

    def leaky_state(visit):
        screen = state(visit)
        if screen.table:
            screen.table.caption += LEAKS[leak](visit.table)
        return screen

    monkeypatch.setattr(Visit, "state", leaky_state)
    first, second = hidden_traffic(0, tmp_path)
    assert first != second


@pytest.mark.parametrize("secret", ["a swap", "a foul"])
def test_a_planted_leak_of_the_true_table_is_found_in_the_other_games(secret, monkeypatch, tmp_path):
    facts = screens.facts

    def leaky_facts(table, *arguments):
        return facts(table, *arguments).model_copy(update={"title": true_table(table)})

    monkeypatch.setattr(screens, "facts", leaky_facts)
    twins = TWINS[secret]()
    assert blind_seats(twins.one, twins.other, twins.blind_seats[:1], tmp_path) == []
