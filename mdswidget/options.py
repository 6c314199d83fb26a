"""Every option, declared once: its name, type, default, check and help.

The calls, the explorer's traits, the estimator and the reference are all made from this table.
Limits that depend on the data, such as the most dimensions, are in `fitting/settings.py`.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from math import inf
from textwrap import fill
from types import UnionType
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin

import numpy as np

from mdswidget.data.features.metrics import canonical
from mdswidget.data.features.scaling import canonical_scale
from mdswidget.errors import InputError, check_choice, positive_number, whole_number
from mdswidget.fitting import method_named

MOST_STARTS = 10_000


@dataclass(frozen=True)
class Option:
    help: str
    default: Any = None
    checker: Callable[[str, Any], Any] | None = None
    """Takes the name and a value, and returns the value in its usual form."""
    name: str = ""
    type: Any = Any

    def check(self, value: Any) -> Any:
        """The value in its usual form, or an `InputError`. The choices of a `Literal` hold."""
        if get_origin(self.type) is Literal:
            check_choice(self.name, value, get_args(self.type))
        if self.checker is None or (value is None and self.default is None):
            return value
        return self.checker(self.name, value)

    @property
    def type_text(self) -> str:
        if get_origin(self.type) is Literal:
            return f"{{{', '.join(map(repr, get_args(self.type)))}}}"
        kinds = get_args(self.type) if isinstance(self.type, UnionType) else [self.type]
        names = [getattr(kind, "__name__", "None").replace("NoneType", "None") for kind in kinds]
        return " or ".join(names).replace("Any", "object")


def _at_least(least: int) -> Callable[[str, Any], int]:
    return partial(whole_number, least=least)


def _whole(name: str, value: Any) -> int:
    """The range depends on the data, and is checked with them."""
    return whole_number(name, value, -inf)


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"{name} must be text, not {value!r}.")
    return value


def _metric(_: str, value: Any) -> Any:
    return value if isinstance(value, str) and value == "precomputed" else canonical(value)


def _init(name: str, value: Any) -> Any:
    if isinstance(value, str):
        check_choice(name, value, ("classical", "random"))
    return value


def _seed(name: str, value: Any) -> int:
    """A number that can be kept, so that even a map drawn by chance can be made again."""
    if isinstance(value, np.random.RandomState):
        return int(value.randint(2**31))
    if value is None or isinstance(value, np.random.Generator):
        return int(np.random.default_rng(value).integers(2**31))
    return whole_number(name, value, 0)


class ReadingOptions(TypedDict, total=False):
    """What the data are, and how their rows are compared."""

    kind: Annotated[
        Literal["auto", "features", "distances", "similarities"],
        Option("What the numbers are. Similarities s become max − s.", "auto"),
    ]
    metric: Annotated[
        str | Callable[..., float] | None,
        Option(
            'How rows of features are compared: "euclidean" (the default), "manhattan", '
            '"braycurtis", "jaccard", "aitchison", "gower", "cosine", "correlation", '
            '"greatcircle", most others of SciPy, or a function of two rows.',
            checker=_metric,
        ),
    ]
    scale: Annotated[
        str | Sequence[str] | None,
        Option(
            'What is done to the features first: "standard", "range", "sqrt", "log" (of 1 + x), '
            '"total", "hellinger", "wisconsin" or "clr"; or a list of these, applied in order.',
            checker=lambda _, value: canonical_scale(value),
        ),
    ]
    feature_weights: Annotated[
        Mapping[Any, float] | Sequence[float] | None,
        Option(
            "A weight w for each feature, by name or in order, so that d² = Σ w (x − y)² after "
            "`scale`. A feature that is not named has 1. For the Euclidean metric only."
        ),
    ]
    columns: Annotated[
        Sequence[Any] | slice | str | None,
        Option(
            'The columns to measure: a list of names, or slice("first", "last"). The others '
            "become variables. In a list of pairs, the column of values; for AnnData, an entry "
            'of `obsm`, a layer or "X".'
        ),
    ]
    transpose: Annotated[
        bool | None,
        Option("True if the objects are the columns, and False if the rows.", checker=_flag),
    ]
    labels: Annotated[
        Any,
        Option("The objects' names: a column's name, a list, or a dict from old to new."),
    ]
    variables: Annotated[
        Any,
        Option(
            "A frame or file about the objects, matched to them by label; it may be in any order "
            "and have extra rows. Its columns' names then work wherever a variable is taken."
        ),
    ]
    color: Annotated[
        Any,
        Option(
            "What colours the points: a variable's or a column's name, an array, a Series, or a "
            "dict by label. A column that is named here is not a feature."
        ),
    ]
    weights: Annotated[
        Any,
        Option(
            "How much each pair counts; 0 leaves it out. A square, a condensed vector, a labelled "
            "frame, a file, or a column's name in a list of pairs."
        ),
    ]
    symmetrize: Annotated[
        Literal["mean", "lower", "upper", "min", "max", None],
        Option("Settles a pair that has more than one value. Without it such pairs are refused."),
    ]
    sheet: Annotated[str | int | None, Option("A workbook's sheet, by name or by place from 0.")]
    header: Annotated[
        int | None,
        Option("The number of a file's line of headings, from 1; 0 for none.", None, _at_least(0)),
    ]
    delimiter: Annotated[str | None, Option("What separates a file's cells.", checker=_text)]
    decimal: Annotated[Literal[".", ",", None], Option("A file's decimal mark.")]
    encoding: Annotated[str | None, Option('A file\'s encoding, such as "cp1250".', checker=_text)]


class ScoringOptions(ReadingOptions, total=False):
    """Those, and how a map is judged."""

    ties: Annotated[
        Literal["primary", "secondary"],
        Option(
            'In non-metric stress, "primary" lets tied pairs differ on the map, and "secondary" '
            "holds them to one distance.",
            "primary",
        ),
    ]
    landmarks: Annotated[
        int | None,
        Option(
            "How many objects are fitted to each other; the rest are placed on their map. By "
            "default all, or 2,000 of a table of over 10,000 rows.",
            checker=_at_least(3),
        ),
    ]
    random_state: Annotated[
        int | np.random.Generator | None,
        Option("The seed of the starts, samples and tests. None draws a new one.", 0, _seed),
    ]


class FitOptions(ScoringOptions, total=False):
    """Those, and how a map is made. A method ignores any that it has no use for."""

    n_components: Annotated[
        int | None,
        Option("The map's dimensions, from 1 to n − 1. By default 2.", checker=_whole),
    ]
    n_neighbors: Annotated[
        int | None,
        Option(
            "How many nearest neighbours join each object in Isomap's graph. By default 10, or "
            "n / 4 if that is fewer.",
            checker=_whole,
        ),
    ]
    radius: Annotated[
        float | None,
        Option(
            "Isomap joins the objects within this dissimilarity, in place of `n_neighbors`.",
            checker=positive_number,
        ),
    ]
    cut_edges: Annotated[Any, Option("Pairs of labels to take out of Isomap's graph.")]
    perplexity: Annotated[
        float | None,
        Option(
            "About how many neighbours t-SNE attends to, from 1 to n − 1. By default 30, or "
            "(n − 1) / 3 if that is less.",
            checker=positive_number,
        ),
    ]
    cailliez: Annotated[
        bool,
        Option("Adds the constant that leaves classical MDS no negative eigenvalue.", False, _flag),
    ]
    init: Annotated[
        Any,
        Option(
            'The first start: "classical" (the default), "random", coordinates or a `Solution`.',
            checker=_init,
        ),
    ]
    n_init: Annotated[
        int | None,
        Option(
            f"How many starts to try, up to {MOST_STARTS:,}. By default many for a small "
            "problem, and few for a large one.",
            checker=partial(whole_number, least=1, most=MOST_STARTS),
        ),
    ]


def table_of(declared: Any) -> dict[str, Option]:
    """The options of one of the classes above, by name."""
    annotated = {name: get_args(hint) for name, hint in declared.__annotations__.items()}
    return {
        name: replace(option, name=name, type=kind) for name, (kind, option) in annotated.items()
    }


READING = table_of(ReadingOptions)
OPTIONS = table_of(FitOptions) | {
    "method": Option(
        '"metric", "nonmetric" (or "nmds"), "interval", "sammon", "classical" (or "pcoa"), '
        '"pca", "isomap", "conformal_isomap" or "tsne".',
        "metric",
        lambda _, value: method_named(value).name,
        "method",
        str,
    )
}


def checked(options: Mapping[str, Any], known: Mapping[str, Option] = OPTIONS) -> dict[str, Any]:
    """These options in their usual forms. A name that is not `known` is an `InputError` too."""
    for name in options.keys() - known.keys():
        check_choice("option", name, known)
    return {name: known[name].check(value) for name, value in options.items()}


def described(options: Sequence[Option]) -> str:
    """Entries for the Parameters of a numpydoc docstring."""
    return "\n".join(
        f"{option.name} : {option.type_text}, default {option.default!r}\n"
        + fill(option.help, 92, initial_indent="    ", subsequent_indent="    ")
        for option in options
    )


def takes_options[**Parameters, Result](
    function: Callable[Parameters, Result],
) -> Callable[Parameters, Result]:
    """Spell out `**options: Unpack[...]` in a function's signature, and refuse other names.

    In its docstring, `{options}` stands for their entries, and `{method}` for that option's.
    """
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    annotation = rest.annotation
    if isinstance(annotation, str):
        declared = function.__globals__[annotation.removeprefix("Unpack[").removesuffix("]")]
    else:
        (declared,) = get_args(annotation)
    taken = [
        option for name, option in table_of(declared).items() if name not in signature.parameters
    ]
    keywords = [
        inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for option in taken
    ]
    names = dict.fromkeys(parameter.name for parameter in (*own, *keywords))

    @wraps(function)
    def call(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        for name in options.keys() - names.keys():
            check_choice("option", name, names)
        return function(*arguments, **options)

    call.__signature__ = signature.replace(parameters=[*own, *keywords])  # type: ignore[attr-defined]
    text = (function.__doc__ or "").replace("{method}", described([OPTIONS["method"]]))
    call.__doc__ = text.replace("{options}", described(taken))
    return call
