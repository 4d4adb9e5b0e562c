"""Nodes are pinned to the container runtime runc, which the nodes of OKD 4.20 do not have."""

import base64
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote_to_bytes

from ...cluster.kinds.machine_configs import RENDERED, STOCK
from ..toolkit import (
    SHARED_ROLE,
    Command,
    Finding,
    Fixable,
    Json,
    Reads,
    Resource,
    Snapshot,
    Upgrade,
    Version,
    conditions_in,
    dig,
    name_of,
    progress,
    removals,
)
from ..views import MACHINE_CONFIG_GROUP, MACHINE_CONFIGS, POOLS, api_object

ROLE = f"{MACHINE_CONFIG_GROUP}/role"
DROP_INS = "/etc/crio/crio.conf.d/"
LEFT_BY_4_17 = re.compile(r"00-override-.+-generated-crio-default-container-runtime")
FIRST_WITH_CRUN, LAST_OKD_WITH_RUNC = (4, 18), (4, 19)
# The machine config operator of OKD has deleted these since December 2025. An earlier build may do so too.
MIGRATED = [f"00-override-{role}-generated-crio-default-container-runtime" for role in ("master", "worker")]
KNOWN_TO_MIGRATE = Version.parse("4.20.0-okd-scos.17")
LONGEST_DROP_IN = 2**20
DEFAULT_RUNTIME = ("spec", "containerRuntimeConfig", "defaultRuntime")


@dataclass(frozen=True, kw_only=True)
class RuntimeConfig(removals.Removable):
    runtimes: dict[str, str]
    """By path, the default runtime that each of its CRI-O drop-ins sets. Empty for one that sets none."""
    generated_from: str
    """A ContainerRuntimeConfig."""
    has_one_file: bool


def _runtime(contents: Json) -> str:
    head, _, data = str(contents.get("source") or "").partition(",")
    text = unquote_to_bytes(data)
    text = base64.b64decode(text) if head.endswith(";base64") else text
    if contents.get("compression") == "gzip":
        try:
            text = zlib.decompressobj(wbits=31).decompress(text, LONGEST_DROP_IN)
        except zlib.error:
            raise ValueError("one of its files is not valid gzip") from None
    found = re.search(rb"""(?m)^[ \t]*(?:[\w.]+\.)?default_runtime *= *["'](\w+)""", text)
    return found[1].decode() if found else ""


def _runtime_config(item: Json) -> RuntimeConfig | None:
    if name_of(item).startswith(RENDERED) or STOCK.fullmatch(name_of(item)):
        return None
    files = dig(item, "spec", "config", "storage", "files", default=[])
    runtimes = {f["path"]: _runtime(f.get("contents") or {}) for f in files if f["path"].startswith(DROP_INS)}
    owners = dig(item, "metadata", "ownerReferences", default=[])
    source = next((str(owner["name"]) for owner in owners if owner["kind"] == "ContainerRuntimeConfig"), "")
    if not runtimes:
        return None
    fields = removals.removable_fields(item)
    return RuntimeConfig(**fields, runtimes=runtimes, generated_from=source, has_one_file=len(files) == 1)


# The selector leaves out the rendered ones, which are many and large.
CONFIGS = Resource("machineconfigs", MACHINE_CONFIGS.collections, selector=ROLE, optional=True, keep=_runtime_config)


def _asking_for_runc(item: Json) -> str | None:
    """One that selects no pool has failed, and has no effect."""
    has_failed = any(found.type == "Failure" for found in conditions_in(item.get("status"))[-1:])
    return name_of(item) if dig(item, *DEFAULT_RUNTIME) == "runc" and not has_failed else None


REQUESTS = Resource(
    "containerruntimeconfigs",
    (f"/apis/{MACHINE_CONFIG_GROUP}/v1/containerruntimeconfigs",),
    optional=True,
    keep=_asking_for_runc,
)
# The operator deletes nothing unless it finds this mark of 4.17.
MARK = Resource(
    "the ConfigMap crio-default-container-runtime",
    ("/api/v1/namespaces/openshift-machine-config-operator/configmaps",),
    "crio-default-container-runtime",
    optional=True,
    keep=api_object,
)


class RuncPinned(Fixable):
    id = "runc_pinned"
    source = (
        "https://github.com/openshift/machine-config-operator/blob/release-4.17/"
        "pkg/controller/container-runtime-config/container_runtime_config_controller.go"
    )
    effect = "stalls_update"
    rollout = "reboot"
    impact = (
        "On OKD, a node that reboots into 4.20 cannot start containers. "
        "OpenShift 4 still has runc, but a pool that uses runc cannot move to RHEL 10."
    )
    fix = "Deletes a MachineConfig that 4.17 made to keep runc. Every node of its pool reboots, and then uses crun."
    role = SHARED_ROLE
    since = (4, 17)
    resources = (CONFIGS, REQUESTS, POOLS, MARK)
    writes = (f"get+create+delete:machineconfigs.{MACHINE_CONFIG_GROUP}",)

    def cannot_block(self, upgrade: Upgrade) -> bool:
        return not upgrade.is_okd or upgrade.target.release <= LAST_OKD_WITH_RUNC

    def reads(self, snapshot: Snapshot) -> Reads:
        yield from (CONFIGS, REQUESTS)
        if _pins(snapshot) or _requests_without_config(snapshot):
            yield POOLS
        if _goes_to_a_migrating_build(snapshot.upgrade) and _pins(snapshot):
            yield MARK

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for config in _pins(snapshot):
            summary = f"The MachineConfig {config.name} keeps the {config.labels.get(ROLE)} nodes on runc."
            paths = (path for path, runtime in config.runtimes.items() if runtime == "runc")
            evidence = [f'The file {path} in the MachineConfig sets default_runtime = "runc".' for path in paths]
            finding = _weighed(
                snapshot, Finding(object=config.name, summary=summary, evidence=evidence), config.labels.get(ROLE)
            )
            yield (
                _left_to_update(finding)
                if _is_migrated(snapshot, config)
                else self._with_cure(snapshot, finding, config)
            )
        for name in _requests_without_config(snapshot):
            summary = f"The ContainerRuntimeConfig {name} keeps nodes on runc."
            finding = Finding(
                object=name,
                summary=summary,
                evidence=[f"The field {'.'.join(DEFAULT_RUNTIME)} is runc."],
                commands=[_to_crun(name)],
            )
            yield _weighed(snapshot, finding, None)

    def _with_cure(self, snapshot: Snapshot, finding: Finding, config: RuntimeConfig) -> Finding:
        is_fatal = finding.effect != "advice" and not self.cannot_block(snapshot.upgrade)
        if config.generated_from:
            source = f"The MachineConfig is generated from the ContainerRuntimeConfig {config.generated_from}."
            return replace(finding, evidence=[*finding.evidence, source], commands=[_to_crun(config.generated_from)])
        if not (LEFT_BY_4_17.fullmatch(config.name) and config.has_one_file):
            purpose = "Remove default_runtime from the MachineConfig, which reboots the pool's nodes"
            return replace(finding, commands=[Command.oc(purpose, "edit machineconfig", config.name)])
        if is_fatal and snapshot.upgrade.start > LAST_OKD_WITH_RUNC:
            remedy = f"If a node has not come back, open its console and change runc to crun in {DROP_INS}."
            delete = Command.oc("To keep the other nodes from failing too, run", "delete machineconfig", config.name)
            return replace(finding, remedy=remedy, commands=[delete])
        if snapshot.upgrade.version.release < FIRST_WITH_CRUN:
            return replace(
                finding, remedy="Delete the MachineConfig once the cluster runs 4.18, where crun is the default."
            )
        if rolling := progress.rolling_pools(snapshot):
            return replace(
                finding,
                remedy=(
                    "Deleting the MachineConfig reboots nodes, so wait until the pools have finished updating. "
                    f"{rolling[0].progress}"
                ),
            )
        finding = replace(
            finding, remedy="Delete the MachineConfig, and wait for the pools to finish before you update."
        )
        change = removals.removal(f"Delete the MachineConfig {config.name}", snapshot, CONFIGS, config)
        caution = "Every node of the MachineConfig's pool is drained and rebooted, starting at once."
        # Where this update does not need it, a broad approval must not reboot the cluster.
        return self.offer(snapshot, finding, [change], caution, not is_fatal)


def _goes_to_a_migrating_build(upgrade: Upgrade) -> bool:
    stop = upgrade.in_progress or upgrade.next_stop
    is_from_runc = upgrade.version.release == LAST_OKD_WITH_RUNC
    return is_from_runc and stop.release == KNOWN_TO_MIGRATE.release and stop.build >= KNOWN_TO_MIGRATE.build


def _is_migrated(snapshot: Snapshot, config: RuntimeConfig) -> bool:
    """Not if something would create the MachineConfig again, or the mark cannot be read."""
    is_the_operators = config.name in MIGRATED and not config.rewriter
    is_marked = not snapshot.failure(MARK) and bool(snapshot.one(MARK))
    return is_the_operators and is_marked and _goes_to_a_migrating_build(snapshot.upgrade)


def _left_to_update(finding: Finding) -> Finding:
    remedy = "Nothing. The update itself deletes this MachineConfig, and the nodes then use crun."
    return replace(finding, effect="advice", gate=None, remedy=remedy)


def _weighed(snapshot: Snapshot, finding: Finding, role: str | None) -> Finding:
    """A pool that has all its nodes on OKD 4.20 shows that they can start with this setting."""
    is_past = snapshot.upgrade.version.release > LAST_OKD_WITH_RUNC
    is_proven = is_past and not any(pool.is_behind and role in (None, pool.name) for pool in snapshot.items(POOLS))
    if snapshot.upgrade.is_okd and not is_proven:
        return replace(finding, gate=LAST_OKD_WITH_RUNC)
    return replace(finding, effect="advice")


def _to_crun(request: str) -> Command:
    crun = '{"spec":{"containerRuntimeConfig":{"defaultRuntime":"crun"}}}'
    purpose = "Move to crun, which reboots the pool's nodes"
    return Command.oc(purpose, "patch containerruntimeconfig", request, "--type=merge", "-p", crun)


def _requests_without_config(snapshot: Snapshot) -> list[str]:
    """Each soon has a MachineConfig, so those tell where these cannot be read."""
    generated = {config.generated_from for config in snapshot.items(CONFIGS)}
    return [] if snapshot.failure(REQUESTS) else [name for name in snapshot.items(REQUESTS) if name not in generated]


def _pins(snapshot: Snapshot) -> list[RuntimeConfig]:
    # The operator merges them by name, with a custom pool's own after those of the workers.
    configs = sorted(snapshot.items(CONFIGS), key=lambda config: (config.labels.get(ROLE) != "worker", config.name))
    return [c for c in configs if "runc" in c.runtimes.values() and _in_effect(configs, c.labels.get(ROLE)) == "runc"]


def _in_effect(configs: list[RuntimeConfig], role: str | None) -> str:
    """Of one path, the file of the last MachineConfig counts. CRI-O then obeys the last path that sets a runtime."""
    roles = {role} if role in ("master", "arbiter") else {role, "worker"}
    files = {path: name for c in configs if c.labels.get(ROLE) in roles for path, name in c.runtimes.items()}
    return next((files[path] for path in sorted(files, reverse=True) if files[path]), "")


RULE = RuncPinned()
