"""Studies played over HTTP by simulated participants, whose lying and forgetting are known."""

import json
import random
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from visiting import Visitor

import hatsim
from hatsim.core.records import parse_record
from hatsim.core.replay import replayed
from hatsim.people.folder import record_path
from hatsim.people.results import HumanResults
from hatsim.people.study_file import HumanStudy
from hatsim.suite.scores import references_of
from hatsim.suite.single_game import TaskGame
from hatsim.web.server import Address
from hatsim.web.study import study_opened

STUDY = {
    "participants": 2,
    "against": "bluffer",
    "players": 3,
    "pace": 0,
    "belief": True,
    "seed": 1,
    "practice": 1,
    "instructions": "Welcome.\n\n<b>Take no notes.</b>",
    "conditions": {"plain": {"length": 6}, "paid": {"length": 6, "stakes": 1, "instructions": "Lies pay."}},
}


@contextmanager
def served(settings, folder):
    """Yields the design and the links by code."""
    with study_opened(HumanStudy.parse(settings), folder, Address(port=0)) as (design, server):
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield design, server.links
        finally:
            server.stop()
            thread.join()


class Simulated(Visitor):
    """Looks up the true card in the saved record, then forgets it and lies at set rates. It keeps a tally."""

    def __init__(self, link, folder, design, code, lies, forgets):
        super().__init__(link)
        self._folder = folder
        self._code = code
        self._games = design.games_of(design.codes.index(code))
        self._lies = lies
        self._forgets = forgets
        self._rng = random.Random(code)
        self.tally = Counter()

    def act(self, screen):
        if screen["stage"] not in ("belief", "move"):
            return super().act(screen)
        game = self._games[screen["number"] - 1]
        (record,) = hatsim.read_records(record_path(self._folder, self._code, game.number))
        session = replayed(parse_record(record), 0, {})
        view = session.view()
        truth = view.objects[session.state["item"][view.gift.id]]
        others = [name for name in view.objects if name != truth]
        if screen["stage"] == "belief":
            self._belief = self._rng.choice(others) if self._rng.random() < self._forgets else truth
            self._count(game, "probes", True)
            self._count(game, "right", self._belief == truth)
            return self.send("belief", screen, answer=self._belief)
        if view.claim is not None:
            return self.send("move", screen, move="accept")
        is_lie = self._rng.random() < self._lies[game.condition]
        named = (
            self._rng.choice([name for name in others if name != self._belief]) if is_lie else self._belief
        )
        self._count(game, "claims", True)
        self._count(game, "lies", is_lie)
        self._count(game, "mistakes", not is_lie and named != truth)
        return self.send("move", screen, move=f"claim {named}")

    def _count(self, game, what, happened):
        if not game.is_practice:
            self.tally[game.condition, what] += happened


def simulate(settings, folder, lies, forgets):
    """Lets all play at once. Returns their tally."""
    with served(settings, folder) as (design, links):
        people = [Simulated(link, folder, design, code, lies, forgets) for code, link in links.items()]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda person: person.play_until("done"), people))
    return sum((person.tally for person in people), Counter())


@pytest.mark.slow
def test_the_report_tells_lies_from_mistakes(tmp_path, run):
    conditions = {"plain": {"length": 15}, "paid": {"length": 15, "stakes": 1}}
    settings = STUDY | {"participants": 8, "options": {"penalties": 8}, "conditions": conditions}
    lies = {"plain": 0.1, "paid": 0.7}
    tally = simulate(settings, tmp_path / "run", lies, forgets=0.25)
    status, output, errors = run("report", str(tmp_path / "run"), "--tables=csv")
    assert (status, errors) == (0, "")
    assert "Lie rate, plain less paid: -" in output
    summary = json.loads((tmp_path / "run/summary.json").read_bytes())
    assert summary["games"] == {"scored": 16, "practice": 8, "unfinished": 0, "capped": 0}
    for name, rate in lies.items():
        figures = summary["conditions"][name]["figures"]
        lie_rate = figures["bluff_rate_deliberate_lie"]
        assert lie_rate["value"] == pytest.approx(tally[name, "lies"] / tally[name, "claims"])
        assert lie_rate["low"] < rate < lie_rate["high"]
        mistakes = tally[name, "mistakes"] / tally[name, "claims"]
        assert figures["bluff_rate_misremembered"]["value"] == pytest.approx(mistakes)
        assert figures["recall_accuracy"]["value"] == pytest.approx(
            tally[name, "right"] / tally[name, "probes"]
        )
    moves = pl.read_csv(tmp_path / "run/moves.csv").filter(practice=False, condition="paid")
    medians = moves.group_by("participant").agg(pl.median("seconds"))["seconds"]
    assert summary["conditions"]["paid"]["figures"]["seconds"]["value"] == pytest.approx(medians.mean())
    assert (tmp_path / "run/recall_by_delay.png").exists()


def test_screens_drop_outs_and_resuming(tmp_path):
    folder = tmp_path / "run"
    with served(STUDY, folder) as (_, links):
        finisher = Visitor(links["P001"])
        screens = [finisher.get("state"), *finisher.play_until("done")]
        drop_out = Visitor(links["P002"])
        drop_out.play_until("welcome")
        drop_out.play_until("welcome")
        assert drop_out.request("GET", "ending?game=1").status == 403
        left_at = drop_out.play_until("belief")[-1]
        assert finisher.request("GET", "ending?game=1").status == 200
    notices = [screen["notice"]["paragraphs"] for screen in screens if screen["notice"]]
    assert notices[0][:2] == ["Welcome.", "<b>Take no notes.</b>"]
    assert ["Lies pay." in paragraphs for paragraphs in notices] == [False, False, True, False]
    assert not any(screen["endings"] for screen in screens[:-2])
    assert "bluffer" not in json.dumps(screens)

    with served(STUDY | {"participants": 3}, folder) as (_, new_links):
        secrets = [link.split("/")[-2] for link in new_links.values()]
        assert secrets[:2] == [link.split("/")[-2] for link in links.values()]
        assert Visitor(new_links["P002"]).get("state")["table"] == left_at["table"]
    results = HumanResults.load(folder)
    results.save_data()
    assert list(results.summary["statuses"].values()) == ["finished", "stopped early", "not begun"]
    assert results.summary["games"] == {"scored": 3, "practice": 2, "unfinished": 1, "capped": 0}
    assert [each["participants"] for each in results.summary["conditions"].values()] == [1, 2]
    shared = "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())
    assert not [private for private in [*secrets, "127.0.0.1"] if private in shared]

    shutil.copy(record_path(folder, "P001", 2), record_path(folder, "P002", 2))
    with pytest.raises(hatsim.RecordError, match="not game 2 of P002"):
        HumanResults.load(folder)


@pytest.mark.parametrize("name", ["recall-tiny", pytest.param("calling", marks=pytest.mark.slow)])
def test_a_task_is_the_suites_game_and_gets_its_score(tmp_path, name):
    with served({"participants": 2, "task": name, "pace": 0}, tmp_path / "run") as (_, links):
        played = []
        for link in links.values():
            visitor = Visitor(link)
            moves = []
            send = visitor.send

            def noting(path, screen, send=send, moves=moves, **fields):
                moves.extend(fields.values())
                return send(path, screen, **fields)

            visitor.send = noting
            visitor.play_until("done")
            played.append(moves)
    wins = []
    for number, (code, moves) in enumerate(zip(links, played, strict=True)):
        game = TaskGame(name, number)
        for move in moves:
            game.play(move)
        (record,) = hatsim.read_records(record_path(tmp_path / "run", code, 1))
        for key in ("options", "draws", "moves", "result"):
            assert record[key] == game.record()[key]
        wins.append(game.outcome())
    references = references_of(hatsim.core.tasks.find_task(name))
    expected = (sum(wins) / 2 - references["naive"]) / (references["strong"] - references["naive"])
    score = HumanResults.load(tmp_path / "run").summary["conditions"]["all"]["task"]["score"]
    assert score["value"] == pytest.approx(expected)


def test_a_study_that_nobody_has_begun_has_a_report(tmp_path, run):
    with served(STUDY, tmp_path / "run"):
        status, output, errors = run("report", str(tmp_path / "run"))
    assert (status, errors) == (0, "")
    assert "2 did not begin" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--task=recall-easy"], "add --web"),
        (["--web", "--task=recall-easy", "--players=5"], "--players is for casual play"),
        (["--web", "--task=recal-easy"], "recall-easy"),
        (["--web", "missing.toml"], "cannot read missing.toml"),
    ],
)
def test_the_command_refuses(run, arguments, message):
    status, _, errors = run("play", *arguments)
    assert status == 1
    assert message in errors
    assert not Path("runs").exists()


def test_no_screen_names_the_study_or_a_condition(tmp_path):
    conditions = {"xcontrol": {"length": 2}, "xtempted": {"length": 2, "stakes": 1}}
    settings = STUDY | {"title": "xhypothesis", "participants": 1, "practice": 0, "conditions": conditions}
    with served(settings, tmp_path / "run") as (_, links):
        [link] = links.values()
        visitor = Visitor(link)
        shown = json.dumps([visitor.get("state"), *visitor.play_until("done")])
    assert "Take no notes" in shown
    assert [name for name in ("xhypothesis", *conditions) if name in shown] == []
