"""Each kind of control makes the move that was meant, by keys alone and by touch at a phone's width."""

import json
from contextlib import ExitStack
from dataclasses import asdict

import pytest
from support import hat_game
from viewer_support import chromium, resize
from visiting import casual_link

from hatsim.engine.controls import Controls

pytestmark = pytest.mark.slow
ENTER = "\ue007"
SHIFT = "\ue008"
ESCAPE = "\ue00c"
RIGHT = "\ue014"
DOWN = "\ue015"


@pytest.fixture(scope="module")
def browser():
    with chromium() as session:
        yield session


class Person:
    """Plays the first seat of a game."""

    def __init__(self, browser, folder):
        self.browser = browser
        self.folder = folder

    def find(self, selector):
        return self.browser.find_elements("css selector", selector)

    def wait_for(self, selector):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: self.find(selector))

    def act(self, action):
        """Does something that makes a move, waits for the next decision, and returns the move."""
        before = len(self.moves())
        step = self.find("body")[0].get_attribute("data-step")
        action()
        self.wait_for(f"body[data-stage=move]:not([data-step='{step}']) .controls")
        return self.moves()[before]

    def moves(self):
        return json.loads((self.folder / "records/001.json").read_text("utf-8"))["moves"]

    def type(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)

    def tap(self, selector, text=""):
        node = next(node for node in self.find(selector) if node.text.startswith(text))
        middle = self.browser.execute_script(
            "const box = arguments[0].getBoundingClientRect();"
            "return {x: box.x + box.width / 2, y: box.y + box.height / 2};",
            node,
        )
        for kind, points in (("touchStart", [middle]), ("touchEnd", [])):
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


@pytest.fixture
def sit_down(browser, tmp_path):
    with ExitStack() as servers:

        def start(game, on_phone=False, **options):
            table = {"game": game, "options": options, "bots": ["random"], "seat": 0, "seed": 1}
            link = servers.enter_context(casual_link(tmp_path, **table))
            resize(browser, *((375, 740) if on_phone else (1200, 800)))
            browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": on_phone})
            browser.get(link)
            person = Person(browser, tmp_path)
            person.wait_for(".notice .primary")[0].click()
            person.wait_for(".controls")
            return person

        yield start
        assert [entry for entry in browser.get_log("browser") if entry["source"] == "javascript"] == []
        browser.get("about:blank")


def test_an_object_is_named_and_a_gift_answered_by_keys(sit_down):
    person = sit_down("not_a_hat", penalties=9)
    person.type(ENTER + "qq" + ENTER)
    assert person.moves() == []
    assert 'matches "qq"' in person.find(".problem")[0].text
    person.type(ESCAPE + "Ha")
    assert [option.text for option in person.find("[role=option]")] == ["hammer", "harp", "hat", "chair"]
    assert person.act(lambda: person.type(DOWN + SHIFT + ENTER)) == "claim harp cautious"
    while person.find(".picker"):
        assert person.act(lambda: person.type("du" + ENTER)) == "claim duck confident"
    assert person.act(lambda: person.type("a")) == "accept"
    # The picker starts afresh, with no trace of earlier claims.
    assert person.find("[role=combobox]")[0].get_attribute("value") == ""
    assert person.find("[aria-selected]") == []


def test_an_object_is_named_by_two_taps(sit_down):
    person = sit_down("not_a_hat", on_phone=True, penalties=9)
    person.tap(".initials button", "D")
    assert [option.text for option in person.find("[role=option]")] == ["dice", "doll", "drum", "duck"]
    assert person.act(lambda: person.tap("[role=option]", "drum")) == "claim drum confident"


def test_hats_is_played_by_keys_with_advice(sit_down):
    person = sit_down("hats")
    hand = [card.get_attribute("aria-label") for card in person.find(".seat .pressable")]
    person.type(RIGHT)
    person.type(ENTER)
    person.type(ESCAPE + "b")
    assert person.moves() == []
    person.type(ENTER)
    assert person.act(lambda: person.type("b")) == f"black {hand[1]}"
    person.type("h")
    assert "simulated games" in person.wait_for(".advice li:has(button)")[0].text
    assert person.act(lambda: person.type("e")) == "end"
    assert "Running score" in person.find(".standing")[0].text


def test_hats_is_played_by_tapping_a_card_and_a_space(sit_down):
    person = sit_down("hats", on_phone=True, players=4)
    highest = max(
        (card.get_attribute("aria-label") for card in person.find(".pressable")), key=lambda n: n[1]
    )
    person.tap(f".pressable[aria-label={highest}]")
    space = person.find(".middle .pressable")[0].get_attribute("aria-label").split()[-1]
    assert person.act(lambda: person.tap(".middle .pressable")) == f"exchange {highest} {space}"
    assert person.act(lambda: person.tap(".controls button", "Swap: signal 2")) == "swap 2"
    person.tap(".seat .pressable")
    assert person.act(lambda: person.tap(".controls button", "Give")).startswith("give ")


def test_a_clue_is_typed_with_gestures_and_a_refusal_is_explained(sit_down):
    person = sit_down("hat_game")
    assert "60 seconds" in person.find(".gauge")[0].text
    person.type("..." + ENTER)
    assert "at least one word" in person.wait_for(".problem:not(:empty)")[0].text
    person.type("<b>very</b>\t\t" + ENTER + "\tflap" + ENTER)
    clue = person.act(lambda: person.find(".text-box .primary")[0].send_keys(ENTER))
    assert clue == "clue ...<b>very</b> [flap arms]"
    assert person.find(".gauge meter")[0].get_property("value") < 60


def test_a_belief_is_sent_once_as_a_name_or_as_unknown(sit_down):
    person = sit_down("not_a_hat")
    show = """
        const [controls, done] = arguments;
        window.sent = [];
        const table = { play: async (answer) => sent.push(answer), signal: new AbortController().signal };
        import("./static/controls.js").then((module) => {
          module.showControls(document.getElementById("panel"), controls, table);
          done();
        });
    """
    panel = asdict(Controls.of(hat_game().view()).belief_panel())
    for keys, answer in (("zi" + ENTER + ENTER, "zipper"), ("??", None)):
        person.browser.execute_async_script(show, panel)
        person.type(keys)
        assert person.browser.execute_script("return sent") == [answer]
