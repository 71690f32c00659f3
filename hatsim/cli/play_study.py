"""`hatsim play --web` with a study file or a suite task."""

import shlex
from pathlib import Path

from hatsim.cli.arguments import RUNS
from hatsim.core.tasks import find_task
from hatsim.people.design import Design
from hatsim.people.folder import server_folder
from hatsim.people.orders import balanced_orders
from hatsim.people.study_file import HumanStudy
from hatsim.studies.conditions import Conditions
from hatsim.util.english import counted
from hatsim.util.errors import InputError
from hatsim.util.text import printable
from hatsim.web.server import Address
from hatsim.web.study import study_opened


def serve_study(file: Path | None, task: str | None, out: Path | None, address: Address) -> None:
    """Prints a link for each participant, and serves until Ctrl-C. The same command resumes."""
    if file is not None and task is not None:
        raise InputError("give a study file or --task, not both; a file can name a task")
    if file is not None:
        study = HumanStudy.read(file)
        folder = out or RUNS / file.stem
    else:
        study = _study_of_task(str(task))
        folder = out or RUNS / f"task-{study.task}"
    with study_opened(study, folder, address) as (design, server):
        for participant, (code, link) in enumerate(server.links.items()):
            order = ", ".join(design.conditions_of(participant)) if len(design.conditions) > 1 else ""
            print(printable(f"{code}  {link}  {order}".rstrip()))
        for line in _notes(design, folder):
            print(printable(line), flush=True)
        server.run()


def _study_of_task(name: str) -> HumanStudy:
    """One person plays the games that a language model would."""
    task = find_task(name)
    conditions: Conditions = {task.name: {}}
    settings = {"task": task.name, "games": task.model_games, "conditions": conditions}
    return HumanStudy.parse({"title": f"A person in {task.name}", "participants": 1, **settings})


def _notes(design: Design, folder: Path) -> list[str]:
    notes = []
    groups = len(design.conditions)
    if design.design == "within":
        groups = len(balanced_orders(groups)) if design.order == "counterbalanced" else 1
    if design.participants % groups:
        notes.append(f"The design is balanced only with a multiple of {counted(groups, 'participant')}.")
    return [
        *notes,
        f"Games are saved in {folder}. The links' secrets are in {server_folder(folder)}; do not share that.",
        f"For the results at any time: hatsim report {shlex.quote(str(folder))}",
        "Ctrl-C stops the server, and the same command goes on with the same links.",
    ]
