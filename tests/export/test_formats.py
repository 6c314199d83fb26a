"""Users have files like these, so they must always open. Never write them again."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import mdswidget as mds


def test_a_file_of_format_1_opens_as_it_was_saved():
    w = mds.load(Path(__file__).with_name("format-1.mds"))
    assert w.solution.labels == ["Ås", "B", "C", "D", "E", "F", "G", "H"]
    assert (w.method, w.n_components, w.n_neighbors) == ("isomap", 3, 4)
    assert (w.metric, w.scale, w.color, w.paused) == ("euclidean", "range", "kind", True)
    assert (w.pinned, w.selected, w.left_out) == (["C"], ["G", "B"], ["H"])
    assert (w.state.settings.cut_edges, w.state.settings.omitted_pairs) == ({(0, 2)}, {(1, 3)})
    assert w.solution.coordinates[[2, 7]].tolist() == [
        [0.5, -0.25, 1.0],
        [0.01975917012741446, 0.33525670024637794, 0.07613849920147442],
    ]
    assert w.state.view.round(12).tolist() == [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]
    assert w.stress == pytest.approx(0.16788355042743397)
    assert (w.overlays, w.panel) == (["graph"], "scree")
    assert w.maps["sketch"][3].tolist() == [7, 1]
    assert w.variables.loc["D"].to_dict() == {"age": 30, "soil": "y"}
    assert w.target.loc["F"].tolist() == [0, 1, 0]

    w.release()
    assert w.solution.eigenvalues == pytest.approx([3.19051684, 1.21804318, 0.73077518])
    assert w.stress == pytest.approx(0.030761563804500524)


def test_a_file_of_format_2_opens_as_it_was_saved():
    w = mds.load(Path(__file__).with_name("format-2.mds"))
    assert (w.method, w.scale) == ("classical", ("log", "range"))
    assert w.feature_weights.to_dict() == {"a": 4, "b": 1, "c": 0}
    logs = np.log1p([[1, 3], [4, 0], [2, 9], [8, 1], [5, 6], [7, 2]])
    assert pdist(w.solution.coordinates) == pytest.approx(
        pdist(logs / np.ptp(logs, axis=0) * [2, 1])
    )
    assert (w.color, w.shape, w.size, w.palette) == ("soil", "soil", "depth", "Dark2")
    assert (w.hover, w.overlay_set.settings) == (["depth"], {"clusters": {"count": 4}})
    assert w.selection.to_dict("index")["W"] == {"soil": "x", "depth": 3, "odd": "odd"}
    assert w.images.pictures[5].tolist() == [[20, 21], [22, 23]]
