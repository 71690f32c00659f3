"""Whole games through `hatsim play --web` and the real page, with all that Chromium is sent under watch."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from viewer_support import MARKUP, chromium, resize

import hatsim
from hatsim import prose
from hatsim.games.not_a_hat.claims import claim_rows

pytestmark = pytest.mark.slow

SEED = 918273645
KUHN = Path(__file__).parents[2] / "docs/kuhn"
# Gives the stage once the page waits for the person, or after a pause once the table is still.
WAITING = """
const [step, done] = arguments;
const timer = setInterval(() => {
  const { stage, step: shown } = document.body.dataset;
  const trouble = document.getElementById("trouble").textContent;
  const isPaused = document.getElementById("pause").ariaPressed === "true";
  const isAsking = document.querySelector("#panel > *, .notice button");
  if (!trouble && (shown === undefined || shown === step || !(isAsking || isPaused))) return;
  clearInterval(timer);
  done([trouble || stage, shown]);
}, 10);
"""


@pytest.fixture(scope="module")
def browser():
    with chromium(logs=("browser", "performance")) as session:
        session.set_script_timeout(120)
        yield session


@contextmanager
def command(folder, flags, path=()):
    """Runs the command, and yields its link."""
    flags = ["--web", "--port=0", "--pace=0", f"--seed={SEED}", f"--out={folder}", *flags]
    python_path = os.pathsep.join(filter(None, [*map(str, path), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": python_path}
    arguments = [sys.executable, "-m", "hatsim", "play", *flags]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield next(line.split()[-1] for line in server.stdout if "http://" in line)
        finally:
            server.terminate()


class Received(NamedTuple):
    path: str
    text: str


class Page:
    def __init__(self, browser, link):
        self.browser = browser
        self.link = link
        self.step = None
        self.addresses = {}
        browser.get("about:blank")
        for log in ("browser", "performance"):
            browser.get_log(log)
        browser.get(link)

    def wait(self):
        stage, self.step = self.browser.execute_async_script(WAITING, self.step)
        assert stage in ("welcome", "watching", "move", "over"), stage
        return stage

    def reload(self):
        self.browser.refresh()
        self.step = None
        return self.wait()

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def click(self, selector, index=0):
        self.find(selector)[index].click()

    def type(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)

    def appears(self, selector):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.browser, 60, 0.05).until(lambda _: self.find(selector))[0]

    def text(self):
        """All the text of the page, hidden or not, apart from the rules and the lists to pick from."""
        return self.browser.execute_script(
            "const copy = document.body.cloneNode(true);"
            "for (const node of copy.querySelectorAll('header, dialog, .options, .phrases')) node.remove();"
            "return [...copy.querySelectorAll('*')].flatMap((node) => [...node.childNodes])"
            "  .filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join(' ');"
        )

    def received(self):
        """Returns the answers since the last call. A request to anywhere but the link fails the test."""
        answers = []
        for entry in self.browser.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            details = event["params"]
            assert not event["method"].startswith("Network.webSocket")
            if event["method"] == "Network.requestWillBeSent" and details["request"]["url"] != "data:,":
                assert details["request"]["url"].startswith(self.link)
                self.addresses[details["requestId"]] = details["request"]["url"].removeprefix(self.link)
            elif event["method"] == "Network.loadingFinished" and details["requestId"] in self.addresses:
                request = {"requestId": details["requestId"]}
                body = self.browser.execute_cdp_cmd("Network.getResponseBody", request)["body"]
                answers.append(Received(self.addresses.pop(details["requestId"]), body))
        return answers


def texts_in(value):
    """Yields the strings of a screen, apart from the rules and the lists of all names.

    `test_web_leaks.py` shows that those two do not depend on the cards.
    """
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for member in value:
            yield from texts_in(member)
    elif isinstance(value, dict):
        for key, member in value.items():
            if key not in ("game", "notice", "picker", "phrases"):
                yield from texts_in(member)


class Watch:
    """Compares what was sent with what the seat's text interface says at the same moves."""

    def __init__(self, folder, seat, bot, seen_by_seat):
        self.path = folder / "records/001.json"
        self.seat = seat
        self.secrets = [bot, str(SEED)]
        self.seen_by_seat = seen_by_seat
        self.last_turn = -1
        self.beats = []
        self.found = set()

    @property
    def record(self):
        return json.loads(self.path.read_text("utf-8"))

    def cards_in(self, text):
        cards = {draw.partition(":")[0] for draw in self.record["draws"]}
        return cards.intersection(re.findall(r"\w+", text))

    def allowed(self):
        return self.cards_in(self.seen_by_seat(self.record, self.seat, self.last_turn))

    def check(self, answers):
        texts = []
        for path, text in answers:
            if path == "" or path.startswith("static/"):
                assert str(SEED) not in text
                continue
            assert not [secret for secret in self.secrets if secret in text]
            screen = json.loads(text)
            texts += texts_in(screen)
            if path != "advice" and screen["beat"]:
                assert path != "state"
                self.beats.append(screen["step"])
        cards = self.cards_in(" ".join(texts))
        assert cards <= self.allowed()
        assert len(self.beats) == len(set(self.beats))
        self.found |= cards


def seen_since(record, seat, last_turn):
    """The seat's table from its last turn on, and the events after that turn."""
    game = hatsim.Game.from_record(record | {"moves": [], "annotations": None, "result": None})
    texts = []
    for number, move in enumerate([None, *record["moves"]]):
        if move:
            game.play(move)
        if number >= last_turn:
            texts.append(str(game.view(seat)))
        if number > last_turn:
            texts += prose.events(game.view(seat))
    return " ".join(texts)


def seen_ever(record, seat, last_turn):
    return seen_since(record, seat, -1)


def play_to_the_end(page, watch, make_move):
    """Reloads at every third turn, and also just after the move of the turn that follows it."""
    assert page.wait() == "welcome"
    page.click(".notice .primary")
    for turn in count():
        stage = page.wait()
        watch.check(page.received())
        if stage == "over":
            return turn
        watch.last_turn = len(watch.record["moves"])
        if turn % 3 == 0:
            assert page.reload() == "move"
            watch.check(page.received())
            assert watch.cards_in(page.text()) <= watch.allowed()
        if turn % 3 == 1:
            page.browser.execute_script("document.getElementById('pause').click()")
        make_move(page, turn)
        if turn % 3 == 1:
            assert page.wait() == "watching"
            watch.check(page.received())
            assert page.reload() == "watching"
            page.click("#panel > button")


def see_the_ending(page, watch):
    """Returns the ending's text, having checked it against the record, and starts the next game."""
    record = watch.record
    page.click("#panel > button")
    ending = page.appears(".ending")
    has_won = watch.seat in record["result"]["winners"]
    assert (page.find(".ending h2")[0].text == "You lost") != has_won
    assert watch.secrets[0] in ending.text
    assert page.browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    text = ending.text
    replay = page.find(".ending .choices a")[0].get_attribute("href")
    page.click(".ending .primary")
    assert page.wait() == "welcome"
    assert [answer.path for answer in page.received()] == ["ending?game=1", "next"]

    page.browser.get(f"{replay}#move=1")
    assert page.appears(".log li")
    page.received()
    assert page.browser.get_log("browser") == []
    return text


def claim_or_answer(page, turn):
    if page.find(".picker"):
        page.type("duc\n")
    else:
        page.type("r" if turn % 4 == 3 else "a")


def test_thats_not_a_hat_by_keyboard(browser, tmp_path):
    resize(browser, 1200)
    watch = Watch(tmp_path, 1, "bluffer", seen_since)
    with command(tmp_path, ["--players=3", "--seat=1", "--bot=bluffer"]) as link:
        page = Page(browser, link)
        assert play_to_the_end(page, watch, claim_or_answer) > 4
        ending = see_the_ending(page, watch)
    assert hatsim.Game.from_record(watch.record).is_finished
    assert len(watch.found) > 4
    claims = list(claim_rows(watch.record))
    assert f"Of {len(claims)} claims, {sum(not claim['is_true'] for claim in claims)} were false." in ending
    own = [claim["is_true"] for claim in claims if claim["giver"] == 1]
    assert f"correctly in {sum(own)} of {len(own)} claims" in ending

    # The check can fail: some cards that were sent earlier have been out of sight since.
    with pytest.raises(AssertionError):
        watch.check([Received("next", json.dumps({"beat": None, "left": sorted(watch.found)}))])


def card_and_space(page, turn):
    """Asks for advice once. Plays a card to a space where it can, and otherwise presses a button."""
    if turn == 2:
        page.type("h")
        page.appears(".advice button")
    if page.find(".card[aria-pressed]"):
        page.click(".card[aria-pressed]")
    page.click(".middle .pressable" if page.find(".middle .pressable") else "#panel .choices button")


@pytest.mark.parametrize(("players", "width"), [(2, 360), (4, 1200)])
def test_hats_by_clicking(browser, tmp_path, players, width):
    resize(browser, width)
    watch = Watch(tmp_path, 1, "greedy", seen_ever)
    with command(tmp_path, ["--game=hats", f"--players={players}", "--seat=1", "--bot=greedy"]) as link:
        page = Page(browser, link)
        assert play_to_the_end(page, watch, card_and_space) >= 8
        ending = see_the_ending(page, watch)
    game = hatsim.Game.from_record(watch.record)
    assert game.is_finished
    assert len(watch.found) > 15
    assert f"{game.scores[1]} for Blake (you)" in ending


def clue_or_guess(page, turn):
    """The first clue is markup, which must stay text. Later turns type, mime or press a button."""
    buttons = page.find(".controls > .choices button")
    if (turn % 2 and buttons) or not page.find(".text-box"):
        buttons[0].click()
    elif page.find(".text-box details[open]"):
        page.click(".phrases button")
        page.click(".text-box .primary")
    else:
        page.type(f"{MARKUP if turn == 0 else 'spoon'}\n")


def test_the_hat_game_by_typing(browser, tmp_path):
    pytest.importorskip("wordllama")
    resize(browser, 1200)
    watch = Watch(tmp_path, 0, "forgetful", seen_ever)
    options = ["--set=words_per_player=1", "--set=turn_seconds=12", "--set=max_turns=4"]
    with command(tmp_path, ["--game=hat_game", "--seat=0", "--bot=forgetful", *options]) as link:
        page = Page(browser, link)
        assert play_to_the_end(page, watch, clue_or_guess) > 4
        assert "onerror" in json.dumps(watch.record["moves"])
        assert not page.find("img")
        see_the_ending(page, watch)
    assert hatsim.Game.from_record(watch.record).is_finished
    assert watch.found


def test_an_outsiders_game(browser, tmp_path):
    site = tmp_path / "site"
    metadata = site / "hatsim_kuhn-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: hatsim-kuhn\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(
        "[hatsim.games]\nkuhn = hatsim_kuhn:DEFINITION\n"
        "[hatsim.bots]\nkuhn.equilibrium = hatsim_kuhn.equilibrium:Equilibrium\n"
    )

    def own_card(record, seat, last_turn):
        """Kuhn poker shows the other card only at a showdown."""
        is_showdown = record["moves"][-2:] in (["pass", "pass"], ["bet", "bet"])
        return " ".join(record["draws"]) if is_showdown else record["draws"][seat]

    resize(browser, 360)
    folder = tmp_path / "play"
    watch = Watch(folder, 0, "equilibrium", own_card)
    with command(folder, ["--game=kuhn", "--seat=0", "--bot=equilibrium"], [site, KUHN]) as link:
        page = Page(browser, link)
        assert play_to_the_end(page, watch, lambda page, turn: page.type("2")) >= 1
        see_the_ending(page, watch)
    assert "bet" in watch.record["moves"]
    assert watch.record["draws"][0] in watch.found
