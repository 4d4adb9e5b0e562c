"""By rule: its effect, or for a gate the hop that it stops. Then a fault, and a healthy near miss.

A rule that does not apply on the usual path has its own versions last.
"""

import importlib
import pkgutil
from pathlib import Path

from . import nodes

OPTIONS = {"olm_max_version": {"remediation_catalogs": {"4.19": [str(Path(__file__).with_name("catalog.json"))]}}}
OPTIONS |= dict.fromkeys(nodes.CASES, nodes.INSPECTING)
"""By rule: the variables without which it offers no fix, or cannot see its fault."""

CASES = {
    rule: case
    for module in pkgutil.iter_modules(__path__)
    for rule, case in getattr(importlib.import_module(f"{__name__}.{module.name}"), "CASES", {}).items()
}
