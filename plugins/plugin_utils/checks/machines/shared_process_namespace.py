"""Pods share a process namespace, with which the runc of some releases fails to start containers."""

from collections.abc import Iterator
from dataclasses import replace

from ..toolkit import (
    Explained,
    Finding,
    Json,
    Patches,
    Reads,
    Resource,
    Snapshot,
    dig,
    exposed_pods,
    is_payload,
    name_of,
)
from ..views import MACHINE_CONFIG_GROUP, MACHINE_CONFIGS, PODS, Pod

FIRST_WITH_CRUN = (4, 18)


def _chosen_runtime(config: Json) -> str:
    return str(dig(config, "spec", "containerRuntimeConfig", "defaultRuntime", default=""))


def _keeps_runc(config: Json) -> bool:
    """4.17 makes such a MachineConfig, so that an updated cluster stays on runc."""
    return name_of(config).endswith("-generated-crio-default-container-runtime")


CHOICES = Resource(
    "containerruntimeconfigs",
    (f"/apis/{MACHINE_CONFIG_GROUP}/v1/containerruntimeconfigs",),
    optional=True,
    keep=_chosen_runtime,
)
PINS = Resource(
    "machineconfigs",
    MACHINE_CONFIGS.collections,
    selector=f"{MACHINE_CONFIG_GROUP}/role",
    optional=True,
    keep=_keeps_runc,
)


class SharedProcessNamespace(Explained):
    id = "shared_process_namespace"
    source = "https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.20.6-RuncShareProcessNamespace.yaml"
    effect = "stalls_update"
    impact = (
        "A pod that cannot start does not come back after a drain, and its PodDisruptionBudget then stops the update."
    )
    targets = (
        Patches((4, 12), 83, 84),
        Patches((4, 14), 59, 60),
        Patches((4, 16), 53, 54),
        Patches((4, 17), 44, 45),
        Patches((4, 18), 29, 30),
        Patches((4, 19), 19, 21),
        Patches((4, 20), 4, 8),
    )
    resources = (PODS, CHOICES, PINS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield PODS
        if _sharing(snapshot):
            yield from (CHOICES, PINS)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        if not (pods := _sharing(snapshot)):
            return
        chosen = snapshot.items(CHOICES)
        if not ("runc" in chosen or snapshot.upgrade.version.release < FIRST_WITH_CRUN or any(snapshot.items(PINS))):
            return
        summary = "Pods share a process namespace. On runc their containers can fail to start after the update."
        remedy = "Update to a release that has the fix."
        finding = exposed_pods.finding(pods, summary, remedy, self.targets, snapshot.upgrade)
        if "crun" in chosen and "runc" not in chosen:
            line = (
                "A ContainerRuntimeConfig chooses crun. "
                "Pods on the nodes of the pools that it selects are not affected."
            )
            finding = replace(finding, evidence=[*finding.evidence, line], effect="advice")
        yield finding


def _sharing(snapshot: Snapshot) -> list[tuple[Pod, str]]:
    """The samples operator does so on every cluster, and those releases passed their tests with it."""
    pods = (pod for pod in snapshot.items(PODS) if pod.shares_processes and not pod.has_ended)
    return [(pod, "has shareProcessNamespace: true") for pod in pods if not is_payload(pod.namespace)]


RULE = SharedProcessNamespace()
