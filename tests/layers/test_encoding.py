"""Colours, shapes and sizes of points."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgb

import mdswidget as mds
from mdswidget.io import read
from mdswidget.layers.colors import category_colors
from mdswidget.layers.encoding import encode

DATASET = read(np.random.default_rng(0).normal(size=(154, 2)))


def test_categories_keep_their_own_order():
    levels = ["low", "medium", "high"]
    doses = pd.Series(pd.Categorical(np.resize(["high", "low", "medium", None], 154), levels, True))
    found = encode(DATASET, doses, np.resize([10, 2, 1], 154), doses)
    assert found.colors.categories == tuple(levels)
    assert found.colors.codes[:4].tolist() == [2, 0, 1, -1]
    assert found.shapes.categories == ("1", "2", "10")
    assert [text for text, _ in found.sizes.key] == [*levels, "Missing"]
    assert found.sizes.radii[:4].argsort().tolist() == [3, 1, 2, 0]


def test_77_classes_each_have_a_colour_and_those_of_one_shape_differ_plainly():
    found = encode(DATASET, [f"class {i % 77}" for i in range(154)])
    assert found.shapes.repeats(found.colors)
    for theme in np.transpose(found.colors.colors):
        assert len(set(theme)) == 77
        for (a, first), (b, second) in combinations(
            zip(theme, found.shapes.symbols, strict=True), 2
        ):
            assert first != second or np.linalg.norm(np.subtract(to_rgb(a), to_rgb(b))) > 0.07


def test_the_first_colours_are_okabe_and_itos_and_the_ramp_is_viridis():
    assert [color.light for color in category_colors("abc")] == ["#0072b2", "#e69f00", "#009e73"]
    ramp = encode(DATASET, np.arange(154.0)).colors
    expected = colormaps["viridis"](np.linspace(0, 0.92, len(ramp.colors)))[:, :3]
    np.testing.assert_allclose([to_rgb(color.light) for color in ramp.colors], expected, atol=0.02)
    assert (ramp.limits, ramp.codes[0], ramp.codes[-1]) == ((0, 153), 0, len(ramp.colors) - 1)


@pytest.mark.parametrize(
    ("palette", "expected"),
    [
        ("Dark2", colormaps["Dark2"].colors[:2]),
        ("magma", colormaps["magma"]([0.0, 1.0])),
        (["k", (1, 0, 0), "blue"], ["black", "red"]),
        ({2: "gold", "1": "navy", 3: "red"}, ["navy", "gold"]),
    ],
)
def test_palettes(palette, expected):
    assert [color.light for color in category_colors("12", palette)] == list(map(to_hex, expected))


def test_area_grows_evenly_with_the_value():
    assert np.diff(encode(DATASET, size=np.arange(154.0) - 9).sizes.radii ** 2, 2) == pytest.approx(
        0
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shape": np.arange(154) % 9}, "8 shapes"),
        ({"size": ["a", "b"] * 77}, "Use `shape`"),
        ({"color": ["a", "b"] * 77, "palette": {"a": "red"}}, "no colour for b"),
        ({"color": ["a", "b"] * 77, "palette": "Dork2"}, "colormap"),
        ({"color": np.arange(154.0), "palette": {"a": "red"}}, "for categories"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(mds.InputError, match=cause):
        encode(DATASET, **options)
