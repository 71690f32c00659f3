"""Runs notebooks and stores their outputs. With no argument, it runs all of them."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient


def renew(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    metadata = notebook.metadata.copy()
    # In an empty folder, no earlier run can be resumed.
    with TemporaryDirectory() as folder:
        NotebookClient(notebook, record_timing=False, coalesce_streams=True).execute(cwd=folder)
    notebook.metadata = metadata  # The kernel added its version of Python.
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = without_notices(cell.outputs)
    nbformat.write(notebook, path)


def without_notices(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Progress, compile notices and warnings are shown to whoever renews the notebook, and not stored."""
    kept = []
    for output in outputs:
        if output.get("name") == "stderr":
            print(output.text, end="", file=sys.stderr)
        else:
            kept.append(output)
    return kept


if __name__ == "__main__":
    named = [Path(argument) for argument in sys.argv[1:]]
    for path in named or sorted(Path(__file__).parent.glob("*.ipynb")):
        print(path.name, flush=True)
        renew(path)
