"""What the directions of a map mean: variables, species, loadings and oblique axes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data.features.feature_table import FeatureTable
from mdswidget.data.features.scaling import stored
from mdswidget.diagnostics import orientation, variables
from mdswidget.diagnostics.vectors import Vectors
from mdswidget.fitting import Problem
from mdswidget.model.orientation import carried
from mdswidget.widget.component import stepped
from mdswidget.widget.overlays.marks import Mark, Role, arrows, dots
from mdswidget.widget.overlays.prepared import Placed
from mdswidget.widget.parts import Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

_MOST_CELLS, _MOST_ARROWS, _MOST_SPECIES = 2_000_000, 30, 200


def has_few_features(problem: Problem) -> bool:
    features = problem.dataset.features
    return features is not None and np.prod(features.shape) <= _MOST_CELLS


def _rays(coordinates: Floats, steps: Floats, texts: Sequence[str], color: Role) -> Mark:
    """Arrows from the centre, scaled together to stay about within the map."""
    centre, spans = coordinates.mean(axis=0), np.ptp(coordinates, axis=0)
    room = 0.4 * np.maximum(spans, 0.6 * spans.max())
    tips = centre + steps / ((np.abs(steps) / room).max(initial=0) or 1)
    ends = np.stack(np.broadcast_arrays(centre, tips), axis=1)
    return arrows(ends, color=color, weight=1.25, texts=texts)


class _Longest(Placed):
    group = "Variables"

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self.count = self.slider("Longest", 6, _MOST_ARROWS)
        self.controls = (self.count,)

    def options(self) -> object:
        return self.count.value, Same(self.explorer.variables)

    def longest(self, steps: Floats) -> Ints:
        lengths = np.nan_to_num(np.linalg.norm(steps, axis=1))
        return np.argsort(-lengths)[: min(self.count.value, np.count_nonzero(lengths))]


class Arrows(_Longest):
    title = "Arrows"
    caption = _MEANING = "Each variable grows along its arrow, which is longer the better it fits."

    @classmethod
    def offered(cls, explorer: Explorer) -> bool:
        return explorer.variables is not None or has_few_features(explorer.live.problem)

    def prepare(self) -> Iterator[list[Mark] | None]:
        fitted = Vectors(self.live.problem, self.live.coordinates, self.explorer.variables)
        steps = fitted.arrows * np.sqrt(fitted.observed)[:, None]
        shown = self.longest(steps)
        self.caption = self._described(fitted, shown)
        yield [_rays(self.live.coordinates, steps[shown], [fitted.names[i] for i in shown], "ink")]
        yield from stepped(fitted)
        self.caption = self._described(fitted, shown)

    def _described(self, fitted: Vectors, shown: Ints) -> str:
        if not len(shown):
            return "No variable with numbers changes across the map."
        figures = (
            f"{fitted.names[i]}: r² {fitted.observed[i]:.2f}, "
            f"p {f'{fitted.p[i]:.3f}' if fitted.done else '…'}"
            for i in shown
        )
        own = " These made the map, so p flatters them." * (self.explorer.variables is None)
        unbroken = (text.replace(" ", "\N{NO-BREAK SPACE}") for text in figures)
        return f"{self._MEANING}{own}\n{' · '.join(unbroken)}"


class Loadings(_Longest):
    title = "Loadings"
    caption = "Each arrow is one feature's weight in the principal components."

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return not problem.method.iterative and problem.by_components and has_few_features(problem)

    def prepare(self) -> Iterator[list[Mark]]:
        found = variables.loadings(self.live.problem, self.live.coordinates)
        shown = self.longest(found.positions)
        names = [found.names[i] for i in shown]
        yield [_rays(self.live.coordinates, found.positions[shown], names, "highlight")]


class Species(Placed):
    title, group = "Species", "Variables"
    caption = "Each column lies at the mean of the objects, weighted by how much of it they have."

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        table = problem.dataset.source
        if not isinstance(table, FeatureTable) or not has_few_features(problem):
            return False
        return not (stored(table.raw) < 0).any()

    def prepare(self) -> Iterator[list[Mark]]:
        coordinates = self.live.coordinates
        found = variables.weighted_averages(self.live.problem.dataset, coordinates)
        away = np.linalg.norm(found.positions - coordinates.mean(axis=0), axis=1)
        # The outlying ones say most, and so have first call on room for a name.
        shown = np.argsort(-away)[: min(_MOST_SPECIES, np.isfinite(away).sum())]
        names = [found.names[i] for i in shown]
        yield [dots(found.positions[shown], color="highlight", weight=2, texts=names)]


class Promax(Placed):
    title, group = "Promax axes", "Variables"
    caption = "Promax axes need not be at right angles, so they are drawn over the undistorted map."

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return problem.k > 1

    def prepare(self) -> Iterator[list[Mark]]:
        coordinates = self.live.coordinates
        turned, axes = orientation.rotated(self.live.problem.dataset, coordinates, "promax")
        assert axes is not None
        steps = carried(axes, turned, coordinates, shift=False)
        names = [f"Promax {number + 1}" for number in range(len(axes))]
        yield [_rays(coordinates, steps, names, "ink")]
