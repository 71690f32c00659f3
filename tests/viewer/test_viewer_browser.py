"""The page in Chromium."""

import json
import math

import pytest
from support import every_game, hat_record, play_randomly
from viewer_secrets import TWINS, word_game
from viewer_support import MARKUP, TRUTH, chromium, films_in, resize, travelling_name, with_reasoning

import hatsim
from hatsim.viewer import page as viewer_page
from hatsim.viewer import page_of, write_page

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

    def click_at(self, x, y):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def boxes(self, selector):
        found = f"[...document.querySelectorAll('{selector}')]"
        return self.run(f"return {found}.map(e => e.getBoundingClientRect().toJSON())")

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
    assert "0 for Ada, 1 for Bo, 0 for Cy" in page["#ending"].text
    page["#first"].click()
    assert (page.step, page["#ending"].is_displayed()) == (0, False)
    page["#timeline"].click()
    assert page.step == 4
    page[".mark[title*='Right refusal']"].click()
    assert page.step == 8
    page.all("#views label")[2].click()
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


def test_after_a_click_on_any_control_the_keys_play_and_step(page):
    page.open([travelling_name(), hat_record()])
    page.run("window.setTimeout = () => 1")
    for control in ("#next", "#back", "#speed", "#game", "#timeline", "#views input", ".mark"):
        page[control].click()
        if control in ("#speed", "#game"):
            page.press("ESCAPE")  # closes the list
        step = page.step
        page.press("SPACE")
        assert (page["#play"].text, page.step) == ("Pause", step), control
        page[control].click()
        if control in ("#speed", "#game"):
            page.press("ESCAPE")
        step = page.step
        page.press("RIGHT")
        assert (page["#play"].text, page.step) == ("Play", step + 1), control
    assert [page[name].get_attribute("value") for name in ("#speed", "#game", ":checked[name]")] == [
        "1200",
        "0",
        "0",
    ]


def test_a_control_reached_by_tab_keeps_its_keys(page):
    page.open(travelling_name())
    page["#next-mark"].click()
    page.press("TAB")
    page.press("SPACE")
    assert (page.step, page["#play"].text) == (8, "Play")
    page.press("TAB")
    page.press("DOWN")
    assert page["#speed"].get_attribute("value") == "400"


def test_the_address_keeps_the_place(page):
    page.open([hat_record(), travelling_name()], "#record=2")
    entries = page.run("return history.length")
    page["#next"].click()
    page.press("v")
    assert page.browser.current_url.endswith("#record=2&move=1&seat=0")
    page.browser.refresh()
    assert (page.step, page.run("return history.length")) == (1, entries)
    assert "Ada (you)" in page["#table"].text


@pytest.mark.parametrize("width", [390, 1200])
def test_nothing_moves_when_the_view_changes(page, width):
    page.open(travelling_name(note="Ada lies. " * 20), "#move=7", width)
    parts = "nav, #caption, .seat, .middle, #trail, #log-title"
    truth = page.boxes(parts)
    for _ in range(3):
        page.press("v")
        assert page.boxes(parts) == truth


@pytest.mark.parametrize(("players", "width"), [(8, 390), (7, 390), (5, 390), (8, 900), (7, 1200)])
def test_the_seats_make_a_ring(page, players, width):
    page.open(hatsim.Game(seed=1, players=players).to_record(), width=width)
    (x, y), *seats = [
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in page.boxes(".middle, .seat")
    ]
    angles = [math.atan2(down - y, across - x) for across, down in seats]
    clockwise = [(angle - angles[0]) % math.tau for angle in angles]
    assert clockwise == sorted(set(clockwise))


def test_a_cut_log_says_so(page):
    game = play_randomly(hatsim.Game("hat_game", seed=1), 230)
    page.open(game.to_record(), "#move=200")
    assert (len(page.all("#log li")), page["#log .number"].text) == (200, "200")
    assert "Go back to move 0" in page["#log-cut"].text
    page.press("LEFT")
    assert not page["#log-cut"].is_displayed()


def test_the_score_sheet_is_whole_with_long_names(page):
    game = play_randomly(hatsim.Game("hats", seed=1, players=4))
    for name, width in (("W" * 60, 1200), ("W" * 60, 320), ("W" * 12, 390), ("Ann", 320)):
        page.browser.get("about:blank")
        page.open(game.to_record() | {"players": [name, "Bo", "Cy", "Di"]}, "#move=999", width)
        assert page.run("const e = document.getElementById('ending'); return e.scrollWidth <= e.clientWidth")
    totals = [int(cell.text) for cell in page.all(".total td:last-child")]
    assert totals == [sum(game.scores[::2]), sum(game.scores[1::2])]
    assert "Team 1 is Bo and Di" in page["#ending"].text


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
    page.press("SPACE")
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


def test_reasoning_is_shown_as_text_and_leaves_the_page_in_a_seats_view(page):
    page.open(with_reasoning())
    page.press("ARROW_RIGHT")
    assert f"Bo forgets.\n{MARKUP}" in page["#texts"].text
    assert not page.all("img")
    page.press("v")
    assert "Bo forgets" not in "".join(page.markup)


def quick_wins(count):
    """A game of The Hat Game in which a slip is won at every second move, until one proves too hard."""
    words = [f"word{number}" for number in range(count + 1)]
    moves = []
    for word in words[:count]:
        moves += ["clue easy", f"guess {word}"]
    moves += ["clue hard", "no idea"] * 75
    return word_game(words, moves, words_per_player=4, turn_seconds=1000)


@pytest.mark.parametrize("width", [390, 1200])
def test_a_click_on_a_crowded_mark_opens_its_move(page, width):
    page.open(quick_wins(12), width=width)
    marks = page.boxes(".mark[title$=won]")
    assert marks[1]["left"] < marks[0]["right"]
    opened = []
    for mark in marks:
        page.click_at(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2)
        opened.append(page.step)
    assert opened == list(range(2, 25, 2))
    assert page[".mark.current"].get_attribute("title") == "Move 24: Slip won"


@every_game
def test_on_a_phone_the_controls_are_small_and_the_result_comes_first(page, name):
    game = play_randomly(hatsim.Game(name, seed=1, players=4 if name == "hats" else 8), 150)
    page.open(game.to_record(), width=390)
    resize(page.browser, 390, height=667)
    assert page.boxes("main")[0]["top"] < 0.4 * 667
    page.run("scrollTo(0, 9999)")
    page["#last"].click()
    controls, heading, table = page.boxes("nav, #ending h2, #table")
    assert controls["bottom"] <= heading["top"] < min(table["top"], 667 / 2)


# Steps through a seat's view. It returns a hash of each step's document and of where its elements lie.
WATCH_A_SEAT = """
const [seat, firstStep] = arguments;
const timeline = document.getElementById("timeline");
document.querySelectorAll("#views input")[seat + 1].click();
const seen = [];
for (let step = firstStep; step <= timeline.max; step++) {
  timeline.value = step;
  timeline.dispatchEvent(new Event("input"));
  if (firstStep > 0) document.querySelector("#log li:last-child").remove(); // It tells of the deal.
  const copy = document.documentElement.cloneNode(true);
  for (const source of copy.querySelectorAll("script, style")) source.remove();
  const boxes = [...document.querySelectorAll("body *")].map((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [x, y, width, height];
  });
  seen.push(copy.outerHTML + boxes.join(" "));
}
const digest = crypto.subtle.digest("SHA-256", new TextEncoder().encode(seen.join("")));
return digest.then((bytes) => new Uint8Array(bytes).join());
"""


def seats_whose_pages_match(page, twins):
    watched = []
    for record in (twins.one, twins.other):
        page.browser.get("about:blank")
        page.open(record, width=390)
        seats = range(len(page.all(".seat")))
        watched.append([page.browser.execute_script(WATCH_A_SEAT, seat, twins.first_step) for seat in seats])
    one, other = watched
    return [seat for seat in seats if one[seat] == other[seat]]


@pytest.mark.parametrize("secret", TWINS)
def test_neither_markup_nor_layout_tells_a_seat_a_secret(page, secret):
    twins = TWINS[secret]()
    assert seats_whose_pages_match(page, twins) == twins.blind_seats


@pytest.mark.parametrize(
    ("secret", "leak"),
    [
        ("a swap", "byId('log').title = replay.steps[step][TRUTH][2];"),
        # The table keeps the room that the truth would need, and no word of the truth stays on the page.
        (
            "skips",
            "const seats = frames; frames = replay.steps.map((views) => readFrame(views[TRUTH])); "
            "showTable(); keepRoom(); frames = seats;",
        ),
    ],
)
def test_a_leak_planted_in_the_script_is_found(page, monkeypatch, secret, leak):
    source = viewer_page._source
    start = "function showFrame() {"
    monkeypatch.setattr(viewer_page, "_source", lambda name: source(name).replace(start, start + leak))
    assert seats_whose_pages_match(page, TWINS[secret]()) == []


def test_another_page_can_draw_a_table_without_the_replay(page):
    source = viewer_page._source
    areas = films_in(page_of(travelling_name()))[0].steps[1][TRUTH].areas
    html = f"""<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,">
        <style>{source("table.css")}</style>
        <div class="table"></div>
        <script>
          {source("drawing.js")}
          {source("layout.js")}
          document.querySelector(".table").append(...drawTable({json.dumps(areas)}, ringLayout(3, 900)));
        </script>"""
    page.path.write_text(html, encoding="utf-8")
    page.browser.get(page.path.as_uri())
    middle, ada, bo, cy = page.boxes(".middle, .seat")
    assert ada["top"] == bo["top"] < middle["top"] < cy["top"]
    assert "gradient" in page[".card.down"].value_of_css_property("background-image")
