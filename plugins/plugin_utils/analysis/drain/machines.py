"""KubeVirt's running virtual machines, and what it does when a drain evicts one."""

from dataclasses import dataclass

from ...base.objects import Json, dig
from ...model.reads import Resource
from ..kinds.common import ApiObject, common_fields


@dataclass(frozen=True, kw_only=True)
class Machine(ApiObject):
    node: str
    strategy: str
    """KubeVirt copies the cluster's default into each new instance."""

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
    return Machine(**common_fields(item), node=str(node), strategy=str(strategy))


MACHINES = Resource(
    "virtualmachineinstances",
    ("/apis/kubevirt.io/v1/virtualmachineinstances",),
    optional=True,
    keep=_machine,
    usable_in_part=True,
)
