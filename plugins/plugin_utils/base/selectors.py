"""Label selectors and node selector requirements, as the server evaluates them."""

import re
from collections.abc import Mapping

from .objects import Json

TERM = re.compile(r"(?:[^,(]|\([^()]*\))+")
REQUIREMENT = re.compile(
    r"(?P<absent>!)? *(?P<key>[\w./-]+)(?: *(?P<sign>==?|!=) *(?P<value>[\w.-]*)| +(?P<set>in|notin) *\((?P<of>.*)\))?"
)
MAX_LENGTH = 4096


def meets(requirement: Json, labels: Mapping[str, str]) -> bool:
    value, operator, values = labels.get(requirement["key"]), requirement["operator"], requirement.get("values") or []
    if operator in ("Gt", "Lt"):
        try:
            difference = int(value or "") - int(values[0])
        except (ValueError, IndexError):
            return False
        return difference > 0 if operator == "Gt" else difference < 0
    found = value in values if operator in ("In", "NotIn") else value is not None
    return found == (operator in ("In", "Exists"))


def selects(selector: Json, labels: Mapping[str, str]) -> bool:
    matched = (selector.get("matchLabels") or {}).items() <= labels.items()
    return matched and all(meets(requirement, labels) for requirement in selector.get("matchExpressions") or ())


def parse(text: str) -> list[Json]:
    """The requirements of `a=b,c!=d,e in (f),!g`."""
    matches = [REQUIREMENT.fullmatch(term.strip()) for term in TERM.findall(text[:MAX_LENGTH].strip())]
    if len(text) > MAX_LENGTH or not all(matches):
        raise ValueError("is not a selector such as region=primary,zone=east")
    return [_requirement(match) for match in matches if match]


def _requirement(match: re.Match[str]) -> Json:
    if match["sign"]:
        operator, values = "NotIn" if match["sign"] == "!=" else "In", [match["value"]]
    elif match["set"]:
        operator, values = "In" if match["set"] == "in" else "NotIn", [word.strip() for word in match["of"].split(",")]
    else:
        operator, values = "DoesNotExist" if match["absent"] else "Exists", []
    return {"key": match["key"], "operator": operator, "values": values}
