"""The known risks that were accepted for the latest update, and whether a stall is one of them."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from ...base.excerpts import as_one_line
from ...base.objects import Json, dig
from ...model.findings import Command
from ...model.reads import Resource
from ..kinds.common import CONFIG_API
from .inquiry import Inquiry
from .trace import Trace

# The nodes go on updating after the history calls the update complete.
AFTERMATH = timedelta(days=3)
WARNING = re.compile(
    r'"ClusterVersionRecommendedUpdate" failed because of "(\w+)":[^\n]*\n(.*?)(?=\n\* |\Z)', re.DOTALL
)
WORD = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{3,}")
# Any risk and any stall can have these.
COMMON = """
    after available because been before blocked cannot cause cluster container create degraded during error fail failed
    failing failure false from have https image issue list might node only openshift operator pods progress progressing
    ready release result since some state status stuck that their they this true unable update updated updating upgrade
    upgrading using version when which while will with
"""


class AcceptedRisk(NamedTuple):
    name: str
    """The history has it only where there is one risk."""
    message: str
    url: str
    completed: str

    @property
    def title(self) -> str:
        return f"risk {self.name}" if self.name else "risk"


def _accepted(item: Json) -> list[AcceptedRisk]:
    latest: Json = next(iter(dig(item, "status", "history", default=())), {})
    return [
        AcceptedRisk(
            "" if name == "MultipleReasons" else name, as_one_line(text), url, latest.get("completionTime") or ""
        )
        for name, paragraphs in WARNING.findall(str(latest.get("acceptedRisks") or ""))
        for text, url in re.findall(r"(\S.{0,1000}?)\s+(https?://\S+)$", paragraphs, re.MULTILINE)
    ]


ACCEPTED = Resource("the cluster version", (f"{CONFIG_API}/clusterversions",), "version", optional=True, keep=_accepted)


def _words(text: str) -> set[str]:
    words = {word.lower() for word in WORD.findall(text)} - {*COMMON.split()}
    return {word.removesuffix("s") for word in words} - {*COMMON.split()}


def _fits(risk: AcceptedRisk, trace: Trace) -> bool:
    """One word of its name is enough only where there is no other cure."""
    said = _words(" ".join([trace.cause, *trace.evidence]))
    return len(_words(f"{risk.name} {risk.message}") & said) >= 2 or bool(
        _words(risk.name) & said and not trace.has_cure
    )


def with_them(inquiry: Inquiry, trace: Trace) -> Trace:
    """A risk that shares no telling word with the stall is only mentioned."""
    every = (risk for risks in inquiry.look(ACCEPTED) for risk in risks)
    risks = [risk for risk in every if not risk.completed or inquiry.age(risk.completed) < AFTERMATH]
    lines = [f"This {risk.title} was accepted for the update: {risk.message} {risk.url}" for risk in risks]
    found = replace(trace, evidence=[*lines, *trace.evidence])
    if not (risk := next((risk for risk in risks if _fits(risk, trace)), None)):
        return found
    cause = f"{trace.cause} This is probably the known {risk.title} that was accepted for the update.".strip()
    cure = trace.remedy or "Move the update on to a patch that has the fix."
    remedy = f"{cure} The page {risk.url} tells of the fix, and of any workaround."
    offers = Command.oc("To list the releases that the cluster can move on to, run", "adm upgrade")
    return replace(found, cause=cause, remedy=remedy, commands=trace.commands or [offers])
