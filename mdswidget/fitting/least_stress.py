"""The search for the least stress: one good start, many random ones, then single points."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.fitting import starts
from mdswidget.fitting.descent import EXACT, REASONS
from mdswidget.fitting.multi_start import LocalMinimum, MultiStart, lowest_first
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.report import Report
from mdswidget.geometry.alignment import disparity
from mdswidget.tasks import Update, Work, staged

_MOST_RELOCATIONS = 6
_KICKS, _KICK_PATIENCE = 96, 5


def least_stress(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    """The best map of `problem.rows`. Meanwhile onlookers see the first start alone."""
    multi_start, n_init = MultiStart(problem), problem.settings.n_init
    others = starts.default_random_starts(len(problem.rows), problem.k, problem.method.model)
    thorough = n_init != 1 and (n_init is not None or problem.init is None)
    others = (others if n_init is None else n_init - 1) * thorough

    finalists: list[LocalMinimum] = []
    if warm is not None:
        start = multi_start.loosened(starts.given_start(problem, warm))
        finalists = yield from staged(multi_start.approach(start[None], warm_up=False), 0, 0.1)
        multi_start.watched = False
    first = yield from starts.first_start(problem)
    if multi_start.fits_exactly(first):
        return multi_start.coordinates(first), Report(starts=1, reason=REASONS[EXACT])

    scatter = _scatter(multi_start, multi_start.loosened(first), others, may_stop=n_init is None)
    local_minima = yield from staged(scatter, 0.1, 0.7)
    # The first start is always finished: a loose ranking may pass over it, and wrongly.
    finalists.insert(0, local_minima[0])
    if thorough:
        rivals = yield from staged(_rivals(multi_start, lowest_first(local_minima)), 0.7, 0.9)
        finalists += [rival for rival in rivals if rival is not local_minima[0]]
    best, *rest = yield from staged(multi_start.finish([end.points for end in finalists]), 0.9, 1)
    for ending in rest:
        best = ending if ending.value < best.value * (1 - multi_start.margin) else best
    found = np.array([ending.points for ending in local_minima])
    report = Report(starts=len(found), reason=REASONS[best.status], local_minima=found)
    return multi_start.coordinates(best.points), report


def _scatter(
    multi_start: MultiStart, first: Floats, others: int, may_stop: bool
) -> Work[list[LocalMinimum]]:
    """Approach from each start, or from fewer if they agree so well that the problem is easy."""
    local_minima: list[LocalMinimum] = []
    count = 1 + others
    for batch in multi_start.batches(count):
        maps = multi_start.random_maps(batch.stop - max(batch.start, 1))
        maps = maps if local_minima else np.concatenate([first[None], maps])
        work = multi_start.approach(
            maps, warm_up=not isinstance(multi_start.problem.init, np.ndarray)
        )
        local_minima += yield from staged(work, batch.start / count, batch.stop / count)
        multi_start.watched = multi_start.watched and not others
        ranked = lowest_first(local_minima)
        agreed = len(ranked) >= 8 and ranked[-2].value < 1.001 * ranked[0].value
        if may_stop and (agreed or ranked[0].status == EXACT):
            break
    return local_minima


def _rivals(multi_start: MultiStart, local_minima: list[LocalMinimum]) -> Work[list[LocalMinimum]]:
    """The maps that are worth finishing, after whatever improves on a descent at this size."""
    if multi_start.small:
        if multi_start.problem.k == 1:
            local_minima = yield from _shuffle_line(multi_start, local_minima)
        return _distinct(local_minima, 6, 1.1)
    leaders = _distinct(local_minima, 3 if multi_start.pairs.n <= 1000 else 1, 1.02)
    rivals = []
    for place, leader in enumerate(leaders):
        work = _relocate(multi_start, leader)
        rivals.append((yield from staged(work, place / len(leaders), (place + 1) / len(leaders))))
    return lowest_first(rivals)[:1]


def _shuffle_line(
    multi_start: MultiStart, local_minima: list[LocalMinimum]
) -> Work[list[LocalMinimum]]:
    """On a line points cannot pass each other, so throw a few about and keep what gains."""
    idle = 0
    while idle < _KICK_PATIENCE:
        parents = np.array([ending.points for ending in _distinct(local_minima, 4, 1.1)])
        maps = starts.kicked(multi_start.random, parents, _KICKS, multi_start.problem.subset.places)
        children = lowest_first((yield from multi_start.approach(maps)))
        idle = 0 if children[0].value < 0.9995 * local_minima[0].value else idle + 1
        local_minima = lowest_first(local_minima[:32] + children)
    return local_minima


def _relocate(multi_start: MultiStart, ending: LocalMinimum) -> Work[LocalMinimum]:
    for done in range(_MOST_RELOCATIONS):
        if ending.status == EXACT:
            break
        yield Update("Moving points to better places", done / _MOST_RELOCATIONS)
        moved, count = yield from staged(relocated(multi_start.rough, ending.points), 0, 0)
        if not count:
            break
        (tried,) = yield from staged(multi_start.approach(moved[None], warm_up=False), 0, 0)
        gain = 1 - tried.value / ending.value
        ending = tried if gain > 0 else ending
        if gain < 3e-4:
            break
    return ending


def _distinct(local_minima: list[LocalMinimum], most: int, within: float) -> list[LocalMinimum]:
    """The best few different maps among sorted minima, up to a multiple of the least value."""
    near = [
        ending for ending in local_minima[:48] if ending.value <= within * local_minima[0].value
    ]
    maps = np.array([ending.points.T for ending in near])
    kept: list[LocalMinimum] = []
    unlike = np.ones(len(near), bool)
    while unlike.any() and len(kept) < most:
        kept.append(near[next_best := int(unlike.argmax())])
        unlike &= disparity(maps, maps[next_best]) > 1e-3
        unlike[next_best] = False
    return kept


def finished(problem: Problem, local_minima: Floats, fitted: Floats) -> Work[tuple[Floats, Floats]]:
    search = MultiStart(problem)
    search.watched = False
    ends = yield from search.finish(local_minima, 1e-8)
    best = search.value_of(np.ascontiguousarray(fitted[problem.rows].T) / problem.pairs.unit)
    zero = 1e-7 * search.exact.mass
    ratios = np.sqrt((np.array([end.value for end in ends]) + zero) / (best + zero))
    return np.array([search.coordinates(end.points) for end in ends]), ratios


def rough_map(problem: Problem, random: np.random.Generator) -> Work[Floats]:
    n, k, search = problem.pairs.n, problem.k, MultiStart(problem)
    count = np.clip(600 // n, 1, 48) if k == 1 else np.clip(200 // n, 1, 8 if k == 2 else 3)
    maps = starts.random_maps(random, int(count), k, np.arange(n))
    best = lowest_first((yield from search.approach(maps)))[0]
    for _ in range(2 if k == 1 else 0):
        moved, _count = yield from relocated(search.rough, best.points)
        best = lowest_first([best, *(yield from search.approach(moved[None]))])[0]
    return search.coordinates(best.points)
