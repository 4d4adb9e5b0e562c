"""Getting the cluster ready for its next step, and saying why where it is not."""

from __future__ import annotations

from collections.abc import Callable, Collection

from ...base.errors import RemediationError
from ...base.text import listing
from ...report.entries import FindingEntry
from . import fixing
from .drive import Assessment, Drive

# What these find is often an after-effect of a fix or of the last hop.
PASSING = (
    *("alert_firing", "daemonset_pods", "etcd_unhealthy", "node_not_ready", "operator_degraded"),
    *("operator_not_upgradeable", "pool_degraded", "update_in_progress", "update_refused", "update_stuck"),
)
ROUNDS = 3
"""Of fixes: one can uncover another fault, but a fault that keeps coming back must end the run."""


def may_pass(finding: FindingEntry) -> bool:
    return not finding.approvals and (finding.status == "unknown" or finding.rule in PASSING)


def named(findings: list[FindingEntry]) -> str:
    said = (f.summary if f.not_checked or f.object in f.summary else f"{f.object}: {f.summary}" for f in findings)
    return listing(dict.fromkeys(line.rstrip(".") for line in said), 3) + "."


class Gate:
    """Before one step. `upcoming` are the pools that it will drain, and `matters` says which findings stop it."""

    def __init__(
        self, drive: Drive, step: str, upcoming: Collection[str], matters: Callable[[FindingEntry], bool]
    ) -> None:
        self._drive, self._step, self.upcoming, self._matters = drive, step, upcoming, matters

    def obstacles(self, assessment: Assessment, counts_all_fixes: bool = False) -> list[FindingEntry]:
        """An approved fix that waits for its pool counts as made."""
        due, waiting = fixing.split(self._drive, assessment.findings, self.upcoming)
        budgets = {found.object for found in waiting}
        fixed = {(found.rule, found.object) for found in due if counts_all_fixes}
        left = (e for e in assessment.entries if e.object not in budgets and (e.rule, e.object) not in fixed)
        return [entry for entry in left if (entry.blocking or entry.is_in_doubt) and self._matters(entry)]

    def refuse(self, obstacles: list[FindingEntry]) -> None:
        if obstacles:
            raise RemediationError(f"The cluster is not ready for {self._step}. {named(obstacles)}")

    def refuse_if_hopeless(self, assessment: Assessment) -> None:
        """No fix is made where a missing approval or a missing permission would stop the step anyway."""
        approved = {found.object for found in assessment.findings if found.changes}
        lasting = [
            entry
            for entry in self.obstacles(assessment, counts_all_fixes=True)
            if (entry.approvals and entry.object not in approved)
            or (entry.not_checked and not self._drive.has_followed)
        ]
        self.refuse(lasting)

    def open(self, assessment: Assessment) -> Assessment:
        """Makes the fixes that are due, and returns a fresh assessment that has nothing in the way."""
        drive, is_unsettled = self._drive, self._drive.has_followed
        for _ in range(ROUNDS):
            if not (due := fixing.split(drive, assessment.findings, self.upcoming)[0]):
                break
            fixing.make(drive, due)
            assessment, is_unsettled = drive.assess(), True
        return self.require(assessment, is_unsettled)

    def require(self, assessment: Assessment, is_unsettled: bool) -> Assessment:
        latest, obstacles = assessment, self.obstacles(assessment)

        def still() -> str:
            nonlocal latest, obstacles
            obstacles = self.obstacles(latest := self._drive.assess())
            return named(obstacles) if obstacles and all(map(may_pass, obstacles)) else ""

        if obstacles and is_unsettled and all(map(may_pass, obstacles)):
            self._drive.wait(still)
        self.refuse(obstacles)
        return latest
