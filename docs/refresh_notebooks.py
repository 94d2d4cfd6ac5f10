"""Run notebooks and store their outputs in place: `python docs/refresh_notebooks.py [NOTEBOOK ...]`.

With no argument it runs all of `notebooks/`. A widget's live view is left out, because without its kernel it would
show as an error. GitHub and a freshly opened JupyterLab then show its picture, and nbval compares its text.
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LIVE_VIEW = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    """Run one notebook in its own folder. If a cell fails, the file stays as it was."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
    # A progress bar appears only on a slow machine, so it must not be stored.
    client.execute(cwd=path.parent, env=os.environ | {"TQDM_DISABLE": "1"})
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(LIVE_VIEW, None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for notebook_path in map(Path, sys.argv[1:] or sorted(NOTEBOOKS.glob("*.ipynb"))):
        refresh(notebook_path)
        print(f"Refreshed {notebook_path}")
