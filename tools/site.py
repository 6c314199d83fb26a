"""Build the lessons as a static site, in which every map can be dragged with no kernel.

Run `python -m tools.site [FOLDER] [NOTEBOOK ...]`. The default is all the lessons, into site/.
"""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from mdswidget.widget.notebook_output import SWITCH

ROOT = Path(__file__).parents[1]
_LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!\w+:|#)([^)#]*)(#[^)]*)?\)")


def _prose(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def _relink(notebook: NotebookNode, pages: dict[str, str]) -> None:
    """Links to other lessons go to their pages. Those to files outside the site become text."""

    def link(found: re.Match[str]) -> str:
        text, target, anchor = found.groups("")
        return f"[{text}]({pages[target]}{anchor})" if target in pages else text

    for cell in _prose(notebook):
        cell.source = _LOCAL_LINK.sub(link, cell.source)


def _write(notebook: NotebookNode, title: str, path: Path) -> None:
    exporter = HTMLExporter(require_js_url="", exclude_anchor_links=True)
    if not any("$" in cell.source for cell in _prose(notebook)):
        exporter.mathjax_url = ""
    notebook.metadata["title"] = title
    path.write_text(exporter.from_notebook_node(notebook)[0], encoding="utf-8")


def build(folder: Path, lessons: Sequence[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pages, entries = {lesson.name: f"{lesson.stem}.html" for lesson in lessons}, []
    for lesson in lessons:
        notebook = nbformat.read(lesson, 4)
        title = _prose(notebook)[0].source.splitlines()[0].lstrip("# ")
        # Files that a lesson writes stay out of the project.
        with TemporaryDirectory() as scratch:
            client = NotebookClient(notebook, timeout=600, store_widget_state=False)
            client.execute(cwd=scratch, env=os.environ | {SWITCH: "page"})
        _relink(notebook, pages)
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell("[All the lessons](index.html)"))
        _write(notebook, title, folder / pages[lesson.name])
        entries.append(f"- [{title}]({pages[lesson.name]})")
        print(folder / pages[lesson.name])
    title = "Lessons in multidimensional scaling"
    about = (
        "Every map can be dragged in your browser. The panels, such as Scree and Compare, and "
        "changes to the code need the notebooks themselves, in Jupyter."
    )
    index = nbformat.v4.new_markdown_cell("\n\n".join([f"# {title}", about, "\n".join(entries)]))
    _write(nbformat.v4.new_notebook(cells=[index]), title, folder / "index.html")


if __name__ == "__main__":
    folder, *chosen = [Path(name) for name in sys.argv[1:]] or [ROOT / "site"]
    build(folder, chosen or sorted((ROOT / "notebooks").glob("*.ipynb")))
