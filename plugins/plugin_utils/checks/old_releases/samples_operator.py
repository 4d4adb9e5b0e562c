"""On s390x and ppc64le, a samples operator that is not Removed looks for content that its release lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import (
    RECORDS,
    Change,
    Finding,
    Json,
    Note,
    Reads,
    Resource,
    Settling,
    Snapshot,
    Upgrade,
    Variable,
    Version,
    WithFix,
    annotations_of,
    by_name,
    dig,
    edits,
    labels_of,
    seconds,
    unrestored,
    whole_object,
)

# Both bounds are one release later than the first that can hold the commit: no payload was inspected.
SWITCHES_TO_REMOVED = {(4, 3): 26, (4, 4): 9}
HAS_CONTENT = {(4, 4): 14}
NO_VERSION = "no version"
IDLE_STATES = ("Removed", "Unmanaged")
TIMEOUT = Variable(
    "samples_operator_timeout",
    seconds,
    300,
    "How long to wait for the samples operator's new configuration, and again for the operator to report its version",
    "old_rules",
    type="int",
)


class Rollout(NamedTuple):
    release: str
    is_running: bool


def _rollout(deployment: Json) -> Rollout:
    containers = dig(deployment, "spec", "template", "spec", "containers", default=[])
    releases = [v.get("value") for c in containers for v in c.get("env") or () if v["name"] == "RELEASE_VERSION"]
    status = deployment.get("status") or {}
    current = status.get("observedGeneration", 0) >= dig(deployment, "metadata", "generation", default=0)
    # With an old pod still there, it could be the one to create the Config anew, as Managed.
    alone = status.get("updatedReplicas", 0) == status.get("replicas", 0)
    return Rollout(str(next(iter(releases), "")), current and alone and bool(status.get("availableReplicas")))


def _reported_version(operator: Json) -> str:
    versions = dig(operator, "status", "versions", default=[])
    return next((str(entry.get("version")) for entry in versions if entry.get("name") == "operator"), NO_VERSION)


CONFIG = Resource(
    "configs.samples", ("/apis/samples.operator.openshift.io/v1/configs",), "cluster", optional=True, keep=whole_object
)
OPERATOR = Resource(
    "clusteroperator openshift-samples",
    ("/apis/config.openshift.io/v1/clusteroperators",),
    "openshift-samples",
    optional=True,
    keep=_reported_version,
)
DEPLOYMENT = Resource(
    "deployment cluster-samples-operator",
    ("/apis/apps/v1/namespaces/openshift-cluster-samples-operator/deployments",),
    "cluster-samples-operator",
    optional=True,
    keep=_rollout,
)


class SamplesOperator(WithFix):
    id = "samples_operator"
    role = "samples_operator"
    source = "https://bugzilla.redhat.com/show_bug.cgi?id=1835996"
    effect = "stalls_update"
    impact = "The samples operator never reports the new version, so the update waits forever."
    fix = "Sets `Removed`, or resets a stuck operator and keeps its settings."
    rescues = True
    options = by_name(TIMEOUT)
    settling = Settling(TIMEOUT.name, (CONFIG, DEPLOYMENT, OPERATOR))
    resources = (CONFIG, RECORDS, DEPLOYMENT, OPERATOR)
    writes = ("patch+delete:configs.samples.operator.openshift.io=cluster",)

    def applies(self, upgrade: Upgrade, options: Json) -> bool:
        return (4, 2) <= upgrade.version.release <= (4, 4) and upgrade.target.release >= (4, 3)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (CONFIG, RECORDS)
        if (config := snapshot.one(CONFIG)) is None or _foreign_architecture(config):
            yield from (DEPLOYMENT, OPERATOR)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding | Note]:
        config, upgrade = snapshot.one(CONFIG), snapshot.upgrade
        if left := unrestored(self.id, snapshot):
            summary = "An earlier run deleted the samples configuration, and has not put its settings back."
            remedy = (
                "Run restore to put the settings back. The remediate playbook also does that first. "
                "You cannot waive this finding."
            )
            yield Finding(object="cluster", summary=summary, evidence=left, remedy=remedy, waivable=False)
            return
        if config is None and not (snapshot.one(DEPLOYMENT) or snapshot.one(OPERATOR)):
            return
        if config is None or dig(config, "metadata", "deletionTimestamp"):
            remedy = (
                "Check that the samples operator is running. The operator creates the configuration when it starts."
            )
            yield Finding(
                object="cluster",
                summary="The samples configuration is missing or being deleted.",
                evidence=[],
                changes=[],
                remedy=remedy,
                status="unknown",
            )
            return
        if not (architecture := _foreign_architecture(config)):
            return
        state = dig(config, "spec", "managementState", default="")
        evidence = [
            f"configs.samples cluster has the architecture {architecture} and managementState {state or 'unset'}."
        ]

        # By the Deployment: ClusterVersion names the new release while the old operator is still running.
        rollout, reported = snapshot.one(DEPLOYMENT) or Rollout("", False), snapshot.one(OPERATOR) or NO_VERSION
        if (deployed := _release(rollout)) and str(deployed) != reported:
            evidence.append(
                f"The {deployed} operator is deployed, but reports {reported}. "
                "The operator's conditions do not show the mismatch."
            )
            if _hangs(deployed, state, upgrade):
                if rollout.is_running:
                    summary = f"The update to {deployed} is stuck on the samples operator."
                    finding = Finding(
                        object="cluster",
                        summary=summary,
                        evidence=evidence,
                        decisive=evidence[-1],
                        changes=[_reset(snapshot, config)],
                    )
                    yield self.offer(snapshot, finding)
                    return
            elif _hangs(deployed, "Managed", upgrade) or "reset" in snapshot.observations:
                remedy = (
                    "If the operator still does not report the version, read its log in "
                    "openshift-cluster-samples-operator."
                )
                yield Finding(
                    object="cluster",
                    summary=f"The samples operator has not reported {deployed} yet.",
                    evidence=evidence,
                    changes=[],
                    remedy=remedy,
                )
                return

        coming = (upgrade.in_progress, upgrade.target)
        if ahead := [release for release in coming if release and _hangs(release, state, upgrade)]:
            if ahead[0].patch is None:
                evidence.append(
                    f"Only some {ahead[0]} releases hang. "
                    "To know for sure, set remediation_target_version to an exact release."
                )
            description = f"Set managementState from {state or 'unset'} to Removed, as the upstream fix does"
            remove = edits.set_fields(
                "remove", description, snapshot, CONFIG, config, {("spec", "managementState"): "Removed"}
            )
            summary = f"The update to {ahead[0]} will hang on the samples operator."
            yield self.offer(snapshot, Finding(object="cluster", summary=summary, evidence=evidence, changes=[remove]))
        elif state not in IDLE_STATES and upgrade.version.release < (4, 3) < upgrade.target.release:
            yield Note(
                "The route to the target goes through 4.3. "
                "Use 4.3.26 or later, or first assess with your 4.3 release as the target."
            )


def _foreign_architecture(config: Json | None) -> str:
    """The operator looks at the first entry alone."""
    first = next(iter(dig(config, "spec", "architectures", default=[])), "x86_64")
    return "" if first in ("x86_64", "amd64") else str(first)


def _hangs(release: Version, state: str, upgrade: Upgrade) -> bool:
    if state in IDLE_STATES or release.release not in SWITCHES_TO_REMOVED:
        return False
    # Of a release with no patch number, assume the earliest that this cluster can go to.
    floor = upgrade.version.patch if upgrade.version.release == release.release else None
    patch = release.patch if release.patch is not None else floor or 0
    # The fix matches the word Managed, although any other value acts as Managed too.
    safe_from = (SWITCHES_TO_REMOVED if state == "Managed" else HAS_CONTENT).get(release.release)
    return safe_from is None or patch < safe_from


def _release(rollout: Rollout) -> Version | None:
    try:
        return Version.parse(rollout.release)
    except ValueError:
        return None


def _reset(snapshot: Snapshot, config: Json) -> Change:
    # The operator sets the architecture itself, and refuses a change to it.
    settings = [
        key for key, value in config["spec"].items() if value and key not in ("managementState", "architectures")
    ]
    keep: list[edits.Path] = [("spec", key) for key in settings]
    keep += [("metadata", "labels", key) for key in labels_of(config)]
    keep += [("metadata", "annotations", key) for key in annotations_of(config)]
    description = "Delete configs.samples cluster, for the operator to create it anew as Removed"
    return edits.recreate("reset", description, snapshot, CONFIG, config, keep, snapshot.options[TIMEOUT.name])


RULE = SamplesOperator()
