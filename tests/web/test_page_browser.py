"""The play page in Chromium: its pace, what fades, the keyboard, a screen reader's view and a phone's."""

import json
import time
from contextlib import contextmanager
from itertools import pairwise

import pytest
from test_web_study import STUDY, served
from viewer_support import MARKUP, chromium, resize
from visiting import Visitor, casual_link

import hatsim

pytestmark = pytest.mark.slow

SEED = 3
ENTER = "\ue007"
TAB = "\ue004"
PHONE = (360, 700)

# Notes what the page shows whenever it changes, since a test that polls would miss short states.
WATCH_PAGE = """
window.states = [{ said: "", shown: null, holder: null, moving: false }];
window.heard = [];
new MutationObserver((changes) => {
  for (const change of changes) {
    if (change.target.id !== "announcer") continue;
    for (const node of change.addedNodes) heard.push(node.textContent);
  }
  const held = document.querySelector(".held");
  states.push({
    time: performance.now(),
    said: document.getElementById("said").textContent,
    shown: document.querySelector(".card.shown")?.textContent,
    holder: held && [...document.querySelectorAll(".seat")].indexOf(held.parentNode),
    moving: document.getAnimations().some((animation) => animation.effect.target.matches(".card")),
  });
}).observe(document.body, { childList: true, subtree: true });
"""


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not self.run(f"return Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def until_there(self, selector):
        self.until(f"document.querySelector({json.dumps(selector)})")

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def click(self, selector):
        self.until_there(selector)
        self.browser.find_element("css selector", selector).click()

    def press(self, keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.browser, duration=0).send_keys(keys).perform()

    def step(self):
        return int(self.run("return document.body.dataset.step"))

    def open(self, link):
        self.browser.get(link)
        self.until_there("body[data-stage]")
        self.run(WATCH_PAGE)

    def start(self):
        self.click(".notice .primary")

    def prefer(self, **features):
        features = [{"name": name.replace("_", "-"), "value": value} for name, value in features.items()]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def set_offline(self, offline):
        conditions = {"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
        self.browser.execute_cdp_cmd("Network.enable", {})
        self.browser.execute_cdp_cmd("Network.emulateNetworkConditions", conditions)


@pytest.fixture(scope="module")
def browser():
    with chromium() as session:
        yield session


@pytest.fixture
def table(browser, tmp_path):
    """Opens casual play. Unless a test says otherwise, seat 0 starts and the person sits opposite."""

    @contextmanager
    def opened(**settings):
        page = Page(browser)
        resize(browser, 1200, 800)
        page.prefer()
        with casual_link(tmp_path, **{"game": "not_a_hat", "seed": SEED, "seat": 2} | settings) as link:
            page.link = link
            page.open(link)
            try:
                yield page
            finally:
                browser.get("about:blank")

    return opened


def first_draw(folder):
    """Returns the event in which the starter draws, from the saved record."""
    record = json.loads((folder / "records" / "001.json").read_text())
    game = hatsim.Game.from_record(record)
    return next(event for event in game.view(2).events if event.kind == "draw")


def test_a_card_is_shown_turned_over_and_passed_and_then_its_name_is_gone(table, tmp_path):
    with table(pace=0.4) as page:
        page.start()
        page.until_there(".controls")
        states = page.run("return states")
        heard = page.run("return heard")
        draw = first_draw(tmp_path)

        receiver = 1 if draw.arrow == "left" else 3
        course = [(state["shown"], state["holder"]) for state in states]
        shown = course.index((draw.shown, 0))
        turned_over = course.index((None, 0), shown)
        passed = course.index((None, receiver), turned_over)
        assert states[passed]["moving"]

        beats = [now for before, now in pairwise(states) if now["said"] not in ("", before["said"])]
        sentences = [beat["said"] for beat in beats]
        assert len(sentences) >= 4
        assert heard[: len(sentences)] == sentences
        for earlier, later in pairwise(beats):
            assert later["time"] - earlier["time"] >= 380

        source = page.browser.page_source
        assert not [sentence for sentence in sentences if sentence in source]
        assert not page.browser.find_elements("css selector", ".bubble, .card.shown")


def test_cards_do_not_move_for_someone_who_asks_for_less_motion(table):
    with table(pace=0.1) as page:
        page.prefer(prefers_reduced_motion="reduce")
        page.start()
        page.until_there(".controls")
        states = page.run("return states")
        assert any(state["shown"] for state in states)
        assert not any(state["moving"] for state in states)


def test_the_game_waits_for_a_hidden_tab_a_pause_and_a_reload(table):
    set_hidden = "Object.defineProperty(document, 'hidden', { value: arguments[0], configurable: true })"
    with table(pace=0.1) as page:
        page.run(set_hidden, True)
        page.start()
        page.until_there("[data-stage=watching]")
        dealt = page.step()
        time.sleep(0.4)
        assert page.run("return heard") == []

        page.click("#pause")
        page.run(set_hidden, False)
        time.sleep(0.4)
        assert page.step() == dealt

        page.open(page.link)
        time.sleep(0.4)
        assert page.step() == dealt
        assert page.text("#said") == ""
        page.press(ENTER)
        page.until_there(".controls")


def test_the_guided_game_is_played_by_keyboard_alone(table):
    with table() as page:
        page.press(TAB + TAB + ENTER)
        page.until_there("#coach p")
        assert page.text("#progress") == "Guided game"
        tips = []
        while True:
            page.until_there("#panel > *")
            step = page.step()
            if page.run("return document.body.dataset.stage") == "over":
                break
            tips += page.run(
                "return [...document.querySelectorAll('#coach p')].map((tip) => tip.textContent)"
            )
            if page.browser.find_elements("css selector", ".picker"):
                page.press("du" + ENTER)
            elif page.browser.find_elements("css selector", ".controls"):
                page.press("a")
            else:
                page.press(ENTER)
            page.until(f"document.body.dataset.step > {step}")
        assert len(tips) >= 4
        assert len(set(tips)) == len(tips)
        assert set(tips) <= set(page.run("return heard"))
        page.press(ENTER)
        page.until_there(".ending")


def test_every_control_has_a_name_and_a_name_stays_text(table):
    with table(seat=0, name=MARKUP[:40]) as page:
        page.start()
        page.until_there(".controls")
        assert page.text(".own h2").startswith(MARKUP[:40].strip())
        assert not page.browser.find_elements("css selector", "img")

        nodes = page.browser.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
        named = [(node["role"]["value"], node["name"]["value"]) for node in nodes if not node["ignored"]]
        assert {("region", "The table"), ("region", "Your move"), ("button", "Pause")} <= set(named)
        needs_name = {"button", "combobox", "listbox", "radio", "radiogroup", "heading"}
        assert not [role for role, name in named if role in needs_name and not name]


@pytest.mark.parametrize(
    ("game", "options"),
    [("not_a_hat", {"players": 8, "hand": 2}), ("hats", {"players": 4}), ("hat_game", {"players": 12})],
)
def test_a_phone_shows_the_controls_and_the_own_seat(table, game, options):
    with table(game=game, options=options, bots=["random"], seat=0) as page:
        Visitor(page.link).play_until("move")
        resize(page.browser, *PHONE)
        page.open(page.link)
        page.until_there(".controls")
        box = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        dock = page.run(box, "#dock")
        seat = page.run(box, ".own")
        assert page.run("return document.documentElement.scrollWidth") <= PHONE[0]
        assert dock["bottom"] <= PHONE[1] + 1
        assert seat["top"] >= 0
        assert seat["bottom"] <= dock["top"] + 1


def test_a_move_made_while_the_connection_is_lost_is_played_when_it_is_back(table, tmp_path):
    with table(seat=0) as page:
        page.start()
        page.until_there(".picker")
        step = page.step()
        page.set_offline(True)
        try:
            page.press("duck" + ENTER)
            page.until("document.getElementById('offline').textContent")
        finally:
            page.set_offline(False)
        page.until(f"document.body.dataset.step > {step}")
        assert page.text("#offline") == ""
        record = json.loads((tmp_path / "records" / "001.json").read_text())
        assert record["moves"][0].startswith("claim duck")


def test_a_refusal_is_shown_and_the_game_goes_on(table):
    refuse_once = """
    const real = fetch;
    window.fetch = async () => {
      window.fetch = real;
      return Response.json({ error: arguments[0] }, { status: 500 });
    };
    """
    with table() as page:
        page.run(refuse_once, MARKUP)
        page.start()
        page.until_there("#trouble p")
        assert page.text("#trouble p") == MARKUP
        page.press(ENTER)
        page.until("!document.querySelector('#trouble p')")
        page.until("document.activeElement.matches('.notice h2')")
        page.start()
        page.until_there(".controls")


def test_the_rules_can_be_read_and_the_game_left(table):
    with table() as page:
        page.start()
        page.until_there(".controls")
        page.click("#open-menu")
        assert "refuses" in page.text("#rules")
        page.press(ENTER)
        page.until("!document.getElementById('menu').open")
        page.click("#open-menu")
        page.click("#leave")
        page.until_there(".notice")


def test_a_participant_goes_from_the_instructions_to_the_endings(browser, tmp_path):
    page = Page(browser)
    with served(STUDY | {"practice": 0, "participants": 1}, tmp_path) as (_, links):
        page.open(*links.values())
        assert "<b>Take no notes.</b>" in page.text(".notice")
        assert page.text("#progress") == "Game 1 of 2"
        stages = set()
        while True:
            page.until_there(".notice, #panel > *")
            step = page.step()
            stage = page.run("return document.body.dataset.stage")
            stages.add(stage)
            if stage == "done":
                break
            if stage == "welcome":
                page.start()
            elif stage == "over":
                assert page.run("return document.getElementById('own-settings').hidden")
                page.press(ENTER)
                page.until_there(".ending, .notice")
                if browser.find_elements("css selector", ".ending"):
                    page.click(".ending .primary")
            elif browser.find_elements("css selector", ".picker"):
                page.press("du" + ENTER)
            else:
                page.press("a")
            page.until(f"document.body.dataset.step > {step}")
        assert stages == {"welcome", "belief", "move", "over", "done"}
        page.click(".notice button")
        page.click(".ending .primary")
        page.until_there(".notice")
        browser.get("about:blank")
