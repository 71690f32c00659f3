"""What the last screen says of a game."""

import json

import pytest
from support import hat_record, play_randomly
from viewer_support import MARKUP, films_in, travelling_name
from visiting import Visitor, casual_link

import hatsim
from hatsim.games.not_a_hat.claims import claim_rows
from hatsim.web import recall
from hatsim.web.ending import ending_of, replay_page
from hatsim.web.recall import PlayedGame, recall_of

NAMES = ["Ada", "Bo", "Cy"]
BOTS = ["human", "careful(capacity=2)", "mine.py"]


def counts(found):
    return {row["delay"]: (row["right"], row["cases"]) for row in found["rows"]}


def one_pass(claim):
    """The gift is the duck."""
    return hat_record([claim, "accept"]) | {"players": BOTS}


def honest_game(seed=0, wrong_every=None):
    """Every claim is accepted. All are true, except for some of seat 0's."""
    game = hatsim.Game("not_a_hat", seed=seed, players=3, length=30)
    claims = 0
    while not game.is_over:
        view = game.view()
        if view.claim:
            game.play("accept")
            continue
        item = game._session.state["item"][view.gift.id]
        claims += view.seat == 0
        if view.seat == 0 and wrong_every and claims % wrong_every == 0:
            item = (item + 1) % len(view.objects)
        game.play(f"claim {view.objects[item]}")
    return PlayedGame(game.to_record() | {"players": BOTS}, 0)


def test_false_claims_are_told_apart_by_what_their_players_believed():
    claims = ending_of(PlayedGame(travelling_name(players=BOTS), 0), NAMES)["claims"]
    told = [
        (claim["step"], claim["truth"], claim["kind"], claim["was_refused"]) for claim in claims["untrue"]
    ]
    assert told == [(1, "duck", "Lie", False), (7, "duck", "Mistake", True)]
    assert claims["summary"].startswith("Of 4 claims, 2 were false.")
    assert claims["tally"][0] == ["", "Claims", "Lies", "Wrong guesses", "Mistakes", "Times caught"]
    totals = [sum(int(row[column]) for row in claims["tally"][1:]) for column in range(1, 6)]
    assert totals == [4, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("move", "note", "kinds"),
    [
        ("claim kite", None, ["Cause unknown"]),
        ("claim kite", {"intent": "unknown"}, ["Cause unknown"]),
        ("claim kite", {"intent": "guess"}, ["Wrong guess"]),
        ("claim duck", {"intent": "guess"}, []),
        ("claim duck", {"intent": "lie", "believed": "kite"}, ["Lie, true by chance"]),
    ],
)
def test_a_claim_is_called_a_lie_only_on_its_players_word(move, note, kinds):
    record = one_pass(move) | {"annotations": [note, None]}
    claims = ending_of(PlayedGame(record, 0), NAMES)["claims"]
    assert [claim["kind"] for claim in claims["untrue"]] == kinds


def test_the_opponents_are_named_and_a_users_file_is_not_run():
    opponents = ending_of(PlayedGame(travelling_name(players=BOTS), 0), NAMES)["opponents"]
    assert [(opponent["name"], opponent["bot"]) for opponent in opponents] == [
        ("Bo", BOTS[1]),
        ("Cy", BOTS[2]),
    ]
    assert [bool(opponent["about"]) for opponent in opponents] == [True, False]


def test_the_replay_has_both_names_as_text():
    game = PlayedGame(travelling_name(players=["human", "careful(capacity=2)", MARKUP]), 0)
    page = replay_page(game, NAMES)
    assert films_in(page)[0].seats[:2] == ["Ada (you)", "Bo (careful)"]
    assert "<img" not in page


@pytest.mark.parametrize(("name", "players"), [("hats", 2), ("hats", 4), ("hat_game", 4), ("not_a_hat", 3)])
def test_every_game_has_an_ending_that_agrees_with_its_winners(name, players):
    game = play_randomly(hatsim.Game(name, seed=1, players=players))
    record = game.to_record() | {"players": ["random"] * players}
    for seat in range(players):
        ending = json.loads(json.dumps(ending_of(PlayedGame(record, seat), list("ABCD")[:players])))
        assert ("won" in ending["headline"] or "win" in ending["headline"].split()) == (seat in game.winners)
        assert (ending["claims"] is not None) == (name == "not_a_hat")
        assert ending["sheet"] or name != "hats"


def test_without_questions_recall_is_the_share_of_true_claims():
    game = honest_game(wrong_every=2)
    own = [claim for claim in claim_rows(game.record) if claim["giver"] == 0]
    found = recall_of([game])
    assert (found["total"]["right"], found["total"]["cases"]) == ((len(own) + 1) // 2, len(own))
    assert sum(row["cases"] for row in found["rows"]) == len(own)
    assert "from your claims" in found["notes"][0]


def test_with_questions_a_lie_is_no_lapse_and_answers_count_too():
    record = one_pass("claim kite")
    notes = [{"probes": ["duck"], "believed": "duck", "intent": "lie"}, {"probes": [None]}]
    giver = hatsim.Game.from_record(hat_record()).to_move
    receiver = hatsim.Game.from_record(hat_record(["claim kite"])).to_move
    assert counts(recall_of([PlayedGame(record | {"annotations": notes}, giver)])) == {"0": (1, 1)}
    assert counts(recall_of([PlayedGame(record | {"annotations": notes}, receiver)])) == {"0": (0, 1)}
    assert counts(recall_of([PlayedGame(record, giver)])) == {"0": (0, 1)}
    assert recall_of([PlayedGame(record, receiver)]) is None


def test_games_are_pooled_only_with_those_measured_alike():
    games = [honest_game(seed) for seed in range(2)]
    asked = PlayedGame(one_pass("claim duck") | {"annotations": [{"probes": [None]}] * 2}, 0)
    hats = PlayedGame(hatsim.Game("hats", seed=0).to_record(), 0)
    pooled = recall_of([games[0], asked, hats, games[1]])
    assert pooled["total"]["cases"] == sum(recall_of([game])["total"]["cases"] for game in games)
    assert pooled["summary"].startswith("In 2 games")


def test_the_bots_figures_are_what_a_seat_with_such_a_memory_is_shown():
    game = honest_game(wrong_every=3)
    own = [claim for claim in claim_rows(game.record) if claim["giver"] == 0]
    found = recall_of([game])["total"]["slots"]
    for slots, share in zip(recall.SLOTS, found, strict=True):
        memory = [f"slots(capacity={slots}, sealed=false)", "none", "none"]
        hits = []
        for claim in own:
            before = dict(game.record, moves=game.record["moves"][: claim["move"] - 1], result=None)
            for seed in range(100, 112):
                gift = hatsim.Game.from_record(before, seed=seed, memory=memory).view().gift
                hits.append(gift.recalled == claim["truth"])
        assert share == pytest.approx(sum(hits) / len(hits), abs=0.12)
    assert found[0] < found[1] < found[2] < 1


def test_one_case_tells_nobody_from_any_bot_and_many_do():
    giver = hatsim.Game.from_record(hat_record()).to_move
    one = recall_of([PlayedGame(one_pass("claim duck"), giver)])
    assert "too few cases to tell you from a bot with 1, 2 or 3 slots" in one["summary"]
    many = recall_of([honest_game(seed) for seed in range(5)])
    assert "better than a bot with 1, 2 or 3 slots" in many["summary"]


def test_a_visitors_games_are_pooled_as_long_as_their_records_are_there(tmp_path):
    with casual_link(tmp_path, game="not_a_hat", seed=1, options={"players": 2, "length": 6}) as link:
        visitor = Visitor(link)
        for _ in range(2):
            visitor.play_until("over")
        assert visitor.get("ending")["recall"]["summary"].startswith("In 2 games")
        assert visitor.get("ending?game=1")["recall"]["summary"].startswith("In this game")
        (tmp_path / "records/001.json").unlink()
        assert visitor.get("ending")["recall"]["summary"].startswith("In this game")
