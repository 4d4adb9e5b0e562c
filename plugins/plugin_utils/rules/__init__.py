"""One rule per module, found by file: each module's `RULE`."""

import importlib
import pkgutil

from ..model.rule import Rule

RULES: dict[str, Rule] = {
    rule.id: rule
    for rule in (
        importlib.import_module(f"{__name__}.{name}").RULE
        for name in sorted(module.name for module in pkgutil.iter_modules(__path__))
    )
}
