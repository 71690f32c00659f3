"""The Python samples of the README, the docs and the notebooks run as they are written."""

import json
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
SAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(path):
    return path.name


def code_cells(notebook):
    return [cell for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """The globals of a script that runs in an empty folder."""
    script = ModuleType("sample")
    monkeypatch.setitem(sys.modules, script.__name__, script)  # so that its classes can be pickled
    monkeypatch.chdir(tmp_path)
    yield vars(script)
    pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_samples_run(page, namespace):
    text = page.read_text(encoding="utf-8")
    for sample in SAMPLE.finditer(text):
        lines_above = "\n" * text.count("\n", 0, sample.start(1))  # a traceback then names the page's line
        exec(compile(lines_above + sample[1], page, "exec"), namespace)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)
def test_a_notebook_runs(notebook, namespace):
    for number, cell in enumerate(code_cells(notebook), 1):
        exec(compile("".join(cell["source"]), f"{notebook.name}, code cell {number}", "exec"), namespace)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)
def test_a_notebook_stores_no_output(notebook):
    assert not any(cell["outputs"] or cell["execution_count"] for cell in code_cells(notebook))
