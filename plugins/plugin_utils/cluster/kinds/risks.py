"""A known risk of an update, in the form that the ClusterVersion, the update service and the graph data share."""

from typing import NamedTuple

from ...base.objects import Json, dig
from ...base.text import first_line

ALWAYS, PROMQL = "Always", "PromQL"


class Matcher(NamedTuple):
    type: str
    query: str = ""


class Risk(NamedTuple):
    name: str
    message: str
    url: str
    matchers: tuple[Matcher, ...]

    @property
    def description(self) -> str:
        return f"{self.message} {self.url}".strip()


def risk_of(fields: Json) -> Risk:
    name, message, url = (" ".join(str(fields.get(key) or "").split()) for key in ("name", "message", "url"))
    matchers = tuple(
        Matcher(str(rule["type"]), str(dig(rule, "promql", "promql", default="")))
        for rule in fields.get("matchingRules") or ()
    )
    return Risk(name, first_line(message, 1000), url, matchers)
