"""What a method is: a distance, a fit, and the facts that the rest of the package asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from mdswidget.arrays import Floats
from mdswidget.data import Dataset
from mdswidget.errors import InputError, check_choice
from mdswidget.fitting.report import Report
from mdswidget.tasks import Work

type Need = Literal["descent", "stress", "ranks", "graph", "eigenvalues"]

_WITHOUT: dict[Need, str] = {
    "descent": "{} finds its map in one step, with no start and no descent.",
    "stress": "{} does not minimise stress.",
    "ranks": "{} fits the dissimilarities themselves, not their ranks.",
    "graph": "{} uses no neighbourhood graph.",
    "eigenvalues": "{} has no eigenvalues.",
}
_NEAR_MISSES = {
    "umap": "Make that map with umap-learn, and give it to `assess` or as `maps=`. "
    'The nearest method here is "tsne".',
}


@dataclass(frozen=True, kw_only=True)
class Method:
    """One entry of the Method menu. Each module in `methods` defines some, in `DEFINED`."""

    name: str
    title: str
    position: int
    """In the menu."""
    aliases: tuple[str, ...] = ()
    fit: Callable[[Any, Floats | None], Work[tuple[Floats, Report]]]
    """From a `Problem` and perhaps a warm start, to the map of `problem.rows`."""
    objective: Callable[[Any], Any] | None = None
    """From a `Problem` to the `Objective` that a dragged map descends on. None if nothing moves."""
    minimises_stress: bool = False
    headline: Literal["stress", "trustworthiness"] = "stress"
    """The figure that its maps are judged by first."""
    options: frozenset[str] = frozenset()
    """The settings that it reads, besides those that every method does."""
    model: Literal["ratio", "interval", "ordinal"] = "ratio"
    """How disparities follow from dissimilarities when stress is measured."""
    distance: Literal["direct", "geodesic", "conformal"] = "direct"
    reciprocal_weights: bool = False
    bytes_a_pair: int = 1
    """The most memory that a fit and its score take, besides the dissimilarities."""
    on_dissimilarities: str | None = None
    """For a method that needs features: the one that does the same with dissimilarities."""
    continues_from_map: bool = False
    """Whether its sliders go on from the map at hand, because it has no single best map."""
    refusal: Callable[[Dataset], str | None] = lambda dataset: None
    """Why it cannot map these data, with the way out; None if it can."""
    detail: Callable[[Any], str] = lambda problem: ""
    """A `Problem`'s settings that matter, in words: "8 nearest neighbours"."""

    def __reduce__(self) -> tuple[Any, ...]:
        return method_named, (self.name,)

    @property
    def iterative(self) -> bool:
        """Whether it descends from a start, so that points can be pinned, shuffled and stepped."""
        return self.objective is not None

    @property
    def has_eigenvalues(self) -> bool:
        return not self.iterative

    @property
    def uses_ranks(self) -> bool:
        return self.model == "ordinal"

    @property
    def uses_graph(self) -> bool:
        return self.distance != "direct"

    @property
    def needs_features(self) -> bool:
        return self.on_dissimilarities is not None

    @property
    def keeps_unit(self) -> bool:
        """Whether the dissimilarities that it fits are in the unit of the input."""
        return self.distance != "conformal"

    @property
    def dissimilarity_title(self) -> str:
        return "Length of the shortest path" if self.uses_graph else "Dissimilarity"

    def has(self, need: Need) -> bool:
        return {
            "descent": self.iterative,
            "stress": self.minimises_stress,
            "ranks": self.uses_ranks,
            "graph": self.uses_graph,
            "eigenvalues": self.has_eigenvalues,
        }[need]

    def why_not(self, need: Need) -> str | None:
        """A sentence saying that it lacks this; None if it has it."""
        return None if self.has(need) else _WITHOUT[need].format(self.title)


METHODS: dict[str, Method] = {}
"""By name, in the order of the menu. The package `methods` fills it."""


def method_named(name: Any) -> Method:
    """The method with this name or alias, or an `InputError` that suggests the nearest."""
    known = METHODS | {alias: method for method in METHODS.values() for alias in method.aliases}
    word = name.lower() if isinstance(name, str) else None
    if word in _NEAR_MISSES:
        raise InputError(f"Unknown method {name!r}. {_NEAR_MISSES[word]}")
    if word not in known:
        check_choice("method", name, known)
    return known[name.lower()]


def first_with(need: Need) -> Method:
    """The method to offer to someone who needs this."""
    return next(method for method in METHODS.values() if method.has(need))


def offered_methods(dataset: Dataset) -> list[str]:
    return [name for name, method in METHODS.items() if method.refusal(dataset) is None]
