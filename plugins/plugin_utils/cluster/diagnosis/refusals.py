"""Why the cluster version operator does not take a release, or cannot apply it."""

from ...base.conditions import Condition
from . import operators
from .inquiry import Inquiry
from .trace import Trace

# By words in the message of a failed precondition.
GATES = {
    "Overrides": "cluster_version_overrides",
    "AdminAck": "admin_ack",
    "Cluster operator": "operator_not_upgradeable",
    "ClusterOperatorsNotUpgradeable": "operator_not_upgradeable",
}


def trace(inquiry: Inquiry, refusal: Condition) -> Trace:
    """It is ReleaseAccepted=False, or up to 4.9 Failing=True."""
    if "Precondition" in refusal.reason:
        return Trace(cured_by=tuple(rule for words, rule in GATES.items() if words in refusal.message))
    return operators.of_version_operator(inquiry, refusal.as_evidence())
