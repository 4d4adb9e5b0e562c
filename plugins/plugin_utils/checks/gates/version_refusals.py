"""The ClusterVersion's own reasons for Upgradeable=False, apart from those that it only repeats."""

import re

from ...base.conditions import Condition
from ...cluster.kinds.cluster_operators import OPERATORS
from ...cluster.kinds.cluster_version import ClusterVersion, cluster_version
from ...model.snapshot import Snapshot
from .admin_gates import GATES

# Other rules read these at their source, which the cluster version follows only after a while.
READ_ELSEWHERE = ("AdminAck", "AdminGates", "Overrides", "UpdateInProgress", "UpgradeInProgress", "VersionUpdating")
SAID_ELSEWHERE = re.compile(
    "Disabling ownership via cluster version overrides|An update is already in progress|admin-gates configmap gate"
    "|Failed to retrieve ConfigMap admin-"
)
# From 4.23 these stand for any gate and any operator, and only the message tells which.
WITHOUT_MEANING = ("MultipleReasons", "RiskNameNotCompatibleWithReasonProperty")
PREAMBLE = re.compile(r"^Cluster should not be upgraded between [\w ]+ for multiple reasons:.*")


def _refusals(version: ClusterVersion) -> list[Condition]:
    refusals = [found for found in version.conditions if found.type.startswith("Upgradeable") and found.is_false]
    # 4.13 words this one the other way round.
    refusals += [found for found in version.conditions if found.type == "ModifiedSccResources" and found.is_true]
    # Up to 4.22, each of several reasons has a condition of its own beside the summary.
    return [found for found in refusals if found.type != "Upgradeable"] or refusals


def _has_only_a_message(found: Condition) -> bool:
    return found.type == "Upgradeable" and found.reason in WITHOUT_MEANING


def needs_gates(snapshot: Snapshot) -> bool:
    return any(map(_has_only_a_message, _refusals(cluster_version(snapshot))))


def own(snapshot: Snapshot) -> list[Condition]:
    operators = [] if snapshot.failure(OPERATORS) else snapshot.items(OPERATORS)
    of_operators = [found for one in operators if (found := one.condition("Upgradeable")).is_false]
    refusals = _refusals(cluster_version(snapshot))
    if needs_gates(snapshot):
        gates = None if snapshot.failure(GATES) else snapshot.one(GATES)
        return _rest(refusals[0], [*(found.message for found in of_operators), *(gates.data.values() if gates else ())])
    known, reasons = (*READ_ELSEWHERE, *["ClusterOperator"] * bool(of_operators)), {f.reason for f in of_operators}
    return [
        found
        for found in refusals
        if found.reason not in reasons - {""} and not any(sign in f"{found.type} {found.reason}" for sign in known)
    ]


def _rest(summary: Condition, repeated: list[str]) -> list[Condition]:
    """A condition for each entry of the message that is none of these texts, which may hold lists themselves."""
    rest = "\n* " + PREAMBLE.sub("", summary.message)
    for text in sorted(filter(None, map(str.strip, repeated)), key=len, reverse=True):
        rest = re.sub(rf"\n\* \s*{re.escape(text)}\s*?(?=\n\* |\Z)", "", rest)
    entries = filter(None, map(str.strip, rest.split("\n* ")))
    left = [summary._replace(message=entry) for entry in entries if not SAID_ELSEWHERE.match(entry)]
    return left if summary.message or repeated else [summary]
