"""The notebooks run as written, and their stored outputs can be read without running them."""

import json
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from matplotlib import pyplot

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("notebooks/*.ipynb"))
MOST_BYTES = 300_000
MACHINE_PATH = re.compile(r"(?<![\w.<])/(tmp|home|root|Users|usr|var|opt|work)/|[A-Z]:\\")
NOTICE = re.compile(r"compiling|Warning|[\r\x1b]")
"""Progress bars redraw their line with a carriage return or an escape sequence."""

pytestmark = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    cells = json.loads(notebook.read_bytes())["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def outputs_of(notebook):
    return [output for cell in code_cells(notebook) for output in cell["outputs"]]


def text_of(output):
    if output["output_type"] == "stream":
        return "".join(output["text"])
    return "".join(output["data"]["text/plain"])


@pytest.mark.slow
def test_a_notebook_runs(notebook, tmp_path, monkeypatch):
    script = ModuleType("notebook_cells")
    monkeypatch.setitem(sys.modules, script.__name__, script)  # so that its classes can be pickled
    monkeypatch.chdir(tmp_path)
    for number, cell in enumerate(code_cells(notebook), 1):
        exec(compile("".join(cell["source"]), f"{notebook.name}, code cell {number}", "exec"), vars(script))
    pyplot.close("all")


def test_the_outputs_are_of_one_run_from_top_to_bottom(notebook):
    """If this fails, notebooks/README.md says how to renew the outputs."""
    counts = [cell["execution_count"] for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    assert outputs_of(notebook)


def test_the_outputs_are_clean(notebook):
    assert notebook.stat().st_size < MOST_BYTES
    for output in outputs_of(notebook):
        assert output["output_type"] != "error"
        assert output.get("name") != "stderr"
        assert not MACHINE_PATH.search(text_of(output))
        assert not NOTICE.search(text_of(output))
