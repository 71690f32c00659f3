"""A visitor's games, through the protocol: what is sent, what is saved, and what a restart keeps."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from visiting import Visitor, casual_link, serving, simple_move

import hatsim
from hatsim import prose
from hatsim.core.records import read_records
from hatsim.envs.single_seat import SeatEnv
from hatsim.util.errors import HatsimWarning, InputError
from hatsim.web.casual import CasualPlay, CasualTable

SEED = 918273645
HAT = {"game": "not_a_hat", "seed": SEED, "seat": 0, "bots": ["bluffer"]}
LONG_HAT = HAT | {"options": {"penalties": 6}}


def record_in(folder, name="001.json"):
    return read_records(folder / "records" / name)[0]


def without_times(record):
    notes = [note or {} for note in record.get("annotations", [])]
    kept = [{key: value for key, value in note.items() if "seconds" not in key} for note in notes]
    return record | {"annotations": kept}


class Tallying:
    """A bot whose moves depend on all that it has seen, and on its random stream."""

    def __init__(self):
        self.tally = 0

    def act(self, view, rng):
        self.tally += len(view.events) + int(rng.integers(100))
        return hatsim.Decision(
            view.legal_moves[self.tally % len(view.legal_moves)], reasoning=str(self.tally)
        )


class Guest(CasualPlay):
    """Two games, which ask for beliefs, and whose endings wait for the last."""

    games = 2

    def __init__(self, code, folder, **table):
        super().__init__(CasualTable(**(HAT | table)), folder / code, pace=0)
        self.code = code

    def plan(self, number):
        return replace(super().plan(number), asks_beliefs=True, may_leave=False)

    def reveals(self, number, played):
        return played == self.games


@pytest.mark.parametrize(
    "table",
    [
        HAT,
        {"game": "hats", "bots": ["greedy"]},
        {"game": "hat_game", "bots": ["random"], "options": {"words_per_player": 1, "max_turns": 6}},
    ],
    ids=lambda table: table["game"],
)
def test_a_whole_game_names_no_bot_and_no_seed_and_leaves_a_record(tmp_path, run, table):
    with casual_link(tmp_path / "play", **(table | {"seed": SEED})) as link:
        visitor = Visitor(link)
        screens = visitor.play_until("over")
        assert visitor.get("ending")["opponents"][0]["bot"] == table["bots"][0]
    for screen in screens:
        del screen["game"]["rules"]  # They may speak of bluffers or of random draws.
    assert not re.search(rf"{SEED}|\b{table['bots'][0]}\b", json.dumps(screens))
    record = record_in(tmp_path / "play")
    assert record["players"][screens[-1]["game"]["seat"]] == "human"
    assert run("replay", "play/records/001.json")[0] == 0


def test_report_reads_the_records_also_after_a_guided_game(tmp_path, run):
    with casual_link(tmp_path / "play", **HAT) as link:
        visitor = Visitor(link)
        guided = visitor.send("start", visitor.get("state"), guided=True)
        tips = [tip for screen in [guided, *visitor.play_until("over", guided)] for tip in screen["tips"]]
        assert visitor.request("GET", "replay").status == 200
        assert not any(screen["tips"] for screen in visitor.play_until("over"))
    assert len(tips) == len(set(tips)) > 0
    assert [path.name for path in (tmp_path / "play" / "guided").iterdir()] == ["001.json"]
    status, output, _ = run("report", "play/records")
    assert status == 0
    assert "human" in output


def test_the_beats_are_the_terminals_sentences_once_each_and_in_order(tmp_path):
    with casual_link(tmp_path, **LONG_HAT) as link:
        screens = Visitor(link).play_until("over")
    record = record_in(tmp_path)
    env = SeatEnv("not_a_hat", opponents="bluffer", seat=0, penalties=6)
    env.reset(seed=SEED)
    game = env.game
    names = screens[0]["game"]["names"]
    names[0] += " (you)"
    expected = prose.events(game.view(0), names)
    while not game.is_over:
        env.step(record["moves"][len(game.to_record()["moves"])])
        expected += prose.events(game.view(0), names)
    assert [screen["beat"]["line"] for screen in screens if screen["beat"]] == expected


def test_a_reload_shows_no_card_that_is_face_down(tmp_path):
    with casual_link(tmp_path, **LONG_HAT) as link:
        visitor = Visitor(link)
        screen = visitor.get("state")
        checked = 0
        while screen["stage"] != "over":
            before = screen
            screen = visitor.act(screen)
            assert visitor.get("state") == screen | {"beat": None}
            if screen["beat"] and screen["beat"]["event"]["kind"] in ("draw", "turn"):
                hidden = json.dumps(screen["beat"]["event"]["shown"])
                assert hidden not in json.dumps(visitor.get("state"))
                assert hidden not in json.dumps(visitor.act(before))  # the same request again
                checked += 1
    assert checked > 5


def test_simultaneous_clicks_play_once_and_the_move_is_saved_by_then(tmp_path):
    with casual_link(tmp_path, **HAT) as link, ThreadPoolExecutor(4) as pool:
        visitor = Visitor(link)
        turn = visitor.play_until("move")[-1]
        moves_before = record_in(tmp_path)["moves"]
        answers = list(pool.map(visitor.act, [turn] * 4))
        assert len(record_in(tmp_path)["moves"]) == len(moves_before) + 1
    assert sum(answer["beat"] is not None for answer in answers) == 1
    assert {answer["step"] for answer in answers} == {turn["step"] + 1}


@pytest.mark.parametrize("bot", ["bluffer", Tallying()], ids=["compiled", "python"])
def test_restarts_change_neither_the_screens_nor_the_record(tmp_path, bot):
    def guest(folder):
        return [Guest("a", tmp_path / folder, bots=[bot], options={"penalties": 5})]

    with serving(guest("whole"), tmp_path / "whole") as links:
        expected = Visitor(links["a"]).play_until("over")
    seen = []
    secrets = set()
    for stage in ("watching", "belief", "move", "watching", "move", "over"):
        with serving(guest("broken"), tmp_path / "broken") as links:
            visitor = Visitor(links["a"])
            secrets.add(visitor.address.path)
            seen += visitor.play_until(stage)
    assert seen == expected
    assert len(secrets) == 1
    assert without_times(record_in(tmp_path / "broken/a")) == without_times(record_in(tmp_path / "whole/a"))


def test_the_saved_moves_of_an_unrepeatable_bot_stand(tmp_path):
    class Fickle:
        choice = 0

        def act(self, view, rng):
            return view.legal_moves[Fickle.choice]

    guests = [Guest("a", tmp_path, bots=[Fickle()], seat=2)]
    with serving(guests, tmp_path) as links:
        turn = Visitor(links["a"]).play_until("belief")[-1]
    Fickle.choice = -1
    with serving(guests, tmp_path) as links, pytest.warns(HatsimWarning, match="does not repeat"):
        assert Visitor(links["a"]).get("state") == turn


def test_beliefs_and_times_are_recorded_but_no_time_across_a_reload(tmp_path):
    with serving([Guest("a", tmp_path, **LONG_HAT)], tmp_path) as links:
        visitor = Visitor(links["a"])
        question = visitor.play_until("belief")[-1]
        assert visitor.post("move", question, move="accept").status == 409
        assert visitor.post("belief", question, answer="<no object>").status == 422
        visitor.act(visitor.send("belief", question, answer="duck"))
        timed = record_in(tmp_path / "a")["annotations"][-1]
        visitor.play_until("move")
        visitor.act(visitor.get("state"))
        reloaded = record_in(tmp_path / "a")["annotations"][-1]
    assert timed["probes"] == ["duck"]
    assert {"seconds", "belief_seconds"} <= timed.keys()
    assert reloaded["probes"] == [None]
    assert "seconds" not in reloaded


def test_an_illegal_move_changes_nothing(tmp_path):
    with casual_link(tmp_path, **HAT) as link:
        visitor = Visitor(link)
        turn = visitor.play_until("move")[-1]
        answer = visitor.post("move", turn, move="claim nothing-of-the-kind")
        assert answer.status == 422
        assert "nothing-of-the-kind" in answer.json()["error"]
        assert visitor.get("state") == turn


def test_endings_wait_until_the_programme_reveals_them(tmp_path):
    with serving([Guest("a", tmp_path)], tmp_path) as links:
        visitor = Visitor(links["a"])
        for stage in ("move", "over", "move"):
            screen = visitor.play_until(stage)[-1]
            for path in ("ending", "replay", "ending?game=1", "replay?game=2"):
                assert visitor.request("GET", path).status == 403
        assert visitor.post("leave", screen).status == 403
        assert visitor.play_until("done")[-1]["endings"] == [1, 2]
        assert visitor.request("GET", "replay?game=1").status == 200


def test_a_game_that_is_left_is_not_revealed(tmp_path):
    with casual_link(tmp_path, **HAT) as link:
        visitor = Visitor(link)
        welcome = visitor.send("leave", visitor.play_until("move")[-1])
        assert (welcome["stage"], welcome["number"]) == ("welcome", 2)
        assert visitor.request("GET", "ending?game=1").status == 403


def test_a_stuck_bot_holds_up_no_other_table_and_its_error_stays_private(tmp_path, capsys):
    is_thinking = threading.Event()
    may_go_on = threading.Event()

    class Stuck:
        def act(self, view, rng):
            if not is_thinking.is_set():
                is_thinking.set()
                may_go_on.wait(60)
                raise ValueError("the gift is a duck")
            return view.legal_moves[0]

    guests = [Guest("stuck", tmp_path, bots=[Stuck()]), Guest("free", tmp_path)]
    with serving(guests, tmp_path) as links, ThreadPoolExecutor(1) as pool:
        stuck = Visitor(links["stuck"])
        playing = pool.submit(stuck.play_until, "over")
        assert is_thinking.wait(60)
        Visitor(links["free"]).play_until("over")
        assert not playing.done()
        may_go_on.set()
        answer = str(playing.exception())
        stuck.play_until("over")
    assert "Your moves are saved" in answer
    assert not re.search("duck|Stuck", answer)
    assert "the gift is a duck" in capsys.readouterr().err


def test_a_move_that_cannot_be_saved_is_not_played(tmp_path):
    with casual_link(tmp_path, **HAT) as link:
        visitor = Visitor(link)
        turn = visitor.play_until("move")[-1]
        visits = tmp_path / "private" / "visits"
        visits.rename(tmp_path / "aside")
        visits.touch()  # a file, where the folder should be
        assert visitor.post("move", turn, move=simple_move(turn["controls"])).status == 500
        assert visitor.get("state") == turn
        visits.unlink()
        assert visitor.act(turn)["beat"]


def test_a_folder_refuses_another_table_and_a_damaged_visit(tmp_path):
    with (
        casual_link(tmp_path, **HAT),
        pytest.raises(InputError, match="another run is writing"),
        casual_link(tmp_path, **HAT),
    ):
        pass
    with (
        pytest.raises(InputError, match="holds games with seat=0, not 1"),
        casual_link(tmp_path, **HAT | {"seat": 1}),
    ):
        pass
    path = tmp_path / "private" / "visits" / "casual.json"
    path.write_text(path.read_text().replace("welcome", "elsewhere"))
    with pytest.raises(InputError, match=r"casual\.json is damaged: stage"), casual_link(tmp_path, **HAT):
        pass
