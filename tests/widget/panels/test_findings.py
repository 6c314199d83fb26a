"""What each panel says, against values found another way."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import mdswidget as mds
from mdswidget.display.codec import unpack

MARKUP = "<img src=x onerror=alert(1)> $x_1$"


def cells(table):
    rows = re.findall(r"<tr>(<td.*?)</tr>", table.value)
    return [[html.unescape(c) for c in re.findall(r"<td[^>]*>(.*?)</td>", row)] for row in rows]


def marked(panel):
    return [card["title"] for card in unpack(**panel.gallery.gallery)["cards"] if card["current"]]


def test_the_stress_panel_traces_a_pull(opened):
    shown, panel = opened("stress")
    before = shown.w.stress
    shown.rest({"type": "hold", "point": 3, "position": [3000, 0]}, {"type": "drop"})
    assert panel.line.y[-1] == pytest.approx(shown.w.stress, rel=1e-3)
    assert panel.line.y.min() == pytest.approx(before, rel=1e-3)


def test_scree_says_why_the_map_has_another_stress_than_the_chart(opened):
    shown, panel = opened("scree")
    assert "not the chart" not in panel.words.value
    shown.w.move("Rome", (0, 0))
    shown.w.move("Oslo", (0, 100))
    shown.rest()
    assert f"stress {shown.w.stress:.1%}, not the chart" in panel.words.value
    assert "held by 2 pins" in panel.words.value
    panel.release.click()
    shown.w.reset()
    shown.rest()
    assert "not the chart" not in panel.words.value


def test_compare_marks_an_outside_map_until_the_solver_takes_it_over(opened):
    shown, panel = opened("compare", maps={"atlas": mds.datasets.european_city_locations()})
    panel.choose("atlas")
    shown.w.turn(30)
    shown.rest()
    assert marked(panel) == ["atlas"]
    assert "differs from the marked card" not in panel.words.value
    shown.rest({"type": "hold", "point": 3, "position": [3000, 0]}, {"type": "drop"})
    assert marked(panel) == ["atlas"]
    assert "differs from the marked card" in panel.words.value
    shown.w.paused = False
    shown.rest()
    assert marked(panel) == ["Metric MDS"]


def test_minima_are_those_of_the_data_in_use(opened):
    points = np.random.default_rng(1).normal(size=(14, 6))
    shown, panel = opened("minima", points)
    shown.w.leave_out(pairs=[(0, 1)])
    shown.rest()
    without = squareform(pdist(points))
    without[0, 1] = without[1, 0] = np.nan
    assert panel.result[0].stress == pytest.approx(mds.fit(without).stress, rel=1e-3)
    panel.choose("1")
    assert shown.w.state.settings.omitted_pairs == {(0, 1)}
    assert shown.w.stress == pytest.approx(panel.result[1].stress)


def test_groups_gives_vegans_figures_for_the_variable_in_use(opened):
    dune, sites = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
    shown, panel = opened("groups", dune, metric="braycurtis", variables=sites, color="Management")
    permanova, dispersion = cells(panel.overall)
    assert permanova[1:4] == ["3", "2.77", "0.342"]
    assert dispersion[2] == "1.95"
    assert len(cells(panel.pairs)) == 6
    panel.variable.value = ("A1",)
    shown.rest()
    assert shown.w.color == "A1"
    assert [row[1:4] for row in cells(panel.overall)] == [["1", "3.64", "0.168"]]
    assert cells(panel.pairs) == []


def test_groups_says_when_a_difference_may_be_one_of_spread(opened):
    random = np.random.default_rng(0)
    points = np.vstack([random.normal(0, 0.1, (40, 3)), random.normal(1, 3, (15, 3))])
    _, panel = opened("groups", points, color=[MARKUP] * 40 + ["wide"] * 15)
    assert "may be one of spread" in panel.words.value


def test_selection_lists_the_rows_and_what_sets_them_apart_and_names_them(opened):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", MARKUP, "c"])
    table.index = [f"{MARKUP}{row}" for row in range(30)]
    table.iloc[:4, 1] += 9
    shown, panel = opened("selection", table)
    assert "Nothing is selected" in panel.heading.value
    shown.w.selected = table.index[:4]
    shown.rest()
    assert [row[0] for row in cells(panel.rows)] == list(table.index[:4])
    means = [f"{part[MARKUP].mean():.3g}" for part in (table[:4], table[4:])]
    assert cells(panel.contrasts)[0][:3] == [MARKUP, *means]
    assert "<img" not in panel.rows.value + panel.contrasts.value
    panel.name.value = "high"
    panel.keep.click()
    assert sorted(shown.w.solution.variables["high"].value_counts()) == [4, 26]


def test_bars_set_the_weights_as_one_step_of_undo(opened):
    iris = mds.datasets.iris().iloc[::5, :4]
    shown, panel = opened("weights", iris)
    for weight in (2.0, 4.0):
        panel.bars.weights = [weight, 0.0, 1.0, 1.0]
        shown.ask()
    shown.rest()
    assert shown.w.solution.dissimilarities == pytest.approx(pdist(iris * [2, 0, 1, 1]))
    shown.w.undo()
    shown.rest()
    assert panel.bars.weights == [1, 1, 1, 1]


def test_bars_that_are_all_zero_go_back(opened):
    shown, panel = opened("weights", mds.datasets.iris().iloc[::5])
    panel.bars.weights = [0.0] * 4
    shown.rest()
    assert "weight" in shown.w.live.error
    assert panel.bars.weights == [1, 1, 1, 1]


def test_learn_needs_pins_and_shows_the_features_that_placed_them(opened):
    table = np.random.default_rng(0).normal(size=(60, 12))
    shown, panel = opened("weights", table)
    assert panel.learn.disabled
    for row in range(12):
        shown.w.move(row, table[row, [3, 7]])
    shown.rest()
    panel.learn.click()
    shown.rest()
    assert sum(panel.bars.weights[column] for column in (3, 7)) > 0.8 * sum(panel.bars.weights)
