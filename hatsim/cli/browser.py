"""`hatsim play --web`. Importing this module needs the web extra."""

import sys
import threading
import webbrowser
from hashlib import sha256
from pathlib import Path

from hatsim.cli.arguments import RUNS
from hatsim.util.files import as_json
from hatsim.util.text import printable
from hatsim.web.casual import CasualTable, casual_play
from hatsim.web.server import Address, opened


def serve_casual(
    table: CasualTable, pace: float | None, out: Path | None, address: Address, opens_browser: bool
) -> None:
    folder = out or _default_folder(table)
    with casual_play(table, folder, pace) as programme, opened([programme], folder, address) as server:
        link = server.links[programme.code]
        print(printable(f"The records go to {folder / 'records'}."))
        print("Ctrl-C stops the server, and the same command goes on where you were.")
        print(f"Play at {link}", flush=True)
        if opens_browser:
            open_in_browser(link)
        server.run()


def _default_folder(table: CasualTable) -> Path:
    """Names a folder after the table, so that the same command finds it again."""
    digest = sha256(as_json(table.description())).hexdigest()
    return RUNS / "play" / f"{table.game}-web-{digest[:8]}"


def open_in_browser(link: str) -> None:
    """Opens a link, unless a script started the command."""
    if sys.stdout.isatty():
        # In a thread, because a browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
