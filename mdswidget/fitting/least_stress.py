"""The search for the least stress: one good start, many random ones, then single points."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.fitting import starts
from mdswidget.fitting.descent import EXACT, REASONS, Minima, evaluate
from mdswidget.fitting.multi_start import MultiStart
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.report import Report
from mdswidget.geometry.alignment import disparity
from mdswidget.tasks import Update, Work, staged

_STARTS_ON_SAMPLE, _LAYOUTS_KEPT = 24, 6
_MOST_RELOCATIONS = 6
_KICKS, _KICK_PATIENCE = 96, 5


def least_stress(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    """The best map of `problem.rows`. Meanwhile onlookers see the first start alone."""
    search, n_init = MultiStart(problem, watched=True), problem.settings.n_init
    thorough = n_init != 1 and (n_init is not None or problem.init is None)
    warmed = None
    if warm is not None:
        start = starts.loosened(starts.given_start(problem, warm), problem.subset)
        warmed = yield from staged(search.approach(start[None], warm_up=False), 0, 0.1)
        search.watched = False
    first = yield from starts.first_start(problem)
    if search.fits_exactly(first):
        return search.coordinates(first), Report(starts=1, reason=REASONS[EXACT])

    warm_up = not isinstance(problem.init, np.ndarray)
    # Ranks would pull in a far outlier that the classical map has in its place.
    keeps_start = not problem.method.uses_ranks and search.pairs.short < 1e-4
    work = search.complete(starts.loosened(first, problem.subset), warm_up and not keeps_start)
    best = found = yield from staged(work, 0.1, 0.2 if thorough else 0.9)
    search.watched = False
    finalists = [] if warmed is None else [warmed.maps]
    if thorough:
        # On the scale of the other starts.
        found = yield from search.approach(best.maps, warm_up=False)
        found = yield from staged(_scatter(search, found, warm_up), 0.2, 0.7)
        rivals = yield from staged(_rivals(search, found.lowest_first()), 0.7, 0.9)
        finalists.append(rivals.maps[rivals.values != found.values[0]])
    if sum(map(len, finalists)):
        best = yield from staged(_best_of(search, best, np.concatenate(finalists)), 0.9, 1)
    reason = REASONS[best.statuses[0]]
    report = Report(starts=len(found.maps), reason=reason, local_minima=found.maps)
    return search.coordinates(best.maps[0]), report


def _best_of(search: MultiStart, first: Minima, maps: Floats) -> Work[Minima]:
    """The first start gives way only to a map that is lower by more than rounding."""
    if len(maps) > 1:
        rivals = yield from search.finish(maps, 1e-5)
        maps = rivals.maps[rivals.values <= 1.002 * min(rivals.values.min(), first.values[0])]
    ends = first + (yield from search.finish(maps)) if len(maps) else first
    margin = 1e-8 if search.small else 2e-5
    return ends.take([(ends.values <= ends.values.min() * (1 + margin)).argmax()])


def _scatter(search: MultiStart, found: Minima, warm_up: bool) -> Work[Minima]:
    """Add random starts: by default fewer, if they agree so well that the problem is easy."""
    n_init = search.problem.settings.n_init
    count = n_init or 1 + starts.default_random_starts(search.pairs.n, search.k, search.model)
    if count > 1 and search.screens:
        return found + (yield from _from_sample(search, min(count - 1, _LAYOUTS_KEPT), warm_up))
    batch = count if n_init else max(8, 2_000_000 // search.pairs.count)
    # Among few objects the best minimum may be slow to show, and a line is cheap to fit.
    race = not search.small or search.model == "ordinal"
    while (done := len(found.maps)) < count:
        values = np.sort(found.values)
        agreed = done >= 8 and values[-2] < 1.001 * values[0]
        if not n_init and (agreed or (found.statuses == EXACT).any()):
            break
        size = min(batch, count - done)
        work = search.approach(search.random_maps(size), warm_up, race)
        found += yield from staged(work, done / count, (done + size) / count)
    return found


def _from_sample(search: MultiStart, count: int, warm_up: bool) -> Work[Minima]:
    """Descend from the best few layouts of a sample, each object starting beside its nearest."""
    layouts, nearest = yield from staged(search.sample_minima(_STARTS_ON_SAMPLE), 0, 0.4)
    maps = starts.sized(_distinct(layouts, count, 1.2, apart=0.1).maps[:, :, nearest])
    maps += 0.03 * search.random_maps(len(maps))
    if search.model == "ratio":
        maps *= 2 * search.pairs.typical
    return (yield from staged(search.approach(maps, warm_up), 0.4, 1))


def _rivals(search: MultiStart, found: Minima) -> Work[Minima]:
    """The maps that are worth finishing, after whatever improves on a descent at this size."""
    if search.small:
        if search.k == 1:
            # On a line points cannot pass each other.
            found = yield from _kick(search, found, _KICKS, _KICK_PATIENCE)
        elif search.model != "ordinal" and (found.values < 1.0005 * found.values[0]).sum() < 3:
            # A minimum that so few starts reach may have a lower one beside it.
            found = yield from _kick(search, found, _KICKS // 3, 1)
        return _distinct(found, 6, 1.1)
    leaders = _distinct(found, 1 if search.screens or search.pairs.n > 1000 else 3, 1.02)
    count = len(leaders.maps)
    for place in range(count):
        work = _relocate(search, leaders.take([place]), _MOST_RELOCATIONS)
        leaders += yield from staged(work, place / count, (place + 1) / count)
    return leaders.take([leaders.values.argmin()])


def _kick(search: MultiStart, found: Minima, count: int, patience: int) -> Work[Minima]:
    """Throw a few points about in `count` maps, until `patience` such rounds gain nothing."""
    idle = 0
    while idle < patience:
        parents = _distinct(found, 4, 1.1).maps
        maps = starts.kicked(search.random, parents, count, search.problem.subset.places)
        children = yield from search.approach(maps)
        idle = 0 if children.values.min() < 0.9995 * found.values[0] else idle + 1
        found = (found.take(slice(32)) + children).lowest_first()
    return found


def _relocate(search: MultiStart, best: Minima, rounds: int) -> Work[Minima]:
    """Improve one minimum by moving single points, for as long as that pays."""
    for done in range(rounds):
        if best.statuses[0] == EXACT:
            break
        yield Update("Moving points to better places", done / rounds)
        moved, count = yield from staged(relocated(search.pairs, search.rough, best.maps[0]), 0, 0)
        if not count:
            break
        tried = yield from staged(search.approach(moved[None], warm_up=False), 0, 0)
        gain = 1 - tried.values[0] / best.values[0]
        best = tried if gain > 0 else best
        if gain < 3e-4:
            break
    return best


def _distinct(found: Minima, most: int, within: float, apart: float = 1e-3) -> Minima:
    """The best few different maps among sorted minima, up to a multiple of the least value."""
    maps = found.maps[:48][found.values[:48] <= within * found.values[0]].mT
    kept: list[int] = []
    unlike = np.arange(len(maps))
    while len(unlike) and len(kept) < most:
        kept.append(unlike[0])
        if len(unlike := unlike[1:]):
            unlike = unlike[disparity(maps[unlike], maps[kept[-1]]) > apart]
    return found.take(kept)


def finished(problem: Problem, local_minima: Floats, fitted: Floats) -> Work[tuple[Floats, Floats]]:
    """Finish each of a report's `local_minima`, as the fit does only for the most promising.

    Returns their maps of `problem.rows`, and their stresses as multiples of the fitted map's.
    """
    search = MultiStart(problem)
    ends = yield from search.finish(local_minima, 1e-8)
    best, _ = evaluate(search.exact, fitted[problem.rows].T / problem.pairs.unit)
    # Values go with the square of stress, and all near zero are alike.
    zero = 1e-10 * search.exact.mass
    ratios = np.sqrt(np.maximum(ends.values, zero) / max(best, zero))
    return search.coordinates(ends.maps), ratios


def rough_map(problem: Problem, random: np.random.Generator) -> Work[Floats]:
    """A short search, enough for noise, which has a great many minima of nearly one depth."""
    n, k, search = problem.pairs.n, problem.k, MultiStart(problem)
    count = np.clip(600 // n, 1, 48) if k == 1 else np.clip(200 // n, 1, 8 if k == 2 else 3)
    found = yield from search.approach(starts.random_maps(random, int(count), k, np.arange(n)))
    # On a line points cannot pass each other, and have to be lifted over.
    best = yield from _relocate(search, found.take([found.values.argmin()]), 2 if k == 1 else 0)
    return search.coordinates(best.maps[0])
