"""PERMANOVA (Anderson 2001), as vegan's adonis2 does it: of one variable, a formula, or pairs.

It tests the direct dissimilarities. The map has no part in it.
"""

from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from mdswidget.arrays import Floats, Ints, pair_count
from mdswidget.diagnostics.design import Design, too_few_note
from mdswidget.diagnostics.formula import Term, terms_of
from mdswidget.diagnostics.groups import FEW_VALUES, Groups, grouping_variable, has_groups
from mdswidget.diagnostics.parallel import part
from mdswidget.diagnostics.permutation import LEVEL, MOST_PERMUTATIONS, holm
from mdswidget.diagnostics.sums_of_squares import SumsOfSquares
from mdswidget.diagnostics.tables import series, table
from mdswidget.diagnostics.variables import standardised, title_of
from mdswidget.errors import InputError, check_choice, counted, name_some
from mdswidget.fitting import Problem
from mdswidget.tasks import Update, Work

if TYPE_CHECKING:
    import pandas as pd

MOST_PAIRED_GROUPS = 100
# A column is aliased if no more than this share of its length is new, as in R.
_ALIASED = 1e-7


def f_ratio(r2: Any, df: Any, residual: Any, residual_df: int) -> Any:
    """From shares of the total sum of squares. It is infinite where nothing is left over."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(r2, df) / (np.where(np.abs(residual) < 1e-13, 0, residual) / residual_df)


def between_groups(squares: SumsOfSquares, codes: Ints, orders: Ints) -> Floats:
    """The statistic of a test of groups: r², which rises with F."""
    return squares.between_groups(codes, orders)[:, None]


def permanova(
    problem: Problem,
    by: Any = None,
    blocks: Any = None,
    permutations: int = 999,
    n_jobs: int | None = None,
) -> Work[pd.Series]:
    variable = grouping_variable(by, problem.dataset)
    title = title_of(variable)
    groups = Groups.of(variable, problem.dataset) if has_groups(variable) else None
    strata = [groups.codes] if groups else []
    design = Design(problem, [variable], strata, blocks, permutations, n_jobs)
    yield Update("Summing squares", 0.0)
    values = variable.values[design.rows]
    if groups:
        groups = design.groups(groups, "PERMANOVA")
        df, statistic = len(groups.names) - 1, partial(between_groups, design.squares, groups.codes)
        if variable.is_numeric:
            design.notes.append(
                f"The {df + 1} whole numbers of {title} were taken as groups. For a regression on "
                "them, use `permanova_terms`."
            )
    else:
        if not np.ptp(values):
            raise InputError(f"PERMANOVA needs a variable that varies, unlike {title}.")
        df, statistic = 1, partial(design.squares.along, standardised(values[:, None]))
        if len(np.unique(values)) <= FEW_VALUES or (values == np.round(values)).all():
            design.notes.append(
                f"This is a regression on the numbers of {title}. If they name groups, give them "
                "as text, or use `permanova_terms` with C()."
            )
    testable = design.is_testable([variable], values, title)
    test = design.test(statistic)
    if testable:
        yield from test.work()
    r2, too_few = test.observed[0], bool(test.has_too_few_objects[0])
    design.notes += [too_few_note("this test")] * too_few
    f = f_ratio(r2, df, 1 - r2, len(design.rows) - df - 1)
    what = "Differences by" if groups else "A linear trend with"
    done = f"{what} {title_of(variable, quoted=False)} {'were' if groups else 'was'} tested"
    figures = {"F": f, "r2": r2, "p": test.p[0], "df": df}
    return series(figures, "PERMANOVA", **design.attrs(f"{done} by PERMANOVA"), too_few=too_few)


def _new_directions(columns: Floats, known: Floats) -> Floats:
    """An orthonormal basis of what the columns add to the mean and the orthonormal `known`."""
    from scipy.linalg import qr

    rest = standardised(columns)
    # The second pass removes what rounding left of the first.
    for _ in range(2):
        rest -= known @ (known.T @ rest)
    basis, triangle, _ = qr(rest, mode="economic", pivoting=True, check_finite=False)
    return basis[:, : np.count_nonzero(np.abs(triangle.diagonal()) > _ALIASED)]


def _in_sequence(columns: list[Floats], n: int) -> list[Floats]:
    bases: list[Floats] = [np.zeros((n, 0))]
    for own in columns:
        bases.append(_new_directions(own, np.hstack(bases)))
    return bases


class _Model:
    """The directions that each tested term adds, and those of the whole model."""

    def __init__(self, terms: list[Term], rows: Ints, marginal: bool) -> None:
        self.columns = {term: term.columns(rows) for term in terms}
        bases = _in_sequence(list(self.columns.values()), len(rows))
        self.terms, self.basis = terms, np.hstack(bases)
        self.rank = self.basis.shape[1]
        self.residual_df = len(rows) - 1 - self.rank
        if not self.rank or self.residual_df < 1:
            raise InputError(
                f"The formula uses {self.rank:,} of the {len(rows) - 1:,} degrees of freedom. It "
                "needs a variable that varies, and must leave some: use fewer terms or categories."
            )
        self._first = 0
        own = bases[1:]
        if marginal and len(terms) > 1:
            # A term within an interaction cannot be dropped from the model.
            self.terms = [term for term in terms if not any(map(term.is_part_of, terms))]
            own = [self._added_last(term, len(rows)) for term in self.terms]
            self._first, self.basis = self.rank, np.hstack([self.basis, *own])
        self.df = np.array([basis.shape[1] for basis in own])

    def _added_last(self, term: Term, n: int) -> Floats:
        others = [columns for other, columns in self.columns.items() if other is not term]
        return _in_sequence([*others, self.columns[term]], n)[-1]

    def shares(self, squares: SumsOfSquares, orders: Ints) -> tuple[Floats, Floats]:
        """For each order, the share of each term and that of the residual."""
        along = squares.along(self.basis, orders)
        owners = np.repeat(np.eye(len(self.df)), self.df, axis=0)
        return along[:, self._first :] @ owners, 1 - along[:, : self.rank].sum(1, keepdims=True)

    def f_ratios(self, squares: SumsOfSquares, orders: Ints) -> Floats:
        r2, residual = self.shares(squares, orders)
        return f_ratio(r2, self.df, residual, self.residual_df)


def permanova_terms(
    problem: Problem,
    formula: str,
    order: str = "sequential",
    blocks: Any = None,
    permutations: int = 999,
    n_jobs: int | None = None,
) -> Work[pd.DataFrame]:
    check_choice("order", order, ("sequential", "marginal"))
    terms = terms_of(formula, problem.dataset)
    factors = list(dict.fromkeys(factor for term in terms for factor in term.factors))
    variables = list(dict.fromkeys(source for factor in factors for source in factor.sources))
    strata = [factor.variable.values for factor in factors if not factor.variable.is_numeric]
    design = Design(problem, variables, strata, blocks, permutations, n_jobs)
    yield Update("Summing squares", 0.0)
    squares, model = design.squares, _Model(terms, design.rows, order == "marginal")
    testable = []
    for term, df in zip(model.terms, model.df, strict=True):
        sources = [source for factor in term.factors for source in factor.sources]
        testable.append(df and design.is_testable(sources, model.columns[term], term.name))
        if not df:
            others = "the terms before it" if order == "sequential" else "the other terms"
            design.notes.append(f"{term.name} adds nothing to {others}, and cannot be tested.")
    test = design.test(partial(model.f_ratios, squares))
    if any(testable):
        yield from test.work()
    if len(weak := np.flatnonzero(test.has_too_few_objects & np.array(testable, bool))):
        design.notes.append(too_few_note(name_some([model.terms[i].name for i in weak])))
    r2 = np.append(np.hstack(model.shares(squares, np.arange(squares.n)[None])), 1)
    with np.errstate(over="ignore"):
        sums = r2 * squares.total * squares.unit * squares.unit
    columns = {
        "df": [*model.df, model.residual_df, squares.n - 1],
        "sum_of_squares": sums,
        "r2": r2,
        "F": [*test.observed, np.nan, np.nan],
        "p": [*np.where(testable, test.p, np.nan), np.nan, np.nan],
    }
    done = f"The terms of {formula.strip()} were tested by PERMANOVA with {order} sums of squares"
    names = [*(term.name for term in model.terms), "Residual", "Total"]
    return table(columns, names, "term", **design.attrs(done))


def _enough_permutations(pairs: int) -> int:
    """The least adjusted p is `pairs` over the permutations, which must be well under 0.05."""
    return 999 if pairs <= 25 else 9_999 if pairs <= 250 else 99_999


def permanova_pairs(
    problem: Problem,
    by: Any = None,
    blocks: Any = None,
    permutations: int | None = None,
    n_jobs: int | None = None,
) -> Work[pd.DataFrame]:
    variable = grouping_variable(by, problem.dataset)
    groups = Groups.to_test(variable, problem.dataset)
    if permutations is None:
        permutations = _enough_permutations(pair_count(len(groups.names)))
    design = Design(problem, [variable], [groups.codes], blocks, permutations, n_jobs)
    groups = design.groups(groups, "PERMANOVA")
    if len(groups.names) > MOST_PAIRED_GROUPS:
        raise InputError(
            f"Tests by pairs take up to {MOST_PAIRED_GROUPS} groups, not {len(groups.names):,}."
        )
    testable = design.is_testable([variable], groups.codes, title_of(variable))
    ends = list(combinations(range(len(groups.names)), 2))
    (f, r2, p), weak = np.full((3, len(ends)), np.nan), 0
    for place, (first, second) in enumerate(ends):
        yield Update("Permuting", place / len(ends))
        among = np.flatnonzero((groups.codes == first) | (groups.codes == second))
        codes = (groups.codes[among] == second).astype(np.intp)
        test = design.test(partial(between_groups, design.squares.among(among), codes), among)
        r2[place] = test.observed[0]
        if len(among) > 2:
            f[place] = f_ratio(r2[place], 1, 1 - r2[place], len(among) - 2)
            if testable and not design.is_fixed_by_blocks(codes, among):
                p[place] = (yield from part(test.work(), place, len(ends))).p[0]
                weak += int(test.has_too_few_objects[0])
    if weak:
        design.notes.append(too_few_note(counted(weak, "pair")))
    if testable and permutations and np.isnan(p).any():
        design.notes.append(
            "A pair has no p if its groups have one object each, are identical, or share no block."
        )
    if (tested := np.count_nonzero(~np.isnan(p))) > LEVEL * (permutations + 1):
        design.notes.append(
            f"With {tested:,} pairs and {permutations:,} permutations no adjusted p can be below "
            f"0.05. Use at least {min(100 * tested, MOST_PERMUTATIONS):,} permutations."
        )
    firsts, seconds = ([groups.names[code] for code in end] for end in zip(*ends, strict=True))
    columns = {"first": firsts, "second": seconds, "F": f, "r2": r2, "p": p, "p_adjusted": holm(p)}
    done = (
        f"Each pair of groups of {title_of(variable, quoted=False)} was compared by PERMANOVA, "
        "with Holm's correction,"
    )
    return table(columns, **design.attrs(done))
