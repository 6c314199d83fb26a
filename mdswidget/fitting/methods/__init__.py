"""The methods. A new one is a module here that lists a `Method` in `DEFINED`."""

from importlib import import_module
from pkgutil import iter_modules

from mdswidget.fitting.method import METHODS

_found = [
    method
    for module in iter_modules(__path__)
    for method in import_module(f"{__name__}.{module.name}").DEFINED
]
METHODS.update((method.name, method) for method in sorted(_found, key=lambda m: m.position))
