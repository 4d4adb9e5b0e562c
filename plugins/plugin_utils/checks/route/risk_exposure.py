"""Whether a known risk applies to this cluster, as the cluster-version operator decides it, and how it is reported."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from ...base.errors import UnreadError
from ...base.objects import Json
from ...cluster import monitoring_stack
from ...cluster.kinds.cluster_version import ALWAYS, PROMQL, Risk
from ...cluster.kinds.infrastructure import INFRASTRUCTURE, is_hosted
from ...model.findings import Finding
from ...model.reads import Metrics, Reads, Resource
from ...model.snapshot import Snapshot

RESOURCES: tuple[Resource[Any], ...] = (INFRASTRUCTURE, *monitoring_stack.RESOURCES)


class Exposure(NamedTuple):
    applies: bool | None
    """None where that could not be found out."""
    reason: str = ""
    query: str = ""

    def as_evidence(self) -> list[str]:
        query = [f"The risk applies if this query returns 1: {' '.join(self.query.split())}"] if self.query else []
        return [*query, *filter(None, [self.reason])]


def _exposure(reply: Json) -> Exposure:
    data = monitoring_stack.data_of(reply)
    if data["resultType"] != "vector":
        return Exposure(None, "The query does not return a vector.")
    if len(samples := list(data["result"] or ())) != 1:
        return Exposure(None, f"The query returns {len(samples)} samples, but exactly one sample is needed.")
    if (value := float(samples[0]["value"][1])) not in (0.0, 1.0):
        return Exposure(None, f"The query returns {value:g}, which is neither 0 nor 1.")
    return Exposure(bool(value), f"The cluster's monitoring answers {value:g}.")


def _answer_to(snapshot: Snapshot, query: str) -> Metrics[Exposure]:
    return monitoring_stack.query(snapshot, "the answer to the risk's query", query, _exposure)


def _queries(risk: Risk) -> list[str]:
    reached = takewhile(lambda matcher: matcher.type != ALWAYS, risk.matchers)
    return [matcher.query for matcher in reached if matcher.type == PROMQL]


def _is_known_hosted(snapshot: Snapshot) -> bool:
    return not snapshot.failure(INFRASTRUCTURE) and is_hosted(snapshot)


def reads(snapshot: Snapshot, risks: Iterable[Risk]) -> Reads:
    if queries := dict.fromkeys(query for risk in risks for query in _queries(risk)):
        yield from RESOURCES
        if not _is_known_hosted(snapshot):
            yield from (_answer_to(snapshot, query) for query in queries)


def exposure(snapshot: Snapshot, risk: Risk) -> Exposure:
    """The first matching rule that can be evaluated decides."""
    answers = [_asked(snapshot, query)._replace(query=query) for query in _queries(risk)]
    if any(matcher.type == ALWAYS for matcher in risk.matchers):
        answers.append(Exposure(True))
    answers.append(Exposure(None, "The risk has no matching rule of a known type."))
    return next((answer for answer in answers if answer.applies is not None), answers[0])


def _asked(snapshot: Snapshot, query: str) -> Exposure:
    if _is_known_hosted(snapshot):
        return Exposure(None, "The risks of a hosted cluster are evaluated on its management cluster.")
    try:
        return monitoring_stack.answer(snapshot, _answer_to(snapshot, query)) or Exposure(
            None, "The cluster has no monitoring."
        )
    except UnreadError as error:
        is_gather = error.missing and error.missing.cause == "not_gathered"
        return Exposure(None, "A gather has no metrics to run the query on." if is_gather else str(error))


ACCEPT = "Choose another target, or accept the risk with a waiver."


def findings_of(snapshot: Snapshot, risk: Risk, target: str, where: str, remedy: str = ACCEPT) -> Iterator[Finding]:
    """Nothing for a risk that does not apply."""
    exposed = exposure(snapshot, risk)
    subject, names = (f"{target}/{risk.name}", (risk.name,)) if risk.name else (target, ())
    evidence = [f"{where}: {risk.description}".strip(": ")]
    if not risk.matchers:
        yield Finding(
            object=subject,
            summary="This update has been withdrawn from the update graph.",
            evidence=evidence,
            changes=[],
            remedy=remedy,
            risks=names,
        )
    elif exposed.applies:
        whom = "this cluster" if exposed.query else "every cluster that makes this update"
        evidence += exposed.as_evidence()
        yield Finding(
            object=subject,
            summary=f"The risk applies to {whom}.",
            evidence=evidence,
            changes=[],
            remedy=remedy,
            risks=names,
        )
    elif exposed.applies is None:
        summary = "The risk may apply. Only the cluster's monitoring can tell."
        evidence += exposed.as_evidence()
        yield Finding(
            object=subject,
            summary=summary,
            evidence=evidence,
            changes=[],
            remedy=remedy,
            status="unknown",
            waivable=True,
            risks=names,
        )
