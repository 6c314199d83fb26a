import numpy as np
import pytest

from mdswidget.geometry.sorting import sorted_by

KINDS = {
    "smooth": lambda random, n: random.random(n),
    "tied": lambda random, n: random.integers(7, size=n) * 0.1,
    "tied but for rounding": lambda random, n: random.integers(7, size=n) * 0.1 + 0.3 - 0.3,
    "a last bit apart": lambda random, n: 1 + random.integers(3, size=n) * 2.0**-52,
    "of every size": lambda random, n: 10.0 ** random.uniform(-300, 300, n),
    "tiny": lambda random, n: random.integers(99, size=n) * 5e-324,
    "all equal": lambda random, n: np.ones(n),
}


@pytest.mark.parametrize("second_kind", ["smooth", "tied"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_order_is_numpys(kind, second_kind):
    random = np.random.default_rng(0)
    first, second = KINDS[kind](random, 9000), KINDS[second_kind](random, 9000)
    order, firsts, seconds = sorted_by(first, second)
    expected = np.lexsort((second, first))
    np.testing.assert_array_equal(np.sort(order), np.arange(9000))
    np.testing.assert_array_equal([first[order], second[order]], [firsts, seconds])
    np.testing.assert_array_equal([firsts, seconds], [first[expected], second[expected]])
    np.testing.assert_array_equal(sorted_by(first)[1], first[expected])
