"""The fixes that the shared role makes, by name. Each module here adds its `ENTRIES`."""

import importlib
import pkgutil

ENTRIES = {
    name: entry
    for module in pkgutil.iter_modules(__path__)
    for name, entry in getattr(importlib.import_module(f"{__name__}.{module.name}"), "ENTRIES", {}).items()
}
