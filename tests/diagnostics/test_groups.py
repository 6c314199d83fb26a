import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import f_oneway, levene, linregress

import mdswidget as mds
from mdswidget.diagnostics.group_tests import GroupTests
from mdswidget.diagnostics.permutation import Permutations, PermutationTest, holm
from mdswidget.tasks import finish


@pytest.fixture(scope="module")
def dune():
    meadows, sites = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
    return mds.fit(meadows, "pcoa", metric="braycurtis", variables=sites[::-1])


@pytest.fixture(scope="module")
def survey():
    """Unbalanced, with an empty cell, a column that another implies, and missing values."""
    random = np.random.default_rng(5)
    columns = {
        "soil": random.choice(["clay", "peat", "sand"], 40, p=[0.5, 0.3, 0.2]),
        "grazed": random.choice(["no", "yes"], 40, p=[0.7, 0.3]),
        "depth": random.gamma(3, size=40),
        "year": random.integers(1, 5, 40),
    }
    sites = pd.DataFrame(columns, [f"s{i}" for i in range(40)])
    rates = np.exp(random.normal(0, 0.15, (3, 15)))[sites.soil.factorize()[0]]
    counts = pd.DataFrame(random.poisson(2 * rates), sites.index).add_prefix("species")
    sites["wet"] = np.where(sites.soil == "peat", "yes", "no")
    sites["soil pH"] = np.where(np.arange(40) % 9, random.normal(6, 1, 40), np.nan)
    return mds.fit(counts, "pcoa", metric="braycurtis", variables=sites)


@pytest.fixture
def vegan(reference):
    return reference("groups.json")["dune"]


def noise(n, k=3, seed=0):
    return np.random.default_rng(seed).standard_normal((n, k))


def notes_of(result):
    return " ".join(result.attrs["notes"])


def assert_equals_vegan(table, known):
    assert list(table.index) == known["term"]
    for column in ("df", "sum_of_squares", "r2", "F"):
        assert list(table[column]) == pytest.approx(np.array(known[column], float), nan_ok=True)
    assert list(table.p[:-2]) == pytest.approx(known["p"][:-2], rel=0.15, abs=0.003)


def test_terms_equal_vegan(dune, vegan):
    for known in vegan["permanova"]:
        order = "sequential" if known["by"] == "terms" else "marginal"
        table = dune.permanova_terms(known["formula"], order, permutations=9999)
        assert_equals_vegan(table, known)
    blocked = dune.permanova_terms("A1", blocks="Use", permutations=9999)
    assert_equals_vegan(blocked, vegan["within_blocks"])
    assert dune.permanova("A1", 9999, blocks="Use").p == blocked.p["A1"]


def test_pairs_equal_vegan(dune, vegan):
    table = dune.permanova_pairs("Management", permutations=9999)
    assert table[["first", "second"]].to_numpy().tolist() == [
        x["groups"] for x in vegan["pairwise"]
    ]
    for column, error in (("F", 1e-9), ("r2", 1e-9), ("p", 0.015)):
        assert list(table[column]) == pytest.approx(
            [x[column] for x in vegan["pairwise"]], abs=error
        )
    assert table.p_adjusted.min() == pytest.approx(6 * table.p.min())


@pytest.mark.parametrize("center", ["median", "centroid"])
def test_dispersion_equals_vegan(dune, vegan, center):
    known, test = (
        vegan["dispersion"][center],
        dune.dispersion("Management", center, permutations=9999),
    )
    assert list(test.attrs["distances"]) == pytest.approx(known["distances"], abs=1e-5)
    assert list(test) == pytest.approx([known["F"], known["p"]], rel=1e-5, abs=0.015)
    assert test["F"] == pytest.approx(known["F"], rel=1e-5)


# From vegan 2.7's adonis2 on the same table: each term's df, F and p.
@pytest.mark.parametrize(
    ("formula", "order", "expected"),
    [
        (
            "soil * grazed * depth",
            "sequential",
            [
                (2, 1.0987458, 0.378),
                (1, 0.7908376, 0.648),
                (1, 2.7209333, 0.002),
                (2, 1.3362432, 0.152),
                (2, 0.6004219, 0.913),
                (1, 0.5854917, 0.823),
                (1, 2.6718651, 0.002),
            ],
        ),
        ("soil * grazed + depth", "marginal", [(1, 2.1675703, 0.016), (2, 1.3179438, 0.158)]),
        (
            "d ~ wet + soil + depth",
            "marginal",
            [(0, np.nan, np.nan), (1, 1.3863425, 0.189), (1, 2.9062870, 0.001)],
        ),
        ("soil / C(year)", "sequential", [(2, 1.0397546, 0.422), (9, 1.0571192, 0.375)]),
        ("`soil pH` + soil", "marginal", [(1, 1.0247420, 0.446), (2, 1.5817307, 0.051)]),
        (
            "poly(depth, 2) + np.log(depth) + I(year^1 / 2)",
            "sequential",
            [(2, 2.6873866, 0.0), (1, 0.6020268, 0.822), (1, 0.4016133, 0.929)],
        ),
    ],
)
def test_awkward_designs_equal_vegan(survey, formula, order, expected):
    table = survey.permanova_terms(formula, order, permutations=4999)[:-2]
    df, f, p = zip(*expected, strict=True)
    assert tuple(table.df) == df
    assert tuple(table.F) == pytest.approx(f, nan_ok=True)
    assert tuple(table.p) == pytest.approx(p, abs=0.03, nan_ok=True)


@given(st.integers(12, 600), st.integers(2, 5), st.sampled_from(["euclidean", "cityblock"]))
def test_one_feature_gives_the_classical_statistics(n, count, metric):
    y, x = noise(n, 2, n).T
    codes = np.arange(n) ** 2 % 11 % count
    solution, groups = (
        mds.fit(y[:, None], "pcoa", metric=metric),
        [y[codes == g] for g in set(codes)],
    )
    assert pytest.approx(f_oneway(*groups).statistic) == solution.permanova(codes, 0).F
    assert solution.permanova(x, 0).r2 == pytest.approx(linregress(x, y).rvalue ** 2)
    spread = solution.dispersion(codes, "centroid", permutations=0)
    assert spread["F"] == pytest.approx(levene(*groups, center="mean").statistic, rel=1e-3)


def test_features_and_their_pairs_give_the_same_tests():
    data, sites = (
        noise(600),
        pd.DataFrame({"g": np.resize(list("aabc"), 600), "x": noise(600, 1, 1)[:, 0]}),
    )
    forms = [mds.fit(form, "pcoa", variables=sites) for form in (data, squareform(pdist(data)))]
    for test in (
        lambda s: s.permanova("g"),
        lambda s: s.permanova_terms("g * x", "marginal"),
        lambda s: s.permanova_pairs("g").iloc[:, 2:],
        lambda s: s.dispersion("g"),
    ):
        first, second = (test(form).to_numpy() for form in forms)
        assert first == pytest.approx(second, rel=1e-4, abs=0.0011, nan_ok=True)


def test_false_positives_are_one_in_twenty():
    sites = pd.DataFrame({"g": np.resize(list("aabc"), 32), "block": np.arange(32) // 8})
    found = []
    for seed in range(200):
        random = np.random.default_rng(seed)
        given = sites.assign(x=random.random(32))
        solution = mds.fit(random.poisson(3, (32, 6)), "pcoa", metric="cityblock", variables=given)
        # Blocks that differ, and a variable that follows them, but nothing within them.
        shifted = mds.fit(noise(32, seed=seed) + 3 * sites[["block"]].to_numpy(), "pca")
        found.append(
            [
                solution.permanova("g", 99).p,
                solution.permanova("x", 99).p,
                *solution.permanova_terms("g * x", permutations=99).p[:3],
                solution.permanova_pairs("g", permutations=199).p_adjusted.min(),
                solution.dispersion("g", permutations=99).p,
                solution.vectors("x", 99).p.iloc[0],
                shifted.permanova(given.x + given.block, 99, blocks=given.block).p,
            ]
        )
    rates = (np.array(found) <= 0.05).mean(axis=0)
    assert rates.max() <= 0.09
    # The test of dispersion about medians errs on the safe side.
    assert np.delete(rates, 6).min() >= 0.02


def shuffles(blocks, count):
    seen = []

    def record(orders):
        seen.append(orders)
        return np.zeros((len(orders), 1))

    finish(PermutationTest(record, len(blocks), Permutations(count), blocks).work())
    return np.vstack(seen[1:])


def test_shuffles_are_uniform_within_blocks():
    blocks = np.array([1, 0, 1, 0, 1] + [2] * 8)
    orders = shuffles(blocks, 6000)
    assert (blocks[orders] == blocks).all()
    _, counts = np.unique(orders[:, :5], axis=0, return_counts=True)
    assert list(counts) == pytest.approx([500] * 12, rel=0.15)


def test_where_shuffles_are_few_each_is_tried_once():
    blocks = np.array([1, 0, 1, 0, 1])
    orders = shuffles(blocks, 6000)
    assert (blocks[orders] == blocks).all()
    assert len(np.unique([*orders, np.arange(5)], axis=0)) == len(orders) + 1 == 12


def test_holm_equals_r():
    p = np.array([0.01, 0.04, np.nan, 0.03, 0.6])
    assert list(holm(p)) == pytest.approx([0.04, 0.09, np.nan, 0.09, 0.6], nan_ok=True)


def test_workers_change_nothing(survey):
    for name in ("permanova", "permanova_terms", "permanova_pairs", "dispersion"):
        test = getattr(survey, name)
        assert test("soil", n_jobs=2).equals(test("soil"))
        assert test("soil", n_jobs=1).equals(test("soil"))


def test_numbers_are_a_regression_unless_few_and_whole(dune):
    thickness = dune.permanova(mds.datasets.dune_variables().A1)
    assert [thickness.F, thickness.r2, thickness.df] == pytest.approx([3.6389, 0.1682, 1], abs=1e-4)
    few = dune.permanova(np.arange(20) % 4)
    assert few.df == 3
    assert "taken as groups" in notes_of(few)
    many = dune.permanova(np.arange(20) % 11)
    assert many.df == 1
    assert "regression" in notes_of(many)


def test_objects_with_no_value_are_left_out():
    data = noise(40)
    data[:10] += 9
    groups = np.array([None] * 10 + ["a", "b"] * 15)
    solution = mds.fit(pd.DataFrame(data).assign(g=groups), "pca")
    test = solution.permanova("g")
    assert pytest.approx(mds.fit(data[10:], "pca").permanova(groups[10:]).F) == test.F
    assert "10 objects" in notes_of(test)
    assert list(solution.groups("g").index) == ["a", "b"]


@pytest.mark.parametrize("name", ["permanova", "permanova_terms", "permanova_pairs", "dispersion"])
def test_missing_pairs_are_never_tested(name):
    pairs, groups = pdist(noise(20)), pd.DataFrame({"g": np.resize(list("ab"), 20)})
    weights = np.arange(190) > 0
    for options in (
        {"data": np.where(weights, pairs, np.nan)},
        {"data": pairs, "weights": 1.0 * weights},
    ):
        solution = mds.fit(
            options.pop("data"), "pcoa", kind="distances", variables=groups, **options
        )
        with pytest.raises(mds.InputError, match="1 of the 190 are missing"):
            getattr(solution, name)("g")


def test_a_column_that_made_the_map_has_no_p():
    data = pd.DataFrame(noise(40), columns=["a", "b", "c"])
    solution = mds.fit(data, "pca", scale="standard")
    for result in (solution.permanova("a"), solution.permanova(2.54 * data.a.to_numpy())):
        assert np.isnan(result.p)
        assert "made the dissimilarities" in notes_of(result)
    assert np.isnan(solution.permanova_terms("I(a^2)").p.iloc[0])
    assert solution.vectors().p.isna().all()
    arrows = solution.vectors(data.assign(other=noise(40, 1, 1)))
    assert list(arrows.p.notna()) == [False, False, False, True]
    assert "no p" in notes_of(arrows)


def test_blocks_cannot_test_what_is_constant_within_them(survey):
    table = survey.permanova_terms("wet + depth", blocks="soil")
    assert list(table.p[:2].isna()) == [True, False]
    assert "same throughout each block" in notes_of(table)


def test_results_say_when_position_was_used(dune):
    unlabelled = mds.datasets.dune_variables().Management.to_numpy()
    for test in (dune.permanova, dune.permanova_pairs, dune.dispersion, dune.groups, dune.vectors):
        assert "by position" in notes_of(test(unlabelled))
        assert "position" not in notes_of(test("Management"))


def test_a_steered_map_says_so():
    data = pd.DataFrame(noise(30), columns=["a", "b", "c"]).assign(g=list("xy") * 15)
    solution = mds.fit(data, "pca", feature_weights={"a": 3, "b": 1, "c": 0})
    for result in (solution.permanova("g"), solution.dispersion("g"), solution.vectors("g")):
        assert "steered" in notes_of(result)
    assert "steered by feature weights (a 3 and b 1)" in solution.methods_text()
    assert "weighted features" in repr(solution)


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_a_rare_group_is_in_the_sample(metric):
    data, rare = noise(30_000, 4), np.arange(30_000) % 6_000 == 17
    data[rare, 3] += 40
    test = mds.fit(data, "pcoa", metric=metric, landmarks=50).permanova(rare, 99)
    assert test.p == 0.01
    assert ("keeps some of every group" in notes_of(test)) == (metric != "euclidean")


@pytest.mark.parametrize(
    ("shift", "spread", "words"),
    [(2, 1, "No difference in their spread"), (2, 4, "may be one of spread"), (0, 1, "finds no")],
)
def test_the_sentence_on_spread(shift, spread, words):
    data = np.vstack([noise(30), shift + spread * noise(30)])
    tests = finish(GroupTests(mds.fit(data, "pca").problem, ["a"] * 30 + ["b"] * 30).work())
    assert words in tests.sentence


def test_small_groups_are_not_mistaken_for_tight_ones():
    solution = mds.fit(noise(40, 300), "pca")
    test = solution.dispersion(["few"] * 4 + ["many"] * 36)
    assert test.p < 0.05 < test.attrs["p_size_adjusted"]
    assert "Small groups" in notes_of(test)


@pytest.mark.parametrize(
    "formula",
    [
        "soil + open('{path}', 'w')",
        "I(open('{path}', 'w'))",
        "{{np.save('{path}', depth)}}",
        "C(soil, open('{path}', 'w'))",
        "log([open('{path}', 'w') for _ in depth])",
    ],
)
def test_a_formula_runs_no_code(survey, tmp_path, formula):
    with pytest.raises(mds.InputError, match="cannot hold"):
        survey.permanova_terms(formula.format(path=tmp_path / "written"))
    assert not list(tmp_path.iterdir())


def test_a_column_named_like_code_is_only_a_name():
    name = "print(1 / 0)"
    solution = mds.fit(noise(12), "pca", variables=pd.DataFrame({name: list("ab") * 6}))
    for formula in (name, f"`{name}`", ".", f"C(`{name}`)"):
        assert solution.permanova_terms(formula).F.iloc[0] == pytest.approx(
            solution.permanova(name).F
        )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.permanova("soil", 10**15), "1,000,000"),
        (lambda s: s.vectors(permutations=10**15), "1,000,000"),
        (lambda s: s.permanova("soyl"), "Did you mean 'soil'"),
        (lambda s: s.vectors("dept"), "Did you mean 'depth'"),
        (lambda s: s.permanova_terms("soil + dept"), "Did you mean 'depth'"),
        (lambda s: s.permanova_terms("soil +"), "cannot be read"),
        (lambda s: s.permanova_terms("soil | year"), "blocks"),
        (lambda s: s.permanova_terms("1"), "from 1 to"),
        (lambda s: s.permanova_terms("C(depth)"), "degrees of freedom"),
        (lambda s: s.permanova_terms("log(year - 1)"), "no value for"),
        (lambda s: s.permanova_terms("log(soil)"), "needs numbers"),
        (lambda s: s.permanova_terms("soil", "margin"), "Did you mean 'marginal'"),
        (lambda s: s.dispersion("depth"), "Groups are needed"),
        (lambda s: s.permanova_pairs("depth"), "Groups are needed"),
        (lambda s: s.groups("depth"), "Groups are needed"),
        (lambda s: s.methods_text("permanova"), "results of tests"),
    ],
)
def test_bad_input(survey, call, cause):
    with pytest.raises(mds.InputError, match=cause):
        call(survey)


def test_the_methods_paragraph_gives_what_was_done():
    meadows, sites = mds.datasets.dune_meadows(), mds.datasets.dune_variables()
    options = {"scale": ["sqrt", "wisconsin"], "metric": "braycurtis", "n_init": 7}
    solution = mds.fit(meadows, "nmds", variables=sites, **options)
    text = solution.methods_text(solution.permanova("Management", 499, blocks="Use"))
    for words in (
        "square-root transformed, then given the Wisconsin",
        "Bray–Curtis",
        "Non-metric MDS",
        "best of 7 starts",
        f"{solution.stress:.4f}",
        "499 permutations within blocks of Use",
        f"mdswidget {mds.__version__}",
        f"NumPy {np.__version__}",
    ):
        assert words in text
    by_hand = mds.Solution(
        solution.problem.changed(omitted_points=frozenset({0})), solution.coordinates, pinned=(1, 2)
    )
    first, second, third = meadows.index[:3]
    assert f"left out 1 object ({first})" in by_hand.methods_text()
    assert f"pinned 2 objects ({second} and {third})" in by_hand.methods_text()


def test_variance_shares(dune, vegan):
    assert list(dune.variance_shares) == pytest.approx(vegan["pcoa"]["share_of_positive"][:2])
    assert list(dune.flip("y").variance_shares) == pytest.approx(dune.variance_shares)
    assert dune.rotate(10).variance_shares is dune.rotate(90).variance_shares is None
    dragged = dune.coordinates + np.eye(20, 2) * 0.01
    assert mds.Solution(dune.problem, dragged, dune.report).variance_shares is None
    assert mds.fit(noise(9)).variance_shares is None


@pytest.mark.parametrize("options", [{}, {"landmarks": 20}])
@pytest.mark.parametrize("size", [1, 1e200, 1e-200])
def test_variance_shares_of_pca(options, size):
    data = noise(100, 5) * [5, 4, 3, 2, 1]
    variances = np.linalg.eigvalsh(np.cov(data.T))[::-1]
    shares = mds.fit(data * size, "pca", **options).variance_shares
    assert shares == pytest.approx(variances[:2] / variances.sum())


def test_a_measurement_with_a_word_in_it_is_not_tested_as_groups(tmp_path):
    sites = mds.datasets.dune_variables().astype({"A1": object})
    sites.loc[sites.index[3], "A1"] = "<0.1"
    sites.to_csv(tmp_path / "sites.csv")
    meadows = mds.fit(mds.datasets.dune_meadows(), "pcoa", variables=tmp_path / "sites.csv")
    assert any("'<0.1' is no number" in note for note in meadows.notes)
    for test in (meadows.permanova, meadows.permanova_terms, meadows.dispersion):
        with pytest.raises(mds.InputError, match="a measurement or groups"):
            test("A1")
    groups = sites["A1"].astype(str).astype(pd.CategoricalDtype(ordered=True))
    assert meadows.permanova(groups)["df"] == groups.nunique() - 1


def test_groups_that_differ_only_in_spelling_are_pointed_out(dune):
    use = dune.variables["Use"].astype(str)
    assert not dune.permanova(use).attrs["notes"]
    use.iloc[0] = use.iloc[0].upper()
    assert "spell them alike" in dune.permanova(use).attrs["notes"][0]
