"""Colours for a light and a dark background. The defaults suit colour-blind readers."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.errors import InputError, name_some

type Role = Literal["ink", "muted", "accent", "highlight", "long", "short"]
"""A colour that the theme chooses."""
type Palette = str | Sequence[Any] | Mapping[Any, Any] | None
"""A matplotlib colormap's name, a list of colours, or a dict of colours by category."""

RAMP_STEPS = 64
MOST_DISTINCT = 256


class Color(NamedTuple):
    light: str
    dark: str


# Okabe and Ito's colours, then some of Paul Tol's.
_ON_LIGHT = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 332288 999933 882255 555555"
_ON_DARK = "56b4e9 e69f00 00b386 cc79a7 3f7fd9 e8702a b3a6ff f0e442 e0507a cccccc"
_VIRIDIS = (
    "440154 481a6c 472f7d 414487 39568c 31688e 2a788e 23888e "
    "1f988b 22a884 35b779 54c568 7ad151 a5db36 d2e21b fde725"
)
# Ottosson's OKLab, from linear sRGB, and Machado's full deuteranopia.
_TO_CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
_TO_LAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])
_DEUTERANOPIA = np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]])


def _rgb(codes: str) -> Floats:
    return np.array([list(bytes.fromhex(code)) for code in codes.split()]) / 255


def _hex(rgb: Floats) -> list[str]:
    return [f"#{row.tobytes().hex()}" for row in np.rint(255 * rgb).astype(np.uint8)]


def _appearance(rgb: Floats) -> Floats:
    """OKLab as most readers see a colour, beside OKLab as one with deuteranopia does."""
    linear = rgb**2.2
    seen = (linear, linear @ _DEUTERANOPIA.T)
    return np.hstack([np.cbrt(each @ _TO_CONES.T) @ _TO_LAB.T for each in seen])


@cache
def _distinct(first: str, darkest: float, lightest: float) -> list[str]:
    """These colours, then each time the one that is least like any so far (Glasbey's method)."""
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 14)] * 3), axis=-1).reshape(-1, 3)
    looks = _appearance(grid)
    # Greys are for the missing.
    usable = (darkest < looks[:, 0]) & (looks[:, 0] < lightest) & (np.ptp(grid, axis=1) > 0.2)
    grid, looks, chosen = grid[usable], looks[usable], list(_rgb(first))
    gaps = np.linalg.norm(looks[:, None] - _appearance(np.array(chosen)), axis=2).min(axis=1)
    while len(chosen) < MOST_DISTINCT:
        chosen.append(grid[best := gaps.argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(looks - looks[best], axis=1))
    return _hex(np.array(chosen))


def _blended(stops: Floats, low: float = 0.0, high: float = 1.0) -> list[str]:
    at, known = np.linspace(low, high, RAMP_STEPS), np.linspace(0, 1, len(stops))
    return _hex(np.column_stack([np.interp(at, known, channel) for channel in stops.T]))


def _given(palette: Any) -> tuple[Floats, bool]:
    """The colours of a user's palette, and whether they are a continuous ramp."""
    from matplotlib import colormaps
    from matplotlib.colors import Colormap, to_rgba_array

    if isinstance(palette, str) and palette in colormaps:
        palette = colormaps[palette]
    if isinstance(palette, Colormap):
        return palette(np.arange(palette.N))[:, :3], palette.N > 20
    try:
        colors = to_rgba_array(palette)[:, :3]
    except ValueError, TypeError:
        colors = np.zeros((0, 3))
    if not len(colors):
        raise InputError(
            'palette is the name of a matplotlib colormap, such as "Dark2" or "magma", a list of '
            f"colours, or a dict of colours by category, not {palette!r}."
        )
    return colors, False


def category_colors(categories: Sequence[Any], palette: Palette = None) -> list[Color]:
    """One for each category. A list that is too short for them is used again from its start."""
    count = len(categories)
    if palette is None:
        light, dark = _hex(_rgb(_ON_LIGHT)), _hex(_rgb(_ON_DARK))
        if count > len(light):
            light, dark = _distinct(_ON_LIGHT, 0.35, 0.82), _distinct(_ON_DARK, 0.55, 0.95)
        return [Color(light[i % len(light)], dark[i % len(dark)]) for i in range(count)]
    if isinstance(palette, Mapping):
        by_text = {str(name): color for name, color in palette.items()}
        if lacking := [name for name in categories if str(name) not in by_text]:
            raise InputError(f"The palette has no colour for {name_some(lacking)}.")
        palette = [by_text[str(name)] for name in categories]
    colors, continuous = _given(palette)
    places = np.linspace(0, len(colors) - 1, count) if continuous else np.arange(count)
    return [Color(code, code) for code in _hex(colors[places.astype(int) % len(colors)])]


def for_text(color: Color) -> Color:
    """The same hues, dark enough to read on a light background and light enough on a dark."""
    light, dark = _rgb(" ".join(code[1:] for code in color))
    pale, dim = _appearance(np.array([light, dark]))[:, 0]
    shaded = light * min(1.0, 0.58 / max(pale, 0.01)) ** 1.36
    return Color(*_hex(np.array([shaded, dark + (1 - dark) * max(0.0, 0.72 - dim) / (1.01 - dim)])))


def ramp_colors(palette: Palette = None) -> list[Color]:
    """`RAMP_STEPS` colours, from low to high."""
    if palette is None:
        # Without the end that fades into the background.
        stops = _rgb(_VIRIDIS)
        return list(map(Color, _blended(stops, high=0.92), _blended(stops, low=0.2), strict=True))
    if isinstance(palette, Mapping):
        raise InputError("A dict of colours is for categories. Give numbers a colormap's name.")
    return [Color(code, code) for code in _blended(_given(palette)[0])]
