"""Compile the kernels of every method and size of problem, so that no student waits for them."""

import numpy as np

import mdswidget as mds
from mdswidget.fitting import METHODS


def pull_about(w: mds.Explorer) -> None:
    """What a browser would set off: the fit, a drag, and the figures of each frame."""
    request = {"client": "", "id": 0, "full": True, "inputs": []}
    w.move(w.solution.labels[0], np.zeros(w.n_components))
    w.loop.answer(request)
    w.solution.summary()
    w.loop.answer(request)
    w.close()


def main() -> None:
    # Few objects are fitted in double precision, and many in single and in bins.
    for n in (30, 600):
        roll = mds.datasets.swiss_roll(n)
        weights = np.linspace(1, 2, n * (n - 1) // 2)
        for method in METHODS:
            for k in (1, 2, 3, 4):
                pull_about(mds.explore(roll, method, n_components=k, n_init=2))
            pull_about(mds.explore(roll, method, n_init=2, landmarks=n // 2))
        for method in ("metric", "interval", "nonmetric"):
            pull_about(mds.explore(roll, method, n_init=2, weights=weights, ties="secondary"))
        solution = mds.fit(roll)
        solution.stability(replicates=5)
        solution.spanning_tree()
        halves = np.where(np.arange(n) % 2, "odd", "even")
        solution.permanova(halves, permutations=9)
        solution.dispersion(halves, permutations=9)
        solution.contrast(halves == "odd")
        # Drawing also builds matplotlib's list of fonts.
        solution.plot("shepard")
        mds.compare(roll)
        mds.neighbors(roll, n_neighbors=(3, 14))
        mds.scree(roll, max_components=3)


if __name__ == "__main__":
    main()
