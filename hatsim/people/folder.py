"""The folder of a study of people. It can be shared whole, as the links' secrets are kept beside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hatsim.people.design import Design
from hatsim.people.study_file import HumanStudy
from hatsim.runs.descriptions import first_difference
from hatsim.runs.folders import read_json
from hatsim.runs.identity import versions
from hatsim.runs.results import check_shape
from hatsim.util.errors import InputError
from hatsim.util.files import owning, write_json

FORMAT = "hatsim-human-results/1"
DESIGN = "study.json"
RECORDS = "records"
_FREE_TO_CHANGE = ("title", "config", "participants")


def holds_a_study_of_people(folder: Path) -> bool:
    return (folder / DESIGN).is_file()


def record_path(folder: Path, code: str, number: int) -> Path:
    return folder / RECORDS / code / f"{number:02d}.json"


def server_folder(folder: Path) -> Path:
    """Returns where the server keeps the links' secrets, and how far each participant has got."""
    place = folder.resolve()
    return place.parent / f"{place.name}-server"


def stored_design(folder: Path) -> Design:
    stored = read_json(folder / DESIGN, FORMAT)
    check_shape(folder / DESIGN, stored, Design)
    return Design.model_validate(stored)


@contextmanager
def claimed(study: HumanStudy, folder: Path) -> Iterator[Design]:
    """Starts or resumes a study in a folder, and keeps other servers out. A changed study is refused."""
    seed = stored_design(folder).seed if holds_a_study_of_people(folder) else None
    design = Design.of(study, seed)
    with owning(folder, DESIGN):
        if holds_a_study_of_people(folder):
            _check_same(stored_design(folder), design, folder)
        _check_server_folder(folder)
        write_json(folder / DESIGN, {"format": FORMAT, **design.model_dump(), "versions": versions()})
        yield design


def _check_same(stored: Design, design: Design, folder: Path) -> None:
    difference = first_difference(stored.model_dump(), design.model_dump(), _FREE_TO_CHANGE)
    if list(stored.conditions) != list(design.conditions):
        difference = f"its conditions are {', '.join(stored.conditions)}, in that order"
    if design.participants < stored.participants:
        difference = f"it has {stored.participants} participants, and none can be taken away"
    if difference is not None:
        raise InputError(
            f"{folder} holds another study, which is never overwritten: {difference}. "
            "Undo the change, or choose another folder with --out"
        )


def _check_server_folder(folder: Path) -> None:
    """The two folders belong together. With one alone, games would be overwritten or skipped."""
    beside = server_folder(folder)
    if beside.exists() and not holds_a_study_of_people(folder):
        raise InputError(
            f"{beside} is left from an earlier study; remove it, or choose another folder with --out"
        )
    if (folder / RECORDS).exists() and not beside.exists():
        raise InputError(
            f"{folder} holds games, but their links and progress in {beside} are missing; "
            "put that folder back, or choose another folder with --out"
        )
