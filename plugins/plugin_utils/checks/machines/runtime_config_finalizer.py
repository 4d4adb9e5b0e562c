"""A finalizer of a ContainerRuntimeConfig names a MachineConfig that no longer exists."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import Command, Finding, Json, OfTarget, Patches, Reads, Resource, Snapshot, dig, listing, name_of
from ..views import MACHINE_CONFIG_GROUP, MACHINE_CONFIGS


class Finalized(NamedTuple):
    name: str
    finalizers: tuple[str, ...]


def _finalized(item: Json) -> Finalized | None:
    finalizers = tuple(map(str, dig(item, "metadata", "finalizers", default=())))
    return Finalized(name_of(item), finalizers) if finalizers else None


CONFIGS = Resource(
    "containerruntimeconfigs",
    (f"/apis/{MACHINE_CONFIG_GROUP}/v1/containerruntimeconfigs",),
    optional=True,
    keep=_finalized,
    usable_in_part=True,
)


class RuntimeConfigFinalizer(OfTarget):
    id = "runtime_config_finalizer"
    source = "https://github.com/openshift/cincinnati-graph-data/blob/master/blocked-edges/4.17.24-MCOContainerRuntimeConfigStaleFinalizer.yaml"
    targets = (Patches((4, 17), 11, 25),)
    effect = "stalls_update"
    impact = (
        "The finalizer degrades the machine config operator of the affected releases, and the update cannot finish."
    )
    resources = (CONFIGS, MACHINE_CONFIGS)

    def reads(self, snapshot: Snapshot) -> Reads:
        yield CONFIGS
        if snapshot.items(CONFIGS):
            yield MACHINE_CONFIGS

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for config in snapshot.items(CONFIGS):
            existing = {found.name for found in snapshot.items(MACHINE_CONFIGS)}
            if stale := {index: name for index, name in enumerate(config.finalizers) if name not in existing}:
                summary = "This ContainerRuntimeConfig has a finalizer for a MachineConfig that no longer exists."
                evidence = [f"No MachineConfig is named {listing(stale.values())}."]
                commands = [_command(config.name, stale)]
                yield self.by_exposure(
                    Finding(object=config.name, summary=summary, evidence=evidence, commands=commands),
                    snapshot.upgrade,
                )


def _command(name: str, stale: dict[int, str]) -> Command:
    """From the end of the list, and only while each entry is still where it was read."""
    steps = []
    for index in sorted(stale, reverse=True):
        path = f"/metadata/finalizers/{index}"
        steps += [{"op": "test", "path": path, "value": stale[index]}, {"op": "remove", "path": path}]
    patch = json.dumps(steps, separators=(",", ":"))
    purpose = "Update to 4.17.25 or later, or remove only that finalizer"
    return Command.oc(purpose, "patch containerruntimeconfig", name, "--type=json", "-p", patch)


RULE = RuntimeConfigFinalizer()
