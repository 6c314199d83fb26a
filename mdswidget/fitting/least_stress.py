"""The search for the least stress: one good start, many random ones, then single points."""

import numpy as np

from mdswidget.arrays import Floats
from mdswidget.fitting import starts
from mdswidget.fitting.descent import EXACT, REASONS
from mdswidget.fitting.problem import Problem
from mdswidget.fitting.relocation import relocated
from mdswidget.fitting.report import Report, Update, Work, staged
from mdswidget.fitting.terrain import Ending, Terrain, lowest_first
from mdswidget.geometry.alignment import disparity

_MOST_RELOCATIONS = 6
_KICKS, _KICK_PATIENCE = 96, 5


def least_stress(problem: Problem, warm: Floats | None) -> Work[tuple[Floats, Report]]:
    """The best map of `problem.rows`. Meanwhile onlookers see the first start alone."""
    terrain, n_init = Terrain(problem), problem.settings.n_init
    others = starts.default_random_starts(len(problem.rows), problem.k, problem.method.model)
    thorough = n_init != 1 and (n_init is not None or problem.init is None)
    others = (others if n_init is None else n_init - 1) * thorough

    finalists: list[Ending] = []
    if warm is not None:
        start = terrain.loosened(starts.given_start(problem, warm))
        finalists = yield from staged(terrain.approach(start[None], warm_up=False), 0, 0.1)
        terrain.watched = False
    first = yield from starts.first_start(problem)
    if terrain.fits_exactly(first):
        return terrain.coordinates(first), Report(starts=1, reason=REASONS[EXACT])

    scatter = _scatter(terrain, terrain.loosened(first), others, may_stop=n_init is None)
    endings = yield from staged(scatter, 0.1, 0.7)
    # The first start is always finished: a loose ranking may pass over it, and wrongly.
    finalists.insert(0, endings[0])
    if thorough:
        rivals = yield from staged(_rivals(terrain, lowest_first(endings)), 0.7, 0.9)
        finalists += [rival for rival in rivals if rival is not endings[0]]
    best, *rest = yield from staged(terrain.finish([end.points for end in finalists]), 0.9, 1)
    for ending in rest:
        best = ending if ending.value < best.value * (1 - terrain.margin) else best
    found = np.array([ending.points for ending in endings])
    report = Report(starts=len(found), reason=REASONS[best.status], endings=found)
    return terrain.coordinates(best.points), report


def _scatter(terrain: Terrain, first: Floats, others: int, may_stop: bool) -> Work[list[Ending]]:
    """Approach from each start, or from fewer if they agree so well that the problem is easy."""
    endings: list[Ending] = []
    count = 1 + others
    for batch in terrain.batches(count):
        maps = terrain.random_maps(batch.stop - max(batch.start, 1))
        maps = maps if endings else np.concatenate([first[None], maps])
        work = terrain.approach(maps, warm_up=not isinstance(terrain.problem.init, np.ndarray))
        endings += yield from staged(work, batch.start / count, batch.stop / count)
        terrain.watched = terrain.watched and not others
        ranked = lowest_first(endings)
        agreed = len(ranked) >= 8 and ranked[-2].value < 1.001 * ranked[0].value
        if may_stop and (agreed or ranked[0].status == EXACT):
            break
    return endings


def _rivals(terrain: Terrain, endings: list[Ending]) -> Work[list[Ending]]:
    """The maps that are worth finishing, after whatever improves on a descent at this size."""
    if terrain.small:
        if terrain.problem.k == 1:
            endings = yield from _shuffle_line(terrain, endings)
        return _distinct(endings, 6, 1.1)
    leaders = _distinct(endings, 3 if terrain.pairs.n <= 1000 else 1, 1.02)
    rivals = []
    for place, leader in enumerate(leaders):
        work = _relocate(terrain, leader)
        rivals.append((yield from staged(work, place / len(leaders), (place + 1) / len(leaders))))
    return lowest_first(rivals)[:1]


def _shuffle_line(terrain: Terrain, endings: list[Ending]) -> Work[list[Ending]]:
    """On a line points cannot pass each other, so throw a few about and keep what gains."""
    idle = 0
    while idle < _KICK_PATIENCE:
        parents = np.array([ending.points for ending in _distinct(endings, 4, 1.1)])
        maps = starts.kicked(terrain.random, parents, _KICKS, terrain.problem.subjects.places)
        children = lowest_first((yield from terrain.approach(maps)))
        idle = 0 if children[0].value < 0.9995 * endings[0].value else idle + 1
        endings = lowest_first(endings[:32] + children)
    return endings


def _relocate(terrain: Terrain, ending: Ending) -> Work[Ending]:
    for done in range(_MOST_RELOCATIONS):
        if ending.status == EXACT:
            break
        yield Update("Moving points to better places", done / _MOST_RELOCATIONS)
        moved, count = yield from staged(relocated(terrain.rough, ending.points), 0, 0)
        if not count:
            break
        (tried,) = yield from staged(terrain.approach(moved[None], warm_up=False), 0, 0)
        gain = 1 - tried.value / ending.value
        ending = tried if gain > 0 else ending
        if gain < 3e-4:
            break
    return ending


def _distinct(endings: list[Ending], most: int, within: float) -> list[Ending]:
    """The best few different maps among sorted endings, up to a multiple of the least value."""
    near = [ending for ending in endings[:48] if ending.value <= within * endings[0].value]
    maps = np.array([ending.points.T for ending in near])
    kept: list[Ending] = []
    unlike = np.ones(len(near), bool)
    while unlike.any() and len(kept) < most:
        kept.append(near[next_best := int(unlike.argmax())])
        unlike &= disparity(maps, maps[next_best]) > 1e-3
        unlike[next_best] = False
    return kept
