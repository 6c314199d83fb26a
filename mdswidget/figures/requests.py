"""From the options of `plot` to the layers that they ask for, with their settings."""

from typing import Any

from mdswidget.diagnostics.measures import Measures
from mdswidget.errors import InputError, name_some, whole_number
from mdswidget.layers.overlays import requested

type Requests = dict[str, dict[str, Any] | None]
"""Settings by the name of their layer; None for one that is to be left out."""

_MOST_ARROWS = 20
LAYER_OPTIONS = (
    *("hulls", "ellipses", "ellipse_kind", "path_by", "order_by", "clusters", "linkage", "tree"),
    *("similar", "graph", "path", "vectors", "species", "loadings", "stability", "residuals"),
    "overlays",
)


def _settings(name: str, value: Any, measures: Measures) -> dict[str, Any]:
    """For an option that has its layer's name. True stands for the data's own, or the default."""
    dataset, given = measures.problem.dataset, None if value is True else value
    match name:
        case "hulls" | "ellipses":
            return {"by": given}
        case "clusters" | "similar" if given is not None:
            most = len(measures.problem.rows) if name == "clusters" else dataset.n**2
            return {"count": whole_number(name, given, 1, most)}
        case "vectors":
            names = given if isinstance(given, list | tuple) else [given]
            named = (dataset.variables.get(name) for name in names if isinstance(name, str))
            if groups := [each.name for each in named if each and not each.is_numeric]:
                raise InputError(
                    f"Categories, as in {name_some(groups)}, have no direction for an arrow. Show "
                    "them by `hulls` or `ellipses`."
                )
            return {"table": given, "count": _MOST_ARROWS, "permutations": 0}
        case "species":
            return {"table": given}
        case "loadings":
            return {"count": _MOST_ARROWS}
        case "stability":
            return {"count": dataset.n} | ({} if given is None else {"replicates": given})
        case "residuals":
            return {"most": dataset.n}
        case "path":
            if not isinstance(value, tuple | list) or len(value) != 2:
                raise InputError(
                    f"path is a pair of labels, not {value!r}. To write a file, use savefig."
                )
            return {"between": tuple(map(dataset.index_of, value))}
    return {}


def layer_requests(options: dict[str, Any], measures: Measures, on: Requests) -> Requests:
    """`on` are the layers that are drawn unless the options say otherwise."""
    options, found = dict(options), dict(on)
    if "overlays" in options:
        found = dict(requested(options.pop("overlays"), measures.problem.dataset))
    kind, linkage = options.pop("ellipse_kind", None), options.pop("linkage", None)
    by, order = options.pop("path_by", None), options.pop("order_by", None)
    for name, value in options.items():
        off = value is False or (isinstance(value, int) and not value and name != "clusters")
        if off or not (value is True and found.get(name) is not None):
            found[name] = None if off else _settings(name, value, measures)
    if "graph" in options:
        found["shortcuts"] = (
            found["graph"] if found.get("shortcuts") is None else found["shortcuts"]
        )
    if by is not None or order is not None:
        found["trajectories"] = None if by is False else {"by": by, "order": order}
    if kind is not None:
        found["ellipses"] = (found.get("ellipses") or {}) | {"kind": kind}
    if (clusters := found.get("clusters")) is not None and (linkage or "clusters" in options):
        # As `Solution.clusters`, unless the screen has a linkage of its own.
        own = (on.get("clusters") or {}).get("linkage", "average")
        found["clusters"] = clusters | {"linkage": linkage or own}
    return found
