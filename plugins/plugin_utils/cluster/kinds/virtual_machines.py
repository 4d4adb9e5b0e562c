"""KubeVirt's running virtual machines, and what it does when a drain evicts one."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...base.objects import Json, dig
from ...model.reads import Resource
from .common import ApiObject, common_fields
from .pods import Pod


@dataclass(frozen=True, kw_only=True)
class Machine(ApiObject):
    node: str
    strategy: str
    """KubeVirt copies the cluster's default into each new instance."""
    pods: tuple[str, ...] = ()
    """The uids of the pods that KubeVirt says it runs in."""

    def accounts_for(self, pods: Sequence[Pod]) -> bool:
        """Any pod can carry its label. It runs in one pod on its node, and in one more while it migrates."""
        own = (pod for pod in pods if (pod.uid in self.pods if self.pods else pod.node in ("", self.node)))
        return sum(pod.namespace == self.namespace for pod in own) == len(pods) <= 2

    @property
    def can_migrate(self) -> bool:
        return self.condition("LiveMigratable").is_true

    @property
    def refuses_eviction(self) -> bool:
        """An instance that is still starting has no condition yet."""
        return self.strategy == "LiveMigrate" and self.condition("LiveMigratable").is_false

    @property
    def waits_for_a_controller(self) -> bool:
        return self.strategy == "External"


def _machine(item: Json) -> Machine | None:
    if dig(item, "status", "phase") in ("Pending", "Scheduling", "Succeeded", "Failed"):
        return None
    node, strategy = dig(item, "status", "nodeName", default=""), dig(item, "spec", "evictionStrategy", default="")
    pods = tuple(dig(item, "status", "activePods", default=()))
    return Machine(**common_fields(item), node=str(node), strategy=str(strategy), pods=pods)


MACHINES = Resource(
    "virtualmachineinstances",
    ("/apis/kubevirt.io/v1/virtualmachineinstances",),
    optional=True,
    keep=_machine,
    usable_in_part=True,
)
