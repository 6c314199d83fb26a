"""Everything that decides a fit besides the data, and the limits that the data set on it."""

from dataclasses import dataclass, replace

from mdswidget.data import Dataset
from mdswidget.errors import InputError, whole_number
from mdswidget.fitting.method import method_named

MOST_EXACT = 10_000
"""Feature tables with more rows are fitted through landmarks."""
DEFAULT_LANDMARKS = 2_000
MOST_OBJECTS = 65_535
"""Among which all pairs are formed, memory permitting."""


@dataclass(frozen=True)
class Settings:
    """None means the default for the data at hand. Objects are named by their row numbers."""

    method: str = "metric"
    n_components: int | None = None
    n_neighbors: int | None = None
    radius: float | None = None
    perplexity: float | None = None
    ties: str = "primary"
    n_init: int | None = None
    random_state: int = 0
    landmarks: int | None = None
    cailliez: bool = False
    cut_edges: frozenset[tuple[int, int]] = frozenset()
    omitted_points: frozenset[int] = frozenset()
    omitted_pairs: frozenset[tuple[int, int]] = frozenset()


def _landmarks(landmarks: int | None, dataset: Dataset) -> int | None:
    if landmarks is None:
        many = dataset.features is not None and dataset.n > MOST_EXACT
        return DEFAULT_LANDMARKS if many else None
    return min(landmarks, dataset.n)


def checked(settings: Settings, dataset: Dataset) -> Settings:
    """The settings with their defaults filled in, or an `InputError` if the data rule one out."""
    method = method_named(settings.method)
    if refusal := method.refusal(dataset):
        raise InputError(refusal)
    landmarks = _landmarks(settings.landmarks, dataset)
    n = min(dataset.n - len(settings.omitted_points), landmarks or dataset.n)
    if n < 2:
        raise InputError("A map needs at least 2 objects. Leave fewer of them out.")
    if n > MOST_OBJECTS:
        raise InputError(
            f"All pairs of {n:,} objects are too many; the limit is {MOST_OBJECTS:,}. "
            "Give a number of `landmarks`, such as 2000."
        )
    why = f" for {n:,} objects"

    def below_n(name: str, default: int) -> int:
        value = getattr(settings, name)
        return min(default, n - 1) if value is None else whole_number(name, value, 1, n - 1, why)

    perplexity = min(30.0, max(1.0, (n - 1) // 3))
    if settings.perplexity is not None:
        perplexity = settings.perplexity
        if not 1 <= perplexity <= n - 1:
            raise InputError(f"perplexity must be from 1 to {n - 1:,}{why}, not {perplexity:g}.")
    return replace(
        settings,
        method=method.name,
        n_components=below_n("n_components", 2),
        n_neighbors=below_n("n_neighbors", min(10, max(2, n // 4))),
        perplexity=float(perplexity),
        landmarks=landmarks,
    )
