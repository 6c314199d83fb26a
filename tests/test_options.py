import inspect
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mdswidget as mds
from mdswidget.options import OPTIONS, READING

POINTS = np.random.default_rng(0).normal(size=(12, 4))
CALLS = [mds.fit, mds.explore, mds.scree, mds.neighbors, mds.compare, mds.assess, mds.MDS]


@pytest.mark.parametrize("call", CALLS)
def test_every_call_names_and_documents_its_options(call):
    parameters = inspect.signature(call).parameters
    assert set(READING) <= set(parameters)
    for name, parameter in parameters.items():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert re.search(rf"^(\w+, )*{name}(, \w+)* : ", call.__doc__, re.MULTILINE)


def test_the_estimator_takes_every_option_with_its_default():
    defaults = {name: option.default for name, option in OPTIONS.items()}
    assert mds.MDS().get_params() == defaults | {"n_components": 2}


@pytest.mark.parametrize("owner", [mds.Solution, mds.Explorer, mds.datasets])
def test_every_public_method_has_a_signature_and_help(owner):
    for name, member in inspect.getmembers(owner, inspect.isfunction):
        if not name.startswith("_") and member.__module__.startswith("mdswidget"):
            inspect.signature(member)
            assert inspect.getdoc(member), name


@pytest.mark.parametrize(("alias", "name"), [("nmds", "nonmetric"), ("PCoA", "classical")])
def test_the_fields_words_for_methods(alias, name):
    assert mds.fit(POINTS, alias).method == name
    assert_array_equal(
        mds.MDS(method=alias).fit_transform(POINTS), mds.fit(POINTS, name).coordinates
    )


def test_a_slip_gets_a_hint_and_another_method_gets_none():
    with pytest.raises(mds.InputError, match="Did you mean 'n_neighbors'"):
        mds.fit(POINTS, n_neighbours=3)
    with pytest.raises(mds.InputError) as caught:
        mds.fit(POINTS, "umap")
    assert "Did you mean" not in str(caught.value)


def test_the_estimator_takes_weights_and_labels():
    options = {"weights": np.arange(1.0, 67), "labels": list("abcdefghijkl")}
    model = mds.MDS(**options).fit(POINTS)
    assert model.solution_.labels == options["labels"]
    assert_array_equal(model.embedding_, mds.fit(POINTS, **options).coordinates)
