"""Groups of objects for the layers that outline them: which variable, and how each group looks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdswidget.data import Dataset
from mdswidget.data.variables import Variable
from mdswidget.diagnostics import groups
from mdswidget.diagnostics.groups import Groups
from mdswidget.fitting import Problem
from mdswidget.io.variables import variable_of
from mdswidget.layers.colors import Palette, category_colors
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import categorical, title_of
from mdswidget.layers.layer import Unmet
from mdswidget.layers.marks import DASHES, Style, polygons, rings
from mdswidget.layers.settings import Choice

_MOST_GROUPS = 200
# Many fills, one over another, would muddy the map.
MOST_FILLED = 5


def _is_grouping(variable: Variable) -> bool:
    few = len(variable.levels or ()) <= _MOST_GROUPS
    return few and not variable.is_free_text and groups.has_groups(variable)


def groupings(dataset: Dataset) -> dict[Any, str]:
    """The variables that put the objects in groups: categories first, then a few whole numbers."""
    found = [variable for variable in dataset.variables.values() if _is_grouping(variable)]
    return {each.name: str(each.name) for each in sorted(found, key=lambda each: each.is_numeric)}


BY = Choice("Groups", lambda dataset: {None: "As coloured"} | groupings(dataset))


def color_groups(dataset: Dataset, color: Any) -> Variable | None:
    """The variable of the colours, if it has categories."""
    variable = None if color is None else variable_of(color, dataset, "color")
    return None if variable is None or variable.is_numeric else variable


def grouping_of(dataset: Dataset, color: Any, by: Any) -> Variable | None:
    """`by`; or else the colour's variable, or the first there is, if those make groups."""
    if by is None and color is not None:
        colored = variable_of(color, dataset, "color")
        few = not colored.is_numeric and len(colored.levels or ()) <= _MOST_GROUPS
        by = colored if few or _is_grouping(colored) else None
    if by is None:
        by = next(iter(groupings(dataset)), None)
    return None if by is None else categorical(variable_of(by, dataset, "the groups"))


def has_groups(problem: Problem, color: Any, *, by: Any = None) -> Unmet | None:
    given = None if by is None else variable_of(by, problem.dataset, "the groups")
    if given and given.is_numeric and np.nan_to_num(given.values % 1).any():
        return Unmet(f"{title_of(given) or 'The variable'} holds measurements, not groups.")
    variable = grouping_of(problem.dataset, color, given)
    if variable is None:
        return Unmet("The data have no groups. Give them as `color` or among the `variables`.")
    if (count := len(variable.levels or ())) > _MOST_GROUPS:
        return Unmet(f"It outlines up to {_MOST_GROUPS} groups, and these are {count:,}.")
    return None


def fitted_groups(variable: Variable, problem: Problem) -> tuple[list[int], Groups]:
    """The groups without the objects that are left out, and the code of each that has members."""
    codes = np.array(variable.values, int)
    codes[list(problem.settings.omitted_points)] = -1
    present = np.unique(codes[codes >= 0])
    codes = np.where(codes < 0, -1, np.searchsorted(present, codes))
    return present.tolist(), Groups([(variable.levels or ())[code] for code in present], codes)


def outlined(
    outlines: Sequence[Any],
    codes: Sequence[int],
    variable: Variable,
    colored: Variable | None,
    palette: Palette,
    what: str,
    caption: str,
    over: bool = False,
) -> Drawing:
    """Outlines in the colours of their points; or, of a second grouping, told apart by dashes."""
    levels = variable.levels or ()
    draw = polygons if len(outlines) <= MOST_FILLED else rings
    pairs = list(zip(codes, outlines, strict=True))
    title = f"{what}: {title_of(variable)}".removesuffix(": ")
    if colored is not None and np.array_equal(colored.values, variable.values):
        colors = category_colors(colored.levels or (), palette)
        marks = [
            draw([outline], color=colors[code], weight=1.5, framed=True, over=over)
            for code, outline in pairs
        ]
        return Drawing(caption, marks, [(what, draw([], color="muted"))])
    keyed = len(levels) <= len(DASHES)
    colors = category_colors(levels)
    marks = []
    for code, outline in pairs:
        # Beside coloured points, a colour would seem to be one of theirs.
        look: Style = {"color": "ink", "opacity": 0.75} if colored else {"color": colors[code]}
        look |= {"dash": DASHES[code % len(DASHES)], "weight": 1.25, "framed": True, "over": over}
        if not keyed:
            look["texts"] = [levels[code]]
        marks.append((rings if colored else draw)([outline], **look))
    if not keyed:
        return Drawing(caption, marks, [(title, rings([], color="ink"))])
    key = [(levels[code], mark) for code, mark in zip(codes, marks, strict=True)]
    return Drawing(caption, marks, key, title)
