"""The overlays. Each module here defines one `Layer`, under its own name."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from mdswidget.data import Dataset
from mdswidget.errors import InputError, check_choice, name_some
from mdswidget.layers.layer import GROUPS, Layer

_found: list[Layer] = [
    getattr(import_module(f"{__name__}.{module.name}"), module.name)
    for module in iter_modules(__path__)
]
LAYERS = {
    layer.name: layer
    for layer in sorted(_found, key=lambda layer: (GROUPS.index(layer.group), layer.title))
}
"""By name, in the order of the tray."""


def checked_settings(name: str, settings: Any, dataset: Dataset) -> dict[str, Any]:
    check_choice("overlay", name, LAYERS)
    declared = LAYERS[name].settings
    if not isinstance(settings, Mapping) or (settings and not declared):
        known = name_some(list(declared)) or "none"
        raise InputError(f"{settings!r} is no dict of settings of {name!r}, which has {known}.")
    for key in settings:
        check_choice(f"setting of {name!r}:", key, declared)
    return {key: declared[key].checked(key, value, dataset) for key, value in settings.items()}


def requested(given: Any, dataset: Dataset) -> dict[str, dict[str, Any]]:
    """Settings by name, from a user's name, list of names, or dict of settings by name."""
    if isinstance(given, Mapping):
        return {name: checked_settings(name, own, dataset) for name, own in given.items()}
    several = np.iterable(given) and not isinstance(given, str)
    names = list(given) if several else [] if given is None else [given]
    for name in names:
        check_choice("overlay", name, LAYERS)
    return {name: {} for name in names}
