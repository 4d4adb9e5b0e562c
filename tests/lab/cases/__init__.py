"""By rule: its effect, or for a gate the hop that it stops. Then a fault, and a healthy near miss.

A rule that does not apply on the usual path has its own versions last.
"""

import importlib
import pkgutil

CASES = {
    rule: case
    for module in pkgutil.iter_modules(__path__)
    for rule, case in getattr(importlib.import_module(f"{__name__}.{module.name}"), "CASES", {}).items()
}
