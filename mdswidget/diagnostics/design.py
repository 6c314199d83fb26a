"""The design of a test: which objects take part, in which blocks, and what makes it invalid."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.data import Dataset
from mdswidget.data.variables import Variable
from mdswidget.diagnostics.groups import Groups
from mdswidget.diagnostics.permutation import LEVEL, Permutations, PermutationTest, Statistic
from mdswidget.diagnostics.sums_of_squares import (
    PairSquares,
    PointSquares,
    SumsOfSquares,
    pairs_among,
)
from mdswidget.diagnostics.trust import mapped_rows
from mdswidget.diagnostics.variables import title_of
from mdswidget.errors import InputError, counted, name_some
from mdswidget.fitting import Problem
from mdswidget.io.variables import variable_of

# Behind a map with landmarks, tests take a sample of this many objects, or this many cells of a
# Euclidean table.
_SAMPLED_OBJECTS, _SAMPLED_CELLS = 3_000, 5_000_000
_LEAST_OF_A_GROUP = 20


def why_circular(variable: Variable, dataset: Dataset) -> str | None:
    """The reason that this variable cannot be tested against these data, if there is one."""
    if variable.from_map:
        return f"{title_of(variable)} was itself found in these data"
    if dataset.made_from(variable):
        return f"{title_of(variable)} is one of the columns that made the dissimilarities"
    return None


def circular_note(reason: str) -> str:
    return f"There is no p, because {reason}: it would be small even for noise."


def steering_notes(dataset: Dataset) -> list[str]:
    note = (
        "The map was steered by feature weights, which change the dissimilarities. If they were "
        "chosen with this variable in view, p is too small: test again without them."
    )
    return [note] * (dataset.feature_weights is not None)


def permutations_text(count: int, complete: bool, blocked_by: Variable | None) -> str:
    many = "all possible" if complete else f"{count:,}"
    if blocked_by is None:
        return f"{many} free permutations"
    return f"{many} permutations within blocks of {title_of(blocked_by, quoted=False)}"


def fixed_note(term: str) -> str:
    return (
        f"There is no p for {term}, because it is the same throughout each block, so permuting "
        "within blocks cannot test it. Test it on one mean sample for each block."
    )


def too_few_note(what: str) -> str:
    return (
        f"There are too few objects for {what} to reach p = {LEVEL}, however large the difference."
    )


def is_fixed_by(blocks: Ints, values: Floats | Ints) -> bool:
    """Whether no permutation within the blocks changes these values."""
    _, firsts, block_of = np.unique(blocks, return_index=True, return_inverse=True)
    return np.array_equal(values, values[firsts][block_of])


def _stratified(rows: Ints, strata: Sequence[Ints], size: int) -> Ints:
    """The first `size` of these shuffled rows, and the first few of every group."""
    chosen = np.arange(len(rows)) < size
    for codes in strata:
        order = np.argsort(codes[rows], kind="stable")
        ranked = codes[rows][order]
        least = np.clip(size // len(np.unique(ranked)), 2, _LEAST_OF_A_GROUP)
        chosen[order] |= np.arange(len(rows)) - np.searchsorted(ranked, ranked) < least
    return rows[chosen]


class Design:
    """The objects that have a value for all the `variables`, and are not left out of the map.

    `strata` are groupings of which a sample must keep every group. `most` limits the objects
    whose pairs are formed.
    """

    def __init__(
        self,
        problem: Problem,
        variables: Sequence[Variable],
        strata: Sequence[Ints],
        blocks: Any,
        permutations: int,
        n_jobs: int | None,
        most: int | None = None,
    ) -> None:
        self.problem, dataset = problem, problem.dataset
        self.permutations = Permutations(permutations, n_jobs, problem.settings.random_state)
        self.blocked_by = None if blocks is None else variable_of(blocks, dataset, "the blocks")
        given = [*variables, *filter(None, [self.blocked_by])]
        for variable in variables:
            if word := variable.word_among_numbers:
                raise InputError(
                    f"{title_of(variable)} holds numbers and also {word!r}, so it could be a "
                    "measurement or groups. For the first, correct that or leave the cell empty; "
                    "for the second, make it an ordered pandas category."
                )
        self.notes = list(dict.fromkeys(note for each in given for note in each.notes))
        self.notes += steering_notes(dataset)
        self._counts: list[tuple[int, bool]] = []
        rows = self._with_values(given)
        # Sums over features are quicker than sums over pairs unless the table is wide.
        self._by_features = (
            dataset.euclidean
            and isinstance(dataset.features, np.ndarray)
            and dataset.features.shape[1] < len(rows) / 30
        )
        self._available = len(rows)
        if len(rows) > (size := self._sample_size(most)):
            rows = self._sample(rows, strata, size)
        self.rows = np.sort(rows)
        self.blocks: Ints | None = None
        if self.blocked_by is not None:
            self.blocks = np.unique(self.blocked_by.values[self.rows], return_inverse=True)[1]

    def _with_values(self, variables: Sequence[Variable]) -> Ints:
        rows, dataset = mapped_rows(self.problem), self.problem.dataset
        if len(rows) < dataset.n:
            count = counted(dataset.n - len(rows), "object")
            self.notes.append(f"The test is without the {count} left out of the map.")
        for variable in variables:
            if variable.is_numeric and np.isinf(variable.values).any():
                raise InputError(
                    f"There is an infinite value in {title_of(variable)}. Make it NaN."
                )
            if (missing := variable.missing[rows]).any():
                labels = [dataset.labels[row] for row in np.sort(rows[missing])]
                self.notes.append(
                    f"Left out for having no value of {title_of(variable)}: "
                    f"{counted(len(labels), 'object')} ({name_some(labels, 3)})."
                )
                rows = rows[~missing]
        if len(rows) < 3:
            raise InputError(f"A test needs at least 3 objects with values, and has {len(rows)}.")
        return rows

    def _sample_size(self, most: int | None) -> int:
        problem = self.problem
        size = max(_SAMPLED_OBJECTS, len(problem.rows))
        if self._by_features:
            return max(size, _SAMPLED_CELLS // max(50, problem.dataset.features.shape[1]))
        return min(size, most or size)

    def _sample(self, rows: Ints, strata: Sequence[Ints], size: int) -> Ints:
        if not self.problem.has_landmarks:
            rows = np.random.default_rng(self.permutations.seed).permutation(rows)
        sample = _stratified(rows, strata, size)
        self.notes.append(
            f"These figures are those of a random sample of {len(sample):,} of the {len(rows):,} "
            "objects."
            + " It keeps some of every group, so rare groups weigh more than in the whole."
            * (len(sample) > size)
        )
        return sample

    def _check_observed(self) -> None:
        problem, rows, dataset = self.problem, self.rows, self.problem.dataset
        if problem.settings.omitted_pairs:
            ends = np.array(list(problem.settings.omitted_pairs))
            if count := int(np.isin(ends, rows).all(axis=1).sum()):
                raise InputError(
                    f"The test needs every pair, and the map is without {counted(count, 'pair')}. "
                    "Bring those back, or leave out one object of each."
                )
        if dataset.complete and dataset.weights is None:
            return
        missing = np.isnan(pairs_among(dataset.dissimilarities, dataset.n, rows))
        if dataset.weights is not None:
            weights = pairs_among(dataset.weights, dataset.n, rows)
            missing |= weights == 0
            self.notes += ["The test does not use the weights of the pairs."] * bool(
                np.ptp(weights)
            )
        if missing.any():
            ends = np.concatenate([end[missing] for end in np.triu_indices(len(rows), 1)])
            counts = np.bincount(ends)
            worst = rows[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]]
            raise InputError(
                f"The test needs every pair, but {missing.sum():,} of the "
                f"{pair_count(len(rows)):,} are missing, and filled-in values would give false "
                "differences. Supply them, or remove objects that lack pairs, such as "
                f"{name_some([dataset.labels[row] for row in worst[:3]])}."
            )

    @cached_property
    def squares(self) -> SumsOfSquares:
        """Of the direct dissimilarities among `rows`."""
        self._check_observed()
        problem, rows, dataset = self.problem, self.rows, self.problem.dataset
        squares: SumsOfSquares
        if self._by_features:
            squares = PointSquares(dataset.features[rows])
        elif problem.has_landmarks:
            squares = PairSquares(dataset.subset(rows).dissimilarities, len(rows))
        else:
            among = np.searchsorted(problem.rows, rows)
            values = pairs_among(problem.subset.direct.values, len(problem.rows), among)
            squares = PairSquares(values, len(rows))
        if not squares.total:
            raise InputError("The objects that have values are all identical.")
        return squares

    def groups(self, groups: Groups, test: str) -> Groups:
        """The groups that occur among `rows`, with a code for each of those."""
        present, codes = np.unique(groups.codes[self.rows], return_inverse=True)
        if not 1 < len(present) < len(codes):
            raise InputError(
                f"{test} needs at least two groups, and fewer groups than objects, but these "
                f"{len(codes):,} objects are in {len(present):,}."
            )
        return Groups([groups.names[code] for code in present], codes)

    def is_fixed_by_blocks(self, values: Floats | Ints, among: Ints | slice = slice(None)) -> bool:
        """Whether no permutation within the blocks changes these values of `rows[among]`."""
        return self.blocks is not None and is_fixed_by(self.blocks[among], values)

    def is_testable(self, variables: Sequence[Variable], values: Floats | Ints, term: str) -> bool:
        """Whether a term with these values among `rows` has a valid p. If not, a note says why."""
        reasons = [why_circular(variable, self.problem.dataset) for variable in variables]
        found = [circular_note(reason) for reason in reasons if reason]
        if self.is_fixed_by_blocks(values):
            found.append(fixed_note(term))
        self.notes += [note for note in found if note not in self.notes]
        return not found

    def test(self, statistic: Statistic, among: Ints | slice = slice(None)) -> PermutationTest:
        """A test of a statistic of `rows[among]`, ready to run."""
        blocks = None if self.blocks is None else self.blocks[among]
        made = PermutationTest(statistic, len(self.rows[among]), self.permutations, blocks)
        self._counts.append((made.count, made.is_complete))
        return made

    def attrs(self, test: str) -> dict[str, Any]:
        """What every result carries. `methods_text` is a sentence on the `test` that was done."""
        counts, complete = zip(*self._counts, strict=True)
        count = max(counts)
        how = permutations_text(count, all(complete), self.blocked_by)
        if any(complete) and not all(complete):
            how += ", or all where there were fewer"
        steered = ", as steered by the feature weights" * bool(steering_notes(self.problem.dataset))
        objects = f"{len(self.rows):,} objects"
        if len(self.rows) < self._available:
            objects = f"a random sample of {len(self.rows):,} of {self._available:,} objects"
        if lacking := len(mapped_rows(self.problem)) - self._available:
            objects += f" (without {lacking:,} that had a missing value)"
        objects += steered
        return {
            "permutations": count,
            "objects": len(self.rows),
            "notes": tuple(self.notes),
            "methods_text": f"{test} on the dissimilarities of {objects}, with {how}.",
        }
