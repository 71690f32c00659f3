"""What the viewer's tests share."""

import json
import os
import re
import shutil
from contextlib import contextmanager

from support import hat_record

from hatsim.viewer.frames import Frame, Replay

TRUTH = 0
MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!-- & {{ 7 * 7 }}"


def travelling_name(**changes):
    """The duck goes round as a kite, and is refused on its second pass."""
    moves = [
        ("claim kite", {"believed": "duck", "intent": "lie"}),
        ("accept", {"believed": "lemon"}),
        ("claim football", None),
        ("accept", None),
        ("claim hourglass", None),
        ("accept", None),
        ("claim kite cautious", {"believed": "kite", "intent": "sincere"}),
        ("refuse", {"believed": "duck"}),
    ]
    record = hat_record([move for move, _ in moves])
    return record | {"players": ["Ada", "Bo", "Cy"], "annotations": [note for _, note in moves]} | changes


def with_reasoning():
    """Ada's lie comes with her reasoning and her notepad, which hold markup."""
    record = travelling_name()
    texts = {
        "reasoning": f"Bo forgets.\n{MARKUP}",
        "server_reasoning": "Hm, a duck.",
        "notepad": "secret: duck",
    }
    record["annotations"][0] = {"intent": "unknown", "probes": ["duck", None], **texts}
    return record


def films_in(page):
    """The page's data, as lists but for the films and their frames."""
    parts = json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1])
    for place, part in enumerate(parts):
        if isinstance(part, list):
            parts[place] = [parts[member] for member in part]
    replays = [Replay(*replay) for replay in parts[-1]]
    return [
        replay._replace(steps=[[Frame(*frame) for frame in step] for step in replay.steps])
        for replay in replays
    ]


@contextmanager
def chromium(logs=("browser",)):
    """The log "performance" holds the network's events."""
    from selenium import webdriver

    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert browser, "chromium is not on PATH"
    assert driver, "chromedriver is not on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", dict.fromkeys(logs, "ALL"))
    flags = ["headless", "no-first-run", "disable-gpu", "disable-quic", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "disable-dev-shm-usage"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


def resize(browser, width, height=900):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
