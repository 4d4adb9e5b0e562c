"""The cluster has refused the update that was requested, or cannot make sense of the request."""

from collections.abc import Iterator
from dataclasses import replace

from ...cluster.diagnosis import operators, workloads
from ...cluster.diagnosis.operators import PATIENCE
from ..toolkit import Command, Condition, Finding, Inquiry, Trace, Traced, traced_finding
from ..views import VERSION, cluster_version

STARTS_BY_ITSELF = "The update starts by itself once the cause is gone."
CLEAR = ["oc", "adm", "upgrade", "--clear"]


class UpdateRefused(Traced):
    id = "update_refused"
    source = "https://github.com/openshift/cluster-version-operator/blob/release-4.20/pkg/cvo/status.go"
    effect = "blocks_update"
    may_pass = True
    impact = "The request stays in the ClusterVersion and is retried, while the cluster looks idle and healthy."
    resources = (VERSION,)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        version = cluster_version(inquiry.snapshot)
        request = f"the update to {version.requested}" if version.requested else "the update"
        if (invalid := version.condition("Invalid")).is_true:
            yield Finding(
                object="version",
                summary="The ClusterVersion is invalid, so oc will not start an update.",
                evidence=invalid.as_evidence(),
                remedy="Correct the field that the message names.",
                commands=[Command("If that field is spec.desiredUpdate, run", CLEAR)],
            )
        elif version.kind_of_refusal == "backup":
            yield Finding(
                object="version",
                summary=f"The cluster takes a backup of etcd of its own before it begins {request}.",
                evidence=version.refusal.as_evidence(),
                remedy="Up to 4.14 that is the normal first answer, and takes a few minutes. Assess again after that.",
                status="unknown",
            )
        elif (accepted := version.condition("ReleaseAccepted")).is_false:
            trace = Trace(accepted.as_evidence()).then(_why(inquiry, accepted))
            found = traced_finding(inquiry, "version", f"The cluster refuses {request}.", trace)
            withdraw = Command("To withdraw the request, run", CLEAR)
            yield replace(found, evidence=[*found.evidence, STARTS_BY_ITSELF], commands=[*found.commands, withdraw])
        elif version.requested and not version.condition("Failing").is_true:
            trace = workloads.trace(inquiry, [workloads.VERSION_NAMESPACE], [])
            if trace.cause and not trace.may_pass and inquiry.age(trace.since) > PATIENCE:
                yield traced_finding(
                    inquiry, "version", f"The cluster has not answered the request for {request}.", trace
                )


def _why(inquiry: Inquiry, refusal: Condition) -> Trace:
    if "LowDesiredVersion" in refusal.message:
        remedy = "Withdraw the request, and do not force it. To go back, restore an etcd backup with Red Hat's support."
        return Trace([], "The request is a rollback to an older release, which OpenShift does not support.", remedy)
    found = operators.of_refusal(inquiry, refusal)
    if "Precondition" not in refusal.reason:
        return found
    remedy = "Meet the precondition that the message names. Forcing the update would skip every other check too."
    return found.with_cure_from(found, Trace(remedy=remedy))


RULE = UpdateRefused()
