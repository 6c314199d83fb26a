"""The methods that minimise stress."""

from functools import partial

from mdswidget.fitting.least_stress import least_stress
from mdswidget.fitting.method import Method
from mdswidget.fitting.stress import stress_objective

_STARTS = frozenset({"init", "n_init"})
_by_stress = partial(
    Method,
    fit=least_stress,
    objective=lambda p: stress_objective(p.pairs, p.k, p.method.model, p.settings.ties),
    minimises_stress=True,
    options=_STARTS,
    bytes_a_pair=5,
)

DEFINED = (
    _by_stress(name="metric", title="Metric MDS", position=10),
    _by_stress(
        name="nonmetric",
        title="Non-metric MDS",
        position=20,
        aliases=("nmds", "non-metric"),
        model="ordinal",
        bytes_a_pair=9,
        options=_STARTS | {"ties"},
        detail=lambda problem: f"{problem.settings.ties} ties",
    ),
    _by_stress(
        name="interval", title="Interval MDS", position=30, model="interval", bytes_a_pair=7
    ),
    _by_stress(
        name="sammon", title="Sammon mapping", position=40, reciprocal_weights=True, bytes_a_pair=13
    ),
)
