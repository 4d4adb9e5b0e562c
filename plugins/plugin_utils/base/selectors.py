"""Label selectors and node selector requirements, as the server evaluates them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .objects import Json

TERM = re.compile(r"(?:[^,(]|\([^()]*\))+")
REQUIREMENT = re.compile(
    r"(?P<absent>!)? *(?P<key>[\w./-]+)(?: *(?P<sign>==?|!=) *(?P<value>[\w.-]*)| +(?P<set>in|notin) *\((?P<of>.*)\))?"
)
MAX_LENGTH = 4096


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def is_met(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        if self.operator in ("Gt", "Lt"):
            try:
                difference = int(value or "") - int(self.values[0])
            except (ValueError, IndexError):
                return False
            return difference > 0 if self.operator == "Gt" else difference < 0
        found = value in self.values if self.operator in ("In", "NotIn") else value is not None
        return found == (self.operator in ("In", "Exists"))


Selector = tuple[Requirement, ...]


def selects(selector: Selector, labels: Mapping[str, str]) -> bool:
    return all(requirement.is_met(labels) for requirement in selector)


def from_api(selector: Json, expressions: str = "matchExpressions") -> Selector:
    return (
        *(Requirement(key, "In", (value,)) for key, value in (selector.get("matchLabels") or {}).items()),
        *(Requirement(e["key"], e["operator"], tuple(e.get("values") or ())) for e in selector.get(expressions) or ()),
    )


def parse(text: str) -> Selector:
    """The requirements of `a=b,c!=d,e in (f),!g`."""
    matches = [REQUIREMENT.fullmatch(term.strip()) for term in TERM.findall(text[:MAX_LENGTH].strip())]
    if len(text) > MAX_LENGTH or not all(matches):
        raise ValueError("is not a selector such as region=primary,zone=east")
    return tuple(_requirement(match) for match in matches if match)


def _requirement(match: re.Match[str]) -> Requirement:
    if match["sign"]:
        operator, values = "NotIn" if match["sign"] == "!=" else "In", [match["value"]]
    elif match["set"]:
        operator, values = "In" if match["set"] == "in" else "NotIn", [word.strip() for word in match["of"].split(",")]
    else:
        operator, values = "DoesNotExist" if match["absent"] else "Exists", []
    return Requirement(match["key"], operator, tuple(values))
