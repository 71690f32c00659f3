"""The page in Chromium."""

import json

import pytest
from support import every_game, hat_record, play_randomly
from viewer_support import MARKUP, chromium, resize, travelling_name

import hatsim
from hatsim.viewer import write_page

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as session:
        yield session


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def open(self, records, address="", width=1200):
        write_page(records, self.path)
        resize(self.browser, width)
        self.browser.get(self.path.as_uri() + address)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def run(self, script):
        return self.browser.execute_script(script)

    def press(self, key, shift=False):
        from selenium.webdriver import ActionChains, Keys

        keys, key = ActionChains(self.browser), getattr(Keys, key, key)
        (
            keys.key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT) if shift else keys.send_keys(key)
        ).perform()

    @property
    def step(self):
        return int(self["#position"].text.split()[1])

    @property
    def markup(self):
        """All that is on the page, shown or not, but for its scripts."""
        return self.run("return [...document.querySelectorAll('body > :not(script)')].map(e => e.outerHTML)")


@pytest.fixture
def page(browser, tmp_path):
    """A request, or a script that the page's policy blocks, would be in the log."""
    yield Page(browser, tmp_path / "page.html")
    assert browser.get_log("browser") == []


def test_the_mouse(page):
    page.open(travelling_name())
    for button, step in [
        ("next", 1),
        ("next-mark", 7),
        ("back", 6),
        ("back-mark", 1),
        ("last", 8),
        ("next", 8),
    ]:
        page[f"#{button}"].click()
        assert page.step == step
    assert "Ada 0, Bo 1, Cy 0" in page["#ending"].text
    page["#first"].click()
    assert (page.step, page["#ending"].is_displayed()) == (0, False)
    page["#timeline"].click()
    assert page.step == 4
    page[".mark[title*='Right refusal']"].click()
    assert page.step == 8
    page.all("#views label")[2].click()
    page.browser.execute_async_script("setTimeout(arguments[0])")
    page.press("LEFT")
    assert page.step == 7
    assert "Bo (you)" in page["#table"].text


def test_the_keyboard(page):
    page.open(travelling_name())
    for key, shift, step in [("RIGHT", 0, 1), ("RIGHT", 1, 7), ("LEFT", 0, 6), ("END", 0, 8), ("HOME", 0, 0)]:
        page.press(key, shift)
        assert page.step == step
    page.press("v")
    assert "Ada (you)" in page["#table"].text
    page.press("TAB")
    page.press("RIGHT")
    assert page.step == 0
    assert "Bo (you)" in page["#table"].text
    names = []
    for _ in range(10):
        page.press("TAB")
        focused = page.browser.switch_to.active_element
        assert focused.value_of_css_property("outline-style") == "solid"
        names.append(focused.accessible_name.strip())
    assert names == [
        *("Start", "Previous mark", "Previous move", "Play", "Next move", "Next mark", "End"),
        *("Speed", "Timeline", "Moves, latest first"),
    ]
    page["#timeline"].send_keys("")
    page.press("RIGHT")
    assert page.step == 1
    assert "claims kite" in page["[role=status]"].get_attribute("textContent")


def test_playing_and_pausing(page):
    page.open(travelling_name())
    page.run("window.setTimeout = f => (window.due = f, 1); window.clearTimeout = () => window.due = null")

    def tick():
        page.run("const f = window.due; window.due = null; if (f) f()")
        return page.step, page["#play"].text

    page.press("SPACE")
    assert [tick(), tick()] == [(1, "Pause"), (2, "Pause")]
    page["#play"].click()
    assert tick() == (2, "Play")
    page.press("SPACE")  # on the focused button
    assert [tick() for _ in range(7)][4:] == [(7, "Pause"), (8, "Play"), (8, "Play")]
    page["#play"].click()
    assert tick() == (1, "Pause")


def test_beliefs_stand_beside_the_truth(page):
    page.open(travelling_name(), "#move=7")
    assert page[".middle .card b"].text == "duck"
    false = [name.get_attribute("textContent") for name in page.all(".middle .false")]
    assert false == ["called kite (false)", "Bo believed kite (false)"]
    assert "it is duck" in page["#trail"].text
    assert len(page.all("#trail li")) == 3


def test_a_seat_sees_neither_secrets_nor_the_future(page):
    one = travelling_name(note="Ada lies")
    other = travelling_name(annotations=[], moves=[*one["moves"][:7], "accept"])
    seen = []
    for record in (one, other):
        page.browser.get("about:blank")
        page.open(record, "#move=7")
        truth = page.markup
        page.all("#views label")[3].click()
        seen.append((truth, page.markup))
        assert page[".middle .card b"].text == "?"
        assert not page.all(".false")
    (truth, seat), (other_truth, other_seat) = seen
    assert truth != other_truth
    assert seat == other_seat


def test_names_notes_and_clues_stay_text(page):
    clue = "</script><b id=bold>'\"&amp;"
    record = {"format": "hatsim-record/1", "game": "hat_game", "draws": ["duck"], "moves": [f"clue {clue}"]}
    named = travelling_name(players=[MARKUP, "Bo", "Cy"], note=MARKUP, annotations=[{"believed": MARKUP}])
    page.open([named, record], "#move=1")
    for selector in ("#views", "#note", "#table", "#trail", "#log", "#game"):
        assert MARKUP in page[selector].text
    assert not page.all("img")
    page.all("#game option")[1].click()
    page["#next"].click()
    assert json.dumps(clue) in page["#caption"].text
    assert clue in page["#log"].text
    assert not page.all("#bold")
    assert page.browser.title.startswith("Replay")


def test_the_chooser_and_the_address(page):
    records = [travelling_name(), hatsim.Game("hats", seed=1, players=2).to_record()]
    page.open(records, "#record=1&move=999&seat=2")
    assert page.step == 8
    assert "Cy (you)" in page["#table"].text
    page.all("#game option")[1].click()
    assert (page["h1"].text, page.step, len(page.all(".seat"))) == ("Hats, 2 players", 0, 2)
    page.browser.get("about:blank")
    page.open(hat_record(), "#record=x&move=-4")
    assert (page.step, page["#chooser"].is_displayed()) == (0, False)


@every_game
@pytest.mark.parametrize("width", [320, 1200])
def test_every_game_fits_the_screen(page, name, width):
    game = play_randomly(hatsim.Game(name, seed=1, players=4 if name == "hats" else 8), 150)
    page.open(game.to_record() | {"players": ["W" * 60, *["bot"] * (game.players - 1)]}, width=width)
    for key in ("RIGHT", "END", "v"):
        page.press(key)
        assert len(page.all(".seat")) == game.players
        assert page.run("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")
    assert page["#ending"].is_displayed()
