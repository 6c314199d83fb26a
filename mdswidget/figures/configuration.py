"""The map, with whichever layers are asked for."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import BboxTransformTo, ScaledTranslation

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.headline import conditions, headline
from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import InputError, counted, whole_number
from mdswidget.figures import style
from mdswidget.figures.labels import Labels
from mdswidget.figures.legends import Entries, add_legends, make_room
from mdswidget.figures.marks import draw_mark, label_mark, sample
from mdswidget.figures.points import add_color_bar, draw_points, face_colors, marker, point_legends
from mdswidget.figures.requests import Requests, layer_requests
from mdswidget.figures.text import as_typed
from mdswidget.io.variables import variable_of
from mdswidget.layers.drawing import Drawing
from mdswidget.layers.encoding import Encoding, encode
from mdswidget.layers.grouping import color_groups
from mdswidget.layers.marks import DASHED, segments
from mdswidget.layers.overlays import LAYERS
from mdswidget.layers.shown import ShownMap
from mdswidget.layers.words import axis_titles

# As in js/src/overlays/labels.ts.
_MOST_NAMES, _MOST_ROW_NUMBERS, _MOST_URGENT = 90, 30, 12
_MOST_LABELS, _MOST_IN_A_LEGEND = 500, 40
# Among more points of some colour, shape or size, names that nobody asked for give way to those.
_MOST_WITH_FORCED_NAMES = 30
# Nearly along the second feature, which is the axis of a Swiss roll.
_OBLIQUE = np.array([[0.98, 0.04], [-0.2, 0.19], [0.0, 0.98]])


class Screen(NamedTuple):
    """What an explorer shows, which a figure shows too unless its options say otherwise."""

    shown: ShownMap
    shape: Any
    size: Any
    settings: Requests
    drawings: dict[str, Drawing]


def _unshown(measures: Measures) -> ShownMap:
    return ShownMap(
        measures.problem,
        measures.coordinates,
        measures,
        lambda: (measures.score.stress, measures.score.curve),
        np.eye(measures.coordinates.shape[1], 2),
        color=measures.problem.dataset.color,
        target=measures.alignment,
    )


def _plane(dimensions: Any, k: int) -> Floats:
    if np.shape(dimensions) != (2,) or dimensions[0] == dimensions[1]:
        raise InputError(f"dimensions must be two different numbers, not {dimensions!r}.")
    axes = [whole_number("A dimension", number, 1, k, " on this map") - 1 for number in dimensions]
    return np.eye(k)[:, axes]


def _labelled(labels: Any, shown: ShownMap, measures: Measures, on_screen: bool) -> Ints:
    dataset = shown.problem.dataset
    if labels is None:
        numbered = isinstance(dataset.labels, range)
        labels = dataset.n <= (_MOST_ROW_NUMBERS * on_screen if numbered else _MOST_NAMES)
        chosen = (shown.chosen_pair or (), measures.pinned, shown.selected) if on_screen else ()
        urgent = [row for rows in chosen if len(rows) <= _MOST_URGENT for row in rows]
        return np.array(list(dict.fromkeys([*urgent, *range(dataset.n * labels)])), int)
    rows = np.arange(dataset.n * labels) if isinstance(labels, bool) else dataset.rows_of(labels)
    if len(rows) > _MOST_LABELS:
        raise InputError(f"{len(rows):,} labels cannot fit. List up to {_MOST_LABELS} to show.")
    return rows


def _most_in_a_legend(ax: Axes) -> int:
    return _MOST_IN_A_LEGEND // (2 if style.is_narrow(ax) else 1)


def _has_color_legend(ax: Axes, shown: ShownMap) -> bool:
    groups = color_groups(shown.problem.dataset, shown.color)
    return groups is not None and len(groups.levels or ()) <= _most_in_a_legend(ax)


def draw_map(
    ax: Axes,
    measures: Measures,
    screen: Screen | None = None,
    *,
    color: Any = None,
    shape: Any = None,
    size: Any = None,
    palette: Any = None,
    labels: Any = None,
    legend: bool = True,
    dimensions: Any = None,
    **layers: Any,
) -> None:
    dataset = measures.problem.dataset
    before = shown = screen.shown if screen else _unshown(measures)
    if color is not None and color is not True:
        shown = replace(
            shown, color=None if color is False else variable_of(color, dataset, "color")
        )
    if dimensions is not None:
        shown = replace(shown, plane=_plane(dimensions, len(shown.plane)))
    if palette is None and screen is None and shown.color is not None:
        grouped = not variable_of(shown.color, dataset).is_numeric
        cycle = rcParams["axes.prop_cycle"].by_key().get("color")
        name, own = (
            ("axes.prop_cycle", cycle) if grouped else ("image.cmap", rcParams["image.cmap"])
        )
        palette = own if style.is_set(name) else None
    if palette is not None:
        shown = replace(shown, palette=palette)
    if screen:
        shape, size = (
            screen.shape if shape is None else shape,
            screen.size if size is None else size,
        )

    on: Requests = dict(screen.settings) if screen else {}
    if screen is None or color is not None:
        on |= {
            name: {} if layer.is_wanted(shown) else None
            for name, layer in LAYERS.items()
            if layer.wanted
        }
    if screen is None and legend and _has_color_legend(ax, shown):
        on["class_labels"] = None
    if measures.oblique_axes is not None:
        on["promax"] = {}
    requests = layer_requests(layers, measures, on)
    if isinstance(size, str) and size == "stress" and size not in dataset.variables:
        requests["shares"], size = {}, None
    drawings = {}
    for name, settings in requests.items():
        from_screen = screen is not None and settings is screen.settings.get(name)
        if screen and from_screen and shown is before and name in screen.drawings:
            drawings[name] = screen.drawings[name]
        elif settings is not None and not (from_screen and LAYERS[name].unmet(shown, settings)):
            drawings[name] = LAYERS[name].drawn(shown, settings)

    shape, size = (None if given is False else given for given in (shape, size))
    encoding = encode(dataset, shown.color, shape, size, shown.palette)
    named = _labelled(labels, shown, measures, screen is not None)
    encoded = any(vars(encoding).values())
    optional = labels is None and encoded and len(named) > _MOST_WITH_FORCED_NAMES
    _render(ax, shown, encoding, drawings, named, optional, legend)
    _name_axes(ax, measures, shown.plane)
    make_room(ax)


def _render(
    ax: Axes,
    shown: ShownMap,
    encoding: Encoding,
    drawings: dict[str, Drawing],
    named: Ints,
    optional_names: bool,
    legend: bool,
) -> None:
    dataset, coordinates, plane = shown.problem.dataset, shown.coordinates, shown.plane
    for drawing in drawings.values():
        encoding = replace(
            encoding,
            colors=drawing.colors or encoding.colors,
            sizes=drawing.sizes or encoding.sizes,
        )
    if shown.chosen_pair is not None:
        pair = segments([shown.chosen_pair], color="highlight", weight=2, dash=DASHED)
        drawings = drawings | {"pair": Drawing("", [pair])}
    points, labels = coordinates @ plane, Labels(ax)
    left_out = np.array(sorted(shown.problem.settings.omitted_points), int)
    labels.avoid_points(points, draw_points(ax, points, encoding, left_out))

    # The texts of many dots have last call on room, after the names of the points.
    later, unnamed = [], np.ones(len(named), bool)
    for name, drawing in drawings.items():
        for place, mark in enumerate(drawing.marks):
            if not len(mark):
                continue
            vertices = mark.vertices(coordinates) @ plane
            draw_mark(ax, mark, vertices, f"{name}.{place}")
            if mark.kind in ("segments", "arrows"):
                labels.avoid_lines(vertices.reshape(-1, 2, 2))
            if mark.kind == "dots" and len(mark) > _MOST_URGENT:
                later.append((mark, vertices))
                continue
            label_mark(labels, mark, vertices)
            if mark.kind == "dots" and mark.texts and mark.points is not None:
                unnamed &= ~np.isin(named, mark.points)
    rows = named[unnamed]
    names = [dataset.labels[row] for row in rows]
    labels.add(names, points[rows], optional=optional_names, color=style.color_on(ax, "ink"))
    for mark, vertices in later:
        label_mark(labels, mark, vertices)
    for name, drawing in drawings.items():
        if drawing.cloud is not None:
            _draw_cloud(ax, drawing, encoding, list(drawings.values()), name)

    texts = list[Any](labels.texts)
    if legend:
        most = _most_in_a_legend(ax)
        legends = point_legends(ax, encoding, dataset.n, most) + _keys(ax, drawings, len(left_out))
        ramp = encoding.colors if encoding.colors and encoding.colors.limits else None
        narrow = style.is_narrow(ax)
        for each in add_legends(ax, legends, below=bool(ramp) and narrow):
            texts += [each.get_title(), *each.get_texts()]
        if ramp:
            texts.append(add_color_bar(ax, ramp, below=bool(legends) and not narrow))
    as_typed(texts)
    ax.margins(0.1 if labels.texts else 0.05)
    ax.set_aspect("equal", adjustable="datalim")
    ax.autoscale_view()
    if style.is_narrow(ax):
        ax.locator_params(nbins=5)


def _keys(ax: Axes, drawings: dict[str, Drawing], left_out: int) -> list[tuple[str, Entries]]:
    """A legend for each key that has a title, and one for all the others."""
    keys: dict[str, list[tuple[str, Any]]] = {}
    for drawing in drawings.values():
        for text, mark in drawing.key if any(drawing.marks) else ():
            keys.setdefault(drawing.key_title, []).append((text, sample(ax, mark)))
    if left_out:
        keys.setdefault("", []).append(
            ("Left out", marker(style.color_on(ax, "muted"), hollow=True))
        )
    return sorted(keys.items(), key=lambda key: not key[0])


def _draw_cloud(
    ax: Axes, own: Drawing, encoding: Encoding, drawings: list[Drawing], gid: str
) -> None:
    assert own.cloud is not None
    side = 0.3 * style.room_of(ax)[1] / ax.figure.dpi
    above = ax.figure.dpi_scale_trans + ScaledTranslation(0.5, 1, BboxTransformTo(ax.bbox))
    inset = ax.inset_axes((-side / 2, 0.1, side, side), transform=above, aspect="equal", gid=gid)
    flat = own.cloud @ _OBLIQUE
    inset.set_axis_off()
    inset.set_title(own.title, fontsize=style.small_text(ax))
    for mark in (mark for drawing in drawings if drawing.in_cloud for mark in drawing.marks):
        ends, color = flat[mark.points].reshape(-1, 2, 2), style.color_on(ax, mark.color)
        widths = np.multiply(mark.weight, style.POINTS_A_PIXEL / 2)
        inset.add_collection(LineCollection(list(ends), colors=color, linewidths=widths))
    faces = face_colors(ax, encoding.colors, len(flat))
    inset.scatter(
        flat[:, 0], flat[:, 1], 4, facecolors=faces, linewidths=0, rasterized=True, zorder=3
    )


def _name_axes(ax: Axes, measures: Measures, plane: Floats) -> None:
    """With their shares of variance if they have any, and otherwise the stress in the corner."""
    method, shares = measures.problem.method, measures.variance_shares
    titles = axis_titles(method, plane, shares)
    if titles is None:
        titles, shares = ["Across", "Up"], None
    ax.set_xlabel(titles[0])
    if len(plane) > 1:
        ax.set_ylabel(titles[1])
    else:
        ax.set_yticks([])
    corner = list(conditions(measures.problem))
    if measures.pinned:
        corner.append(f"{counted(len(measures.pinned), 'point')} pinned")
    if shares is None or method.uses_graph:
        judged = replace(headline(measures), objects=0)
        doubt = f" ({judged.verdict})" * (judged.verdict in ("degenerate", "unreliable"))
        corner.insert(0, judged.figure + doubt)
    between = "\n" if style.is_narrow(ax) else ", "
    as_typed([ax.set_title(between.join(corner), loc="right", fontsize=style.small_text(ax))])
