"""How variables become the colours, shapes and sizes of points, on screen and in figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError
from mdswidget.io.variables import variable_of
from mdswidget.layers.colors import RAMP_STEPS, Color, Palette, category_colors, ramp_colors

SYMBOLS = ("circle", "triangle", "square", "diamond", "triangle down", "plus", "cross", "star")
"""js/src/overlays/symbols.ts and figures/points.py draw them, in this order."""
# More categories than this cannot be told apart by colour alone.
_MOST_BY_COLOR = 10
_LEAST_RADIUS, _MOST_RADIUS = 0.6, 2.2


@dataclass(frozen=True, eq=False)
class Colors:
    name: str
    codes: Ints
    """Each point's place in `colors`; -1 where its value is missing."""
    colors: list[Color]
    categories: tuple[str, ...] | None = None
    limits: tuple[float, float] | None = None
    """Of a ramp: the values of its first and last colours."""

    def message(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "codes": self.codes,
            "light": [color.light for color in self.colors],
            "dark": [color.dark for color in self.colors],
            "categories": self.categories,
            "ends": self.limits and [f"{limit:,.4g}" for limit in self.limits],
        }


@dataclass(frozen=True, eq=False)
class Shapes:
    name: str
    codes: Ints
    """Each point's place in `categories`; -1 where it has none, which is drawn as a small dot."""
    categories: tuple[str, ...]

    @property
    def symbols(self) -> list[int]:
        """Each category's place in `SYMBOLS`."""
        return [code % len(SYMBOLS) for code in range(len(self.categories))]

    def repeats(self, colors: Colors | None) -> bool:
        """Whether the colours show the same variable, so that one legend serves both."""
        if colors is None or colors.categories != self.categories:
            return False
        return np.array_equal(colors.codes, self.codes)

    def message(self) -> dict[str, Any]:
        return vars(self) | {"symbols": self.symbols}


@dataclass(frozen=True, eq=False)
class Sizes:
    name: str
    radii: Floats
    """Of each point, as a multiple of the usual."""
    key: list[tuple[str, float]]
    """A few values, each with its radius."""

    def message(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True, eq=False)
class Encoding:
    colors: Colors | None = None
    shapes: Shapes | None = None
    sizes: Sizes | None = None

    def message(self) -> dict[str, Any]:
        return {name: part and part.message() for name, part in vars(self).items()}


def title_of(variable: Variable) -> str:
    return "" if variable.name is None else str(variable.name)


def categorical(variable: Variable) -> Variable:
    """With each distinct number as a category, if it holds numbers."""
    if not variable.is_numeric:
        return variable
    numbers, codes = np.unique(variable.values, return_inverse=True)
    levels = tuple(f"{number:.12g}" for number in numbers[~np.isnan(numbers)].tolist())
    return Variable(variable.name, np.where(variable.missing, -1, codes), levels, ordered=True)


def colors_of(
    variable: Variable, palette: Palette = None, limits: tuple[float, float] | None = None
) -> Colors:
    """A ramp runs between `limits`, which by default are the least and greatest values."""
    name, values = title_of(variable), variable.values
    if variable.levels is not None:
        return Colors(name, values, category_colors(variable.levels, palette), variable.levels)
    known = np.isfinite(values)
    low, high = limits or ((values[known].min(), values[known].max()) if known.any() else (0, 0))
    steps = np.rint((values - low) / ((high - low) or 1) * (RAMP_STEPS - 1))
    codes = np.where(known, steps, -1).astype(int)
    return Colors(name, codes, ramp_colors(palette), limits=(float(low), float(high)))


def shapes_of(variable: Variable) -> Shapes:
    groups = categorical(variable)
    return Shapes(title_of(groups), groups.values, groups.levels or ())


def _round_values(low: float, high: float) -> Floats:
    """Three or four in this range, evenly spaced; or its one value."""
    if high == low:
        return np.array([low])
    for step in 10.0 ** np.floor(np.log10(high - low)) * np.array([5, 2, 1, 0.5, 0.2]):
        multiples = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
        if len(multiples) >= 3:
            break
    # Adding zero turns -0 into 0.
    return multiples[:: 1 + (len(multiples) > 4)] * step + 0.0


def sizes_of(variable: Variable) -> Sizes:
    """Area grows evenly from the least value to the greatest. A missing one is the smallest."""
    if not variable.is_numeric and not variable.ordered:
        raise InputError(
            f"size needs numbers or ordered categories, unlike {variable.name!r}. Use `shape`."
        )
    values = np.where(variable.missing, np.nan, variable.values)
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)

    def radii(of: Floats) -> Floats:
        shares = np.clip((of - low) / (high - low), 0, 1) if high > low else 0 * of + 0.15
        areas = _LEAST_RADIUS**2 + shares * (_MOST_RADIUS**2 - _LEAST_RADIUS**2)
        return np.where(np.isfinite(of), np.sqrt(areas), _LEAST_RADIUS / 2)

    if variable.levels is None:
        shown = _round_values(float(low), float(high))
        texts = [f"{value:,.10g}" for value in shown]
    else:
        shown = np.unique(np.linspace(low, high, 5).round())
        texts = [variable.levels[int(code)] for code in shown if len(known)]
    key = list(zip(texts, radii(shown).tolist(), strict=False))
    key += [("Missing", _LEAST_RADIUS / 2)] * (len(known) < len(values))
    return Sizes(title_of(variable), radii(values), key)


def encode(
    dataset: Dataset,
    color: Any = None,
    shape: Any = None,
    size: Any = None,
    palette: Palette = None,
) -> Encoding:
    """Each of `color`, `shape` and `size` is a variable, its name, its values, or None."""
    colors = shapes = sizes = None
    if color is not None:
        colors = colors_of(variable_of(color, dataset, "color"), palette)
    if shape is not None:
        shapes = shapes_of(variable_of(shape, dataset, "shape"))
        if (count := len(shapes.categories)) > len(SYMBOLS) and not shapes.repeats(colors):
            raise InputError(
                f"There are {len(SYMBOLS)} shapes, and {shapes.name or 'shape'} has {count:,} "
                "different values. Use it as `color` or `size`."
            )
    elif colors and colors.categories:
        repeats = len(set(colors.colors)) < len(colors.categories)
        if repeats or len(colors.categories) > _MOST_BY_COLOR:
            shapes = Shapes(colors.name, colors.codes, colors.categories)
    if size is not None:
        sizes = sizes_of(variable_of(size, dataset, "size"))
    return Encoding(colors, shapes, sizes)
