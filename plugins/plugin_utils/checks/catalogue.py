"""The built-in rules, found by file: each `RULE` of a subject's modules, and each entry of its rules.yml."""

import importlib
import json
import pkgutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..base import yaml_parser
from ..base.codec import decode
from ..base.objects import Json
from ..declared import parser
from ..declared.definition import Definition
from ..declared.rule import rule_of
from ..model.rule import OWN_RULES, Rule

SUBJECTS = Path(__file__).parent
DECLARED = sorted(SUBJECTS.glob("*/rules.yml"))


def _built_in() -> Iterator[Rule]:
    for module in pkgutil.walk_packages([str(SUBJECTS)], f"{__package__}."):
        if isinstance(rule := getattr(importlib.import_module(module.name), "RULE", None), Rule):
            yield rule
    for file in DECLARED:
        document = yaml_parser.load(file.read_text("utf-8"), allows_aliases=True)
        # The tests check it. A run compiles only the expressions that an object of its cluster gets to.
        yield from map(rule_of, parser.definitions(document, checks_jinja=False))


RULES: dict[str, Rule] = {rule.id: rule for rule in sorted(_built_in(), key=lambda rule: rule.id)}


def rules_with(options: Json) -> dict[str, Rule]:
    """With the user's own, which a session and its snapshots carry among their options."""
    return RULES | _own(json.dumps(options.get(OWN_RULES, [])))


@cache
def _own(stored: str) -> dict[str, Rule]:
    return {definition.id: rule_of(definition) for definition in decode(list[Definition], json.loads(stored))}
