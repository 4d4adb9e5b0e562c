"""Why one workload or virtual machine is short of pods, whatever else is amiss in its namespace."""

from dataclasses import replace

from ...cluster.diagnosis.inquiry import Inquiry
from ...cluster.diagnosis.trace import Trace, likeliest
from ...cluster.diagnosis.workloads import held_back, trace_pods
from ...cluster.kinds.pods import Pod


def pods_of(inquiry: Inquiry, kind: str, key: str) -> list[Pod]:
    """Those that have ended lie about for months, and are left out."""
    namespace, _, name = key.partition("/")

    def is_own(owner: str, called: str) -> bool:
        if owner == "ReplicationController":
            return (kind, name) == ("DeploymentConfig", called.rpartition("-")[0])
        return (kind, name) == (owner.removesuffix("Instance"), called)

    return [pod for pod in inquiry.pods([namespace]) if is_own(*pod.workload) and not pod.has_ended]


def trace(inquiry: Inquiry, kind: str, key: str) -> Trace:
    own = (found for found in inquiry.workloads([key.partition("/")[0]]) if (found.kind, found.key) == (kind, key))
    # A paused rollout takes no pods away.
    refused = [found for workload in own for found in held_back(inquiry, replace(workload, is_paused=False))]
    return likeliest([*refused, trace_pods(inquiry, pods_of(inquiry, kind, key), set())])
