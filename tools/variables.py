"""The roles' argument specs, and the tables of variables in the docs."""

import json
import re
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from plugins.plugin_utils.base.objects import Json
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.inputs.table import every_variable
from plugins.plugin_utils.model.variables import EVERY_ROLE, Variable, seconds

TABLE = re.compile(r"(?m)^(<!-- make generate writes the variables of: (.*) -->\n)\n?(?:\|.*\n)*")
OPTIONS = "    # `make generate` writes the rest of this file.\n    options:\n"


def with_tables(page: str) -> str:
    """A page, with a fresh table below each comment that names sections."""
    return TABLE.sub(lambda found: f"{found[1]}\n{_table(found[2].split(', '))}", page)


def _table(sections: list[str]) -> str:
    rows = [
        f"| `{variable}` | {variable.meaning} | {_default(variable)} |\n"
        for section in sections
        for variable in every_variable().values()
        if variable.section == section
    ]
    return "".join(["| Variable | Meaning | Default |\n|---|---|---|\n", *rows])


def _default(variable: Variable[Any]) -> str:
    if variable.if_unset or not _has_default(variable):
        return variable.if_unset or "None"
    return f"`{variable.default if isinstance(variable.default, str) else json.dumps(variable.default)}`"


def _has_default(variable: Variable[Any]) -> bool:
    """An empty one is left out of a spec, because Ansible refuses null for a variable that has a default."""
    return not variable.if_unset and variable.default not in (None, "", [], {})


def argument_specs(roles: Path) -> dict[Path, str]:
    """What a file says of its role, above `options`, is written by hand and stays."""
    specs = {}
    for path in sorted(roles.glob("*/meta/argument_specs.yml")):
        head = re.split(r"(?m)^    (?:#|options:)", path.read_text(encoding="utf-8"))[0]
        options = {variable.name: _spec(variable) for variable in _taken_by(path.parents[1].name)}
        dumped = yaml.safe_dump(options, sort_keys=False, width=100)
        specs[path] = head + OPTIONS + indent(dumped, " " * 6)
    return specs


def _taken_by(role: str) -> list[Variable[Any]]:
    """The role's own come first."""
    variables = every_variable().values()
    of_rule = RULES[role].options if role in RULES else {}
    own = [variable for variable in variables if role in variable.roles or variable.name in of_rule]
    return [*own, *(variable for variable in variables if variable.roles == EVERY_ROLE)]


def _spec(variable: Variable[Any]) -> Json:
    words = f"{variable.meaning}." + " The time is in seconds." * (variable.parse is seconds)
    if variable.if_unset:
        words += f" Default: {variable.if_unset}."
    description = re.sub(r"`(.*?)`", r"C(\1)", re.sub(r"\[(.*?)\]\(.*?\)", r"\1", words))
    default = {"default": variable.default} if _has_default(variable) else {}
    return {"description": description, "type": variable.type, **default, **(variable.spec or {})}
