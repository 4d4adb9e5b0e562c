"""The answer for a gather that lacks data, in two parts: the platform, and the applications."""

from __future__ import annotations

from collections.abc import Mapping

from ..base.errors import Missing
from ..base.text import count, listing
from ..cluster.kinds.pods import is_for_platform_pods
from ..model.decisions import Decision
from .entries import ClusterEntry, Coverage, CoveragePart, FindingEntry, PartState

IN_EVERY_NAMESPACE = (
    *("namespaces", "pods", "services", "events", "poddisruptionbudgets.policy", "cronjobs.batch"),
    *("daemonsets.apps", "deployments.apps", "statefulsets.apps", "routes.route.openshift.io"),
)
PLATFORM_GROUPS = (".openshift.io", ".k8s.io", ".coreos.com", ".operatorframework.io", ".apps", ".batch", ".policy")
NAMED = 3
Lacks = dict[str, list[Missing]]
"""By rule."""


def of(cluster: ClusterEntry, decisions: Mapping[str, Decision]) -> Coverage | None:
    if not any(entry.cause == "not_gathered" for entry in cluster.not_checked):
        return None
    hindered = (rule.rule for entry in cluster.not_checked for rule in entry.rules)
    lacks = {rule: decisions[rule].missing for rule in hindered}
    of_platform = {r: own for r, lack in lacks.items() if (own := [m for m in lack if _hides_platform(m)])}
    of_others = {r: own for r, lack in lacks.items() if (own := [m for m in lack if _hides_applications(m)])}
    ran = (rule for rule, made in decisions.items() if made.state != "not_applicable" and not made.defect)
    checked = [rule for rule in ran if rule not in of_platform]
    findings = [*cluster.blockers, *cluster.doubts]
    return Coverage(
        checked,
        _platform([finding for finding in findings if not _is_an_applications(finding)], len(checked), of_platform),
        _applications([finding for finding in findings if _is_an_applications(finding)], of_others),
    )


def _is_an_add_on(missing: Missing) -> bool:
    return "." in missing.kind and not missing.kind.endswith(PLATFORM_GROUPS)


def _hides_platform(missing: Missing) -> bool:
    return not (missing.spares_platform or _is_an_add_on(missing))


def _hides_applications(missing: Missing) -> bool:
    return not _hides_platform(missing) or missing.kind in IN_EVERY_NAMESPACE


def _is_an_applications(finding: FindingEntry) -> bool:
    return bool(finding.namespaces) and not any(map(is_for_platform_pods, finding.namespaces))


def _platform(findings: list[FindingEntry], checked: int, lacks: Lacks) -> CoveragePart:
    summary = f"{_found(findings, 'the platform') or 'No blocker was found in the platform.'} "
    summary += f"{count(checked, 'rule')} checked it"
    if lacks:
        # A rule's first lack is the one that stopped it.
        decisive = _labels({rule: lack[:1] for rule, lack in lacks.items()})
        summary += f", and {len(lacks)} more lacked data on it, such as {', '.join(decisive[:NAMED])}"
    return CoveragePart(_state(findings, lacks), f"{summary}.", list(lacks), sorted(_labels(lacks)))


def _applications(findings: list[FindingEntry], lacks: Lacks) -> CoveragePart:
    found = _found(findings, "your applications")
    summary = "" if found else "No blocker was found in your applications."
    if lacks:
        summary = (
            "The gather cannot show whether your applications would hold up the update. "
            f"{count(len(lacks), 'rule')} lacked their {listing(_labels(lacks), NAMED)}."
        )
    summary = f"{found} {summary}".strip()
    return CoveragePart(_state(findings, lacks), summary, list(lacks), sorted(_labels(lacks)))


def _labels(lacks: Lacks) -> list[str]:
    """What the most rules lack comes first."""
    labels = [label for lack in lacks.values() for label in {missing.label for missing in lack}]
    return sorted(set(labels), key=lambda label: (-labels.count(label), label))


def _state(findings: list[FindingEntry], lacks: Lacks) -> PartState:
    if findings:
        return "blocked" if any(finding.blocking for finding in findings) else "in_doubt"
    return "incomplete" if lacks else "nothing_found"


def _found(findings: list[FindingEntry], where: str) -> str:
    if not findings:
        return ""
    if blockers := sum(finding.blocking for finding in findings):
        return f"The update is blocked by {count(blockers, 'finding')} in {where}."
    return f"No blocker was found in {where}, but there is doubt about {count(len(findings), 'finding')}."
