"""From a model formula to its terms' columns.

formulaic parses the formula, but nothing in it is given to `eval`. A formula is often put together
from a file's column names, so only arithmetic and the functions listed here are understood.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.compute import require_memory
from mdswidget.data import Dataset
from mdswidget.data.variables import Variable
from mdswidget.errors import InputError

_MOST_TERMS = 200
_MOST_DEGREES = 10
_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "I": np.positive,
    "abs": np.abs,
    "center": lambda x: x - np.nanmean(x),
    "cos": np.cos,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log1p": np.log1p,
    "log2": np.log2,
    "scale": lambda x: (x - np.nanmean(x)) / np.nanstd(x, ddof=1),
    "sin": np.sin,
    "sqrt": np.sqrt,
}
_OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
}


@dataclass(frozen=True, eq=False)
class Factor:
    """One operand of a term: a variable, or an expression of the variables in `sources`."""

    variable: Variable
    sources: tuple[Variable, ...]
    degree: int = 1

    def columns(self, rows: Ints) -> Floats:
        """An indicator for each level, or the powers of the numbers, for these objects."""
        values = self.variable.values[rows]
        if not self.variable.is_numeric:
            levels = np.unique(values)
            require_memory(8 * len(rows) * len(levels), "The model", "Use fewer categories.")
            return (values[:, None] == levels).astype(float)
        values = values / (np.abs(values).max() or 1)
        if self.degree == 1:
            return values[:, None]
        powers = ((values - values.mean()) / (values.std() or 1))[:, None] ** range(self.degree + 1)
        return powers[:, 1:] - powers[:, 1:].mean(axis=0)


@dataclass(frozen=True, eq=False)
class Term:
    name: str
    factors: tuple[Factor, ...]

    def columns(self, rows: Ints) -> Floats:
        """Every product of the factors' columns. Those that other terms span drop out later."""
        product = np.ones((len(rows), 1))
        for factor in self.factors:
            own = factor.columns(rows)
            require_memory(8 * product.size * own.shape[1], "The model", "Use fewer interactions.")
            product = (product[:, :, None] * own[:, None]).reshape(len(rows), -1)
            product = product[:, product.any(axis=0)]
        return product

    def is_part_of(self, other: Term) -> bool:
        return set(self.factors) < set(other.factors)


class _Expression:
    """A factor that is written as a call or as arithmetic."""

    def __init__(self, text: str, dataset: Dataset) -> None:
        self.text, self.dataset = text, dataset
        self._quoted: dict[str, str] = {}
        self._sources: list[Variable] = []

    def _placeholder(self, quoted: re.Match[str]) -> str:
        name = f"quoted_name_{len(self._quoted)}_"
        self._quoted[name] = quoted[1]
        return name

    def _refusal(self) -> InputError:
        return InputError(
            f"A formula cannot hold {self.text!r}. It takes the names of variables, arithmetic, "
            f"C(x) for categories, poly(x, degree) and {', '.join(_FUNCTIONS)}. Put a name with "
            "spaces or signs in backticks, and compute anything else as a new variable."
        )

    def _variable(self, node: ast.expr) -> Variable:
        name = ast.unparse(node)
        self._sources.append(self.dataset.variable(self._quoted.get(name, name)))
        return self._sources[-1]

    def _numbers(self, node: ast.expr) -> Floats:
        match node:
            case ast.Name() | ast.Attribute():
                if not (variable := self._variable(node)).is_numeric:
                    raise InputError(f"{self.text} needs numbers, and {variable.name!r} is text.")
                return variable.values
            case ast.Constant(int(value) | float(value)):
                return np.full(self.dataset.n, float(str(value)))
            case ast.UnaryOp(ast.USub(), operand):
                return -self._numbers(operand)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return _OPERATORS[type(operator)](self._numbers(left), self._numbers(right))
            case ast.Call(function, [argument], []):
                if (name := ast.unparse(function).removeprefix("np.")) in _FUNCTIONS:
                    return _FUNCTIONS[name](self._numbers(argument))
        raise self._refusal()

    def _computed(self, node: ast.expr) -> Variable:
        with np.errstate(all="ignore"):
            values = self._numbers(node)
        known = ~np.any([source.missing for source in self._sources], axis=0)
        if len(bad := np.flatnonzero(known & ~np.isfinite(values))):
            raise InputError(f"{self.text} has no value for {self.dataset.labels[bad[0]]!r}.")
        return Variable(self.text, values)

    def factor(self) -> Factor:
        # R writes powers with a caret.
        code = re.sub(r"`([^`]*)`", self._placeholder, self.text).replace("^", "**")
        degree = 1
        match ast.parse(code, mode="eval").body:
            case ast.Call(ast.Name("C" | "factor"), [ast.Name() | ast.Attribute() as name], []):
                variable = self._variable(name)
                if variable.is_numeric:
                    levels, codes = np.unique(variable.values, return_inverse=True)
                    codes[variable.missing] = -1
                    variable = replace(variable, values=codes, levels=tuple(map(str, levels)))
            case ast.Call(ast.Name("poly"), [node, ast.Constant(int(degree))], []):
                if not 1 <= degree <= _MOST_DEGREES:
                    raise InputError(f"The degree in {self.text} must be 1 to {_MOST_DEGREES}.")
                variable = self._computed(node)
            case node:
                variable = self._computed(node)
        return Factor(variable, tuple(self._sources), degree)


def _parsed(formula: str, dataset: Dataset) -> list[list[Any]]:
    """Each term's factors, as formulaic gives them, in R's order: main effects first."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    usable = [str(name) for name, each in dataset.variables.items() if not each.is_free_text]
    try:
        spec = formula.replace("as.factor(", "factor(")
        parsed = Formula.from_spec(spec, context={"__formulaic_variables_available__": usable})
    except (FormulaicError, SyntaxError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"The formula {formula!r} cannot be read. {cause}") from None
    if not isinstance(parsed := getattr(parsed, "rhs", parsed), SimpleFormula):
        raise InputError("A formula takes no `|`. To permute within subjects, pass `blocks`.")
    terms = [[x for x in term.factors if x.eval_method.name != "LITERAL"] for term in parsed]
    return list(filter(None, terms))


def terms_of(formula: Any, dataset: Dataset) -> list[Term]:
    """The terms of a formula such as "site * depth". A left-hand side is ignored, as is "- 1"."""
    if not isinstance(formula, str):
        raise InputError(f'The formula must be text, such as "site + depth", not {formula!r}.')
    if formula.count("*") > 10:
        raise InputError(f"The formula has too many interactions: it takes {_MOST_TERMS} terms.")
    parsed = _parsed(formula, dataset)
    if not 0 < len(parsed) <= _MOST_TERMS:
        raise InputError(f"A formula takes from 1 to {_MOST_TERMS} terms, not {len(parsed):,}.")
    factors: dict[str, Factor] = {}
    for each in dict.fromkeys(factor for term in parsed for factor in term):
        if each.eval_method.name == "LOOKUP" or each.expr in dataset.variables:
            variable = dataset.variable(each.expr)
            factors[each.expr] = Factor(variable, (variable,))
        else:
            factors[each.expr] = _Expression(each.expr, dataset).factor()
    return [
        Term(":".join(each.expr for each in term), tuple(factors[each.expr] for each in term))
        for term in parsed
    ]
