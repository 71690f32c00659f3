"""What the server refuses, and the command that starts it."""

import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from visiting import Visitor, casual_link

ADDRESSES = ["", "state", "advice", "ending", "replay", "static/play.js", "static/table.css"]


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    with casual_link(tmp_path_factory.mktemp("play"), game="not_a_hat", bots=["bluffer"]) as link:
        yield Visitor(link)


def test_it_listens_on_loopback_and_serves_the_page_with_all_that_it_names(visitor):
    assert visitor.address.hostname == "127.0.0.1"
    page = visitor.request("GET", "")
    named = re.findall(r'(?:src|href)="(static/[^"]+)"', page.body.decode())
    assert "static/drawing.js" in named
    assert {name: visitor.request("GET", name).status for name in named} == dict.fromkeys(named, 200)


@pytest.mark.parametrize("path", ["", "state", "/nothing"])
def test_every_answer_forbids_referrers_caching_and_foreign_scripts(visitor, path):
    headers = visitor.request("GET", path).headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ADDRESSES)
def test_nothing_is_served_without_the_secret(visitor, path):
    almost = visitor.address.path[:-2] + "/"
    for start in ("/", almost, "/%C3%A9/"):
        answer = visitor.request("GET", start + path)
        assert answer.status == 404
        assert "link" in answer.json()["error"]


@pytest.mark.parametrize("path", ["static/../app.py", "static/..%2Fapp.py", "static/frames.py", "static/"])
def test_only_the_pages_files_are_served(visitor, path):
    assert visitor.request("GET", path).status == 404


def test_a_link_without_its_last_slash_leads_to_the_page(visitor):
    answer = visitor.request("GET", visitor.address.path.rstrip("/"))
    assert "/" + answer.headers["Location"] == visitor.address.path


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(visitor, headers):
    assert visitor.request("GET", "state", headers=headers).status == 403
    assert visitor.request("POST", "start", '{"step": 0}', headers).status == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "localhost:9000", "Origin": "http://localhost:9000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
    ids=["tunnel", "link in a mail"],
)
def test_ordinary_ways_to_the_page_are_allowed(visitor, headers):
    assert visitor.request("GET", "", headers=headers).status == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("start", "", 400, "Invalid JSON"),
        ("start", b"\xff", 400, "Invalid JSON"),
        ("start", "[" * 5000, 400, "Invalid JSON"),
        ("start", "[]", 400, "object"),
        ("start", '{"step": "0"}', 400, "step"),
        ("start", '{"step": 0, "seed": 1}', 400, "seed"),
        ("move", '{"step": 0, "move": "\\ud800"}', 400, "Invalid JSON"),
        ("move", '{"step": 0, "move": "' + "a" * 1001 + '"}', 400, "1000 characters"),
        ("move", '{"step": 0, "move": "accept"}', 409, "welcome"),
        ("start", " " * 20_000, 413, "16,384 bytes"),
        ("state", "{}", 405, "POST"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause_and_changes_nothing(visitor, path, body, status, cause):
    answer = visitor.request("POST", path, body)
    assert answer.status == status
    assert cause in answer.json()["error"]
    assert visitor.get("state")["step"] == 0


def test_a_form_cannot_post(visitor):
    assert visitor.request("POST", "start", '{"step": 0}', {"Content-Type": "text/plain"}).status == 415


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--pace", "1"], "add --web"),
        (["--web", "--pace", "-1"], "--pace is a number of seconds"),
        (["--web", "--pace", "nan"], "--pace is a number of seconds"),
        (["--web", "--port", "70000"], "--port"),
        (["--web", "--url", "lab.example.org"], "--url is an address"),
        (["--web", "--bot", "blufer"], "Did you mean 'bluffer'"),
    ],
)
def test_bad_flags_are_named_and_leave_no_folder(run, tmp_path, flags, cause):
    status, _, errors = run("play", *flags)
    assert status == 1
    assert cause in errors
    assert not (tmp_path / "runs").exists()


def test_a_taken_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, errors = run("play", "--web", "--port", str(port))
    assert status == 1
    assert f"cannot listen on port {port}" in errors


def test_the_missing_extra_is_named(run, monkeypatch):
    for name in ("hatsim.cli.browser", "hatsim.web.server"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    status, _, errors = run("play", "--web")
    assert status == 1
    assert 'pip install ".[web]"' in errors


@contextmanager
def command_in(folder, *flags):
    """Yields the command's process, and the link that it prints."""
    command = [sys.executable, "-m", "hatsim", "play", "--web", *flags]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(line for line in process.stdout if "http://" in line).split()[-1]
        finally:
            process.kill()


@pytest.mark.slow
def test_the_same_command_goes_on_under_the_same_link_after_a_kill(tmp_path):
    with command_in(tmp_path) as (_, link):
        last_screen = Visitor(link).play_until("move")[-1]
    with command_in(tmp_path) as (process, second_link):
        assert second_link == link
        assert Visitor(link).get("state") == last_screen
        Visitor(link).play_until("over")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


@pytest.mark.slow
def test_ctrl_c_stops_the_server_while_a_bot_hangs(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import time\n"
        "class Stuck:\n"
        "    def act(self, view, rng):\n"
        "        print('thinking', flush=True)\n"
        "        time.sleep(600)\n"
    )
    with ThreadPoolExecutor(1) as pool, command_in(tmp_path, "--bot", "stuck.py:Stuck") as (process, link):
        pool.submit(Visitor(link).play_until, "over")
        assert process.stdout.readline() == "thinking\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
