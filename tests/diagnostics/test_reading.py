import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import mdswidget as mds


@pytest.fixture
def vegan_map(reference):
    def of(name):
        coordinates = reference("scores.json")[name]["nmds"]["coordinates"]
        return mds.assess(reference(f"tables/{name}.csv"), coordinates, metric="braycurtis")

    return of


def test_vectors_match_vegan_in_any_row_order(reference, vegan_map):
    known = reference("interpretation.json")["vectors_varespec"]
    table = vegan_map("varespec").vectors(reference("tables/varechem.csv")[::-1], 9999)
    assert list(table.index) == known["variables"]
    assert table[["dim1", "dim2"]].to_numpy() == pytest.approx(np.array(known["arrows"]))
    assert list(table.r2) == pytest.approx(known["r2"])
    assert list(table.p) == pytest.approx(known["p"], abs=0.025)


def test_vectors_with_gaps_constants_and_categories():
    random = np.random.default_rng(0)
    xy = random.standard_normal((40, 2))
    solution, side = mds.assess(xy, xy), xy[:, 0] > 0
    gappy = np.where(np.arange(40) % 4, xy @ [3, 4], np.nan)
    given = pd.DataFrame({"gappy": gappy, "flat": 0.1, "side": np.where(side, "right", "left")})
    table = solution.vectors(given)
    assert list(table.loc["gappy"]) == pytest.approx([0.6, 0.8, 1, 0.001])
    assert table.loc["flat"].isna().all()
    within = sum(len(part) * part.var(axis=0).sum() for part in (xy[side], xy[~side]))
    assert table.r2["side"] == pytest.approx(1 - within / (40 * xy.var(axis=0).sum()))


def test_p_values_are_uniform_under_the_null_and_the_same_for_any_workers():
    random = np.random.default_rng(0)
    solution, noise = mds.fit(random.random((30, 3)), "pca"), random.random((30, 400))
    p = solution.vectors(noise).p
    assert np.quantile(p, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.07)
    with parallel_config("threading"):
        assert solution.vectors(noise, n_jobs=2).p.equals(p)


def test_species_match_vegan(reference, vegan_map):
    known = reference("interpretation.json")["species_scores_varespec"]
    for table in (None, reference("tables/varespec.csv")):
        species = vegan_map("varespec").species(table)
        assert list(species.index) == known["species"]
        assert species.to_numpy() == pytest.approx(np.array(known["plain"]))


def test_groups_and_permanova_match_vegan(reference, vegan_map):
    known = reference("interpretation.json")["groups_dune_management"]
    solution, management = vegan_map("dune"), reference("tables/dune_env.csv").Management
    groups, test = solution.groups(management), solution.permanova(management, 9999)
    assert list(groups.index) == known["levels"]
    assert groups[["dim1", "dim2"]].to_numpy() == pytest.approx(np.array(known["centroids"]))
    assert list(groups.hull_area) == pytest.approx(known["hull_area"])
    assert [test.F, test.r2] == pytest.approx([known["permanova"]["F"], known["permanova"]["R2"]])
    assert test.p == pytest.approx(known["permanova"]["p"], abs=0.002)
    variances = np.linalg.eigvalsh(np.cov(solution.coordinates[management == "NM"].T))
    expected = np.sqrt(chi2.ppf(0.95, 2) * variances)
    assert list(groups.loc["NM", ["minor", "major"]]) == pytest.approx(expected)


def test_loadings_match_scikit_learn_and_follow_a_turn():
    iris = mds.datasets.iris()
    solution, features = mds.fit(iris, "pca"), iris.iloc[:, :4]
    expected = np.abs(PCA(2).fit(features).components_.T)
    assert solution.loadings().abs().to_numpy() == pytest.approx(expected)
    turned = solution.rotate(40)
    scores = (features - features.mean()) @ turned.loadings()
    assert scores.to_numpy() == pytest.approx(turned.coordinates)


@given(st.integers(6, 250), st.integers(1, 6), st.sampled_from(["average", "complete", "ward"]))
def test_structure_matches_scipy(n, k, how):
    data = np.random.default_rng(n).standard_normal((n, 4))
    solution, delta = mds.fit(data, "pca"), pdist(data)
    expected = fcluster(linkage(delta, how), k, "maxclust")
    assert adjusted_rand_score(solution.clusters(k, how), expected) == 1
    assert set(solution.clusters(k, how)) == set(range(1, k + 1))
    tree = solution.spanning_tree()
    edges = set(zip(*minimum_spanning_tree(np.triu(squareform(delta))).nonzero(), strict=True))
    assert set(zip(tree["first"], tree["second"], strict=True)) == edges
    assert list(solution.similar_pairs(k).dissimilarity) == pytest.approx(np.sort(delta)[:k])


@pytest.mark.parametrize(("method", "n"), [("nonmetric", 30), ("sammon", 30), ("classical", 600)])
def test_worst_pairs_and_points_match_the_table_of_all_pairs(method, n):
    delta = pdist(np.random.default_rng(0).standard_normal((n, 5)))
    delta[7] = np.nan
    solution = mds.fit(delta, method, n_init=1)
    pairs = solution.pairs()
    pairs["share"] = pairs.weight * pairs.residual**2 / solution.raw_stress
    worst = solution.worst_pairs(7)
    expected = pairs.nlargest(7, "share")[worst.columns]
    assert worst.to_numpy() == pytest.approx(expected.to_numpy())
    by_point = squareform(pairs.share.fillna(0)).sum(axis=0)
    assert list(solution.worst_points(3).index) == list(np.argsort(-by_point)[:3])


def test_with_landmarks_the_rest_follow_or_the_question_is_refused():
    truth = np.arange(900) % 3
    data = np.random.default_rng(0).standard_normal((900, 3)) + 20 * np.eye(3)[truth]
    solution = mds.fit(data, landmarks=50)
    assert list(solution.clusters(3)) == list(truth + 1)
    for question in (solution.spanning_tree, solution.similar_pairs):
        with pytest.raises(mds.InputError, match="landmarks"):
            question()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.clusters(26), "from 1 to 25"),
        (lambda s: s.vectors(), "no columns"),
        (lambda s: s.species(-np.ones((25, 2))), "from 0 up"),
        (lambda s: s.loadings(), "pca"),
        (lambda s: s.groups(), "no groups"),
        (lambda s: s.permanova(["a"] * 25), "two groups"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(mds.InputError, match=cause):
        call(mds.fit(mds.datasets.european_cities(), "classical"))
