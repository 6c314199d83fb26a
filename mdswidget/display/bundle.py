"""The built front end."""

from functools import cache
from importlib.resources import files


@cache
def bundle(name: str = "widget.js") -> str:
    """A part of the front end: one ES module with its styles."""
    path = files("mdswidget.display") / "static" / name
    if not path.is_file():
        raise RuntimeError("The front end is not built. Run `npm ci && npm run build` in js/.")
    return path.read_text(encoding="utf-8")
