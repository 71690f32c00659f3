"""The report in Chromium, at a phone's width."""

import pytest
from viewer_support import chromium, resize

import hatsim

pytestmark = pytest.mark.slow

OUTSIDE = """return [...document.querySelectorAll('tbody tr > *, img, dd, pre')].filter(element => {
    const box = element.getBoundingClientRect();
    return box.left < 0 || box.right > innerWidth || element.scrollWidth > element.clientWidth + 1;
}).map(element => element.outerHTML.slice(0, 80))"""
FIRST_ROW = """return [...document.querySelector('#cells tbody tr').children].map(
    cell => getComputedStyle(cell, '::before').content)"""
HEADINGS_AFTER_SCROLLING = """const box = document.querySelector('#figure_steps .scroll');
box.scrollTop = 2000;
const top = element => element.getBoundingClientRect().top;
return [box.scrollTop > 0, Math.round(top(box.querySelector('thead')) - top(box))]"""


def test_a_phone_shows_each_number_with_its_labels_and_every_panel(tmp_path):
    bots = {"me": "bluffer", "a_name_with_no_break_" * 3: "random"}
    grid = {"me.capacity": [1, 2], "players": [3, 4, 5]}
    hatsim.study({"games": 12, "bots": bots, "grid": grid}, out=tmp_path)
    with chromium() as browser:
        resize(browser, 390)
        browser.get((tmp_path / "report.html").as_uri())
        for fold in browser.find_elements("css selector", "summary"):
            fold.click()
        assert browser.execute_script(OUTSIDE) == []
        headings = [text.replace('"', "").strip() for text in browser.execute_script(FIRST_ROW)]
        assert headings[:5] == ["me.capacity", "players", "Bot", "Memory", "Win rate"]
        assert browser.find_element("css selector", "#cells tbody tr").size["height"] < 400
        plot = browser.find_element("css selector", "img").size
        assert plot["height"] > plot["width"]  # the three panels are in one column
        browser.find_element("link text", "Call recall").click()
        assert browser.find_element("css selector", ":target").text.startswith("Call recall")
        resize(browser, 1200)
        assert browser.execute_script(HEADINGS_AFTER_SCROLLING) == [True, 0]
        assert browser.get_log("browser") == []
