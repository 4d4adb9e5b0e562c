"""The objects that a message names, or only hints at."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...base.objects import Json, dig, is_payload
from ...base.text import listing
from ...model.findings import Command
from ...model.reads import Resource, existence
from ..kinds.common import CONFIG_API
from ..kinds.machine_configs import MACHINE_CONFIGS
from ..kinds.services import PREFIXES, SERVICES
from . import admitters, culprits, known_errors
from .inquiry import Inquiry
from .trace import NAME, Scene, Trace, words_of

SERVICE_CA = "openshift-service-ca"


class Claim(NamedTuple):
    phase: str
    storage_class: str
    volume: str
    modes: list[str]
    is_deleted: bool


def _claim(item: Json) -> Claim:
    storage_class, volume = (str(dig(item, "spec", key) or "none") for key in ("storageClassName", "volumeName"))
    modes = list(map(str, dig(item, "spec", "accessModes", default=())))
    is_deleted = bool(item["metadata"].get("deletionTimestamp"))
    return Claim(str(dig(item, "status", "phase")), storage_class, volume, modes, is_deleted)


def _cgroup_mode(item: Json) -> str:
    return str(dig(item, "spec", "cgroupMode"))


def claim(namespace: str, name: str) -> Resource[Claim]:
    collection = f"/api/v1/namespaces/{namespace}/persistentvolumeclaims"
    return Resource(f"the claim {namespace}/{name}", (collection,), name, optional=True, keep=_claim)


def config_map(namespace: str, name: str) -> Resource[bool]:
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    return Resource(f"the ConfigMap {namespace}/{name}", (collection,), name, optional=True, keep=existence)


CGROUP_MODE = Resource("nodes.config", (f"{CONFIG_API}/nodes",), "cluster", optional=True, keep=_cgroup_mode)


def missing(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    """Only a pod's own message says in which namespace. No Secret is read to make sure."""
    namespace = scene.namespaces[0] if scene.pod or len(scene.namespaces) == 1 else ""
    for kind in ("ConfigMap", "Secret", "ServiceAccount"):
        for name in scene.find(pattern := rf'(?i)\b{kind}s? "({NAME})" not found'):
            title = f"{kind} {namespace}/{name}" if namespace else f"{kind} {name}"
            remedy = f"Create the {title}, or remove the reference to it."
            if is_payload(namespace):
                remedy = (
                    f"If your own configuration names the {title}, create it again or take the reference out. "
                    "Otherwise the component's operator makes it, so restart that operator."
                )
            found = Trace([], f"The {title} does not exist.", remedy, title, decisive=scene.line(pattern))
            yield _unsigned(inquiry, scene, name, found) if kind == "Secret" else found


def _unsigned(inquiry: Inquiry, scene: Scene, secret: str, found: Trace) -> Trace:
    """Nobody creates by hand the Secret of a Service's serving certificate."""
    services = inquiry.look(SERVICES.only_in(scene.namespaces)) if scene.namespaces else []
    if not (service := next((service for service in services if service.serving_secret == secret), None)):
        return found
    evidence = [f"The Service {service.key} asks for that Secret with the annotation serving-cert-secret-name."]
    cure = Command.oc("To restart service-ca, run", "delete pods", (), "-n", SERVICE_CA, "-l", "app=service-ca")
    if service.signing_error:
        evidence.append(f"service-ca has noted on the Service: {service.signing_error}")
        marks = (f"{prefix}/serving-cert-generation-error{end}-" for prefix in PREFIXES for end in ("", "-num"))
        purpose = "It gives up after ten errors. To have it try again, run"
        cure = Command.oc(purpose, "annotate service", service.name, "-n", service.namespace, *marks)
    return replace(
        found,
        evidence=evidence,
        cause=f"{found.cause} service-ca should have made it for the Service {service.key}.",
        remedy="Do not create the Secret by hand.",
        commands=[cure],
        cured_by=("operator_degraded:service-ca", "update_stuck:service-ca"),
        leads_to=SERVICE_CA,
    )


def _quotas(_: Inquiry, scene: Scene) -> Iterator[Trace]:
    where = scene.namespaces[0] if len(scene.namespaces) == 1 else ""
    for name in scene.find(rf"(?:[Ee]xceeded|[Ff]ailed) quota: ({NAME})"):
        title = f"quota {where}/{name}" if where else f"quota {name}"
        remedy = f"Raise or remove the ResourceQuota, or ClusterResourceQuota, named {name}."
        cures = tuple(f"platform_quota:{prefix}{name}" for prefix in (*(f"{one}/" for one in scene.namespaces), ""))
        edit = [Command.oc("If it is the namespace's own, run", "edit resourcequota", name, "-n", where)] * bool(where)
        yield Trace([], f"The {title} refuses the pod.", remedy, title, cures, commands=edit)


def _claims(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if not (pod := scene.pod) or not scene.find(r"(?i)persistent ?volume|attach|volume node affinity|pvc-|unmounted"):
        return
    for name in pod.particulars.needs.claims:
        title, resource = f"PersistentVolumeClaim {pod.namespace}/{name}", claim(pod.namespace, name)
        if inquiry.lacks(resource):
            yield Trace(
                [], f"The {title} does not exist.", f"Create the {title}, or remove the reference to it.", title
            )
        for found in inquiry.look(resource):
            facts = f"StorageClass {found.storage_class}, volume {found.volume}, {listing(found.modes)}"
            evidence = [f"The pod's {title} is {'being deleted' if found.is_deleted else found.phase} ({facts})."]
            if found.phase == "Bound" and not found.is_deleted:
                yield Trace(evidence)
                continue
            remedy = (
                "Delete the pod, so that the claim can go, and then create the claim again. Save its data first."
                if found.is_deleted
                else f"Provide a volume for the claim: repair the provisioner of the StorageClass {found.storage_class}"
                ", or delete the claim and create it with a StorageClass that exists."
            )
            look = Command.oc("To see the claim's events, run", "describe pvc", name, "-n", pod.namespace)
            yield Trace(evidence, f"The {title} has no usable volume.", remedy, title, commands=[look])


def _field_managers(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    """An operator that applies an object cannot remove a field that another manager holds too."""
    for refusal in scene.find(rf'\.apps "{NAME}" is invalid: \[?[\w.\[\]]+'):
        name, field = refusal.split('"')[1], re.findall(r"[A-Za-z]+", refusal)[-1]
        for workload in (found for found in inquiry.workloads(scene.namespaces) if found.name == name):
            cause = f"The API server refuses the new version of the {workload.title}."
            show = (f"get {workload.kind.lower()}", name, "-n", workload.namespace, "--show-managed-fields", "-o=yaml")
            if not (holders := listing(manager for manager, fields in workload.editors.items() if field in fields)):
                yield Trace(
                    [],
                    cause,
                    "Remove the edit that the message names.",
                    workload.title,
                    commands=[Command.oc("To see the object and its field managers, run", *show)],
                )
                continue
            yield Trace(
                [f"In the {workload.title}, the field {field} is owned by the field manager {holders} (Update)."],
                f"{cause} The field manager {holders} keeps the field {field} from being removed.",
                f"Remove the field {field}, or that manager's entry in managedFields.",
                workload.title,
                (f"stale_field_manager:{workload.key}",),
                commands=[Command.oc("To see both, run", *show)],
            )


def _bootstrap_marker(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    is_awaited = scene.find(r"PreconditionNotReady|(?i:bootstrap\w* (?:is )?not (?:yet )?complete)")
    if is_awaited and inquiry.lacks(config_map("kube-system", "bootstrap")):
        yield Trace(
            ["The operators of the API servers wait for the ConfigMap that marks the installation as complete."],
            "The ConfigMap kube-system/bootstrap does not exist.",
            root="ConfigMap kube-system/bootstrap",
            commands=[
                Command.oc(
                    "Create the ConfigMap",
                    "create configmap",
                    "bootstrap",
                    "-n",
                    "kube-system",
                    "--from-literal=status=complete",
                )
            ],
        )


def _cgroups(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if scene.find(r"(?i)cgroup(?! out of memory)") and inquiry.look(CGROUP_MODE) == ["v1"]:
        yield Trace(
            ["The message is about cgroups, and nodes.config cluster has cgroupMode: v1."],
            "The nodes use cgroup v1, which is the likely reason.",
            "Check whether this release still works on cgroup v1. Setting cgroupMode to v2 reboots every node.",
            "nodes.config cluster",
            ("cgroup_v1",),
        )


def _machine_configs(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if not scene.find(r"(?i)machine ?config|rendered-|on-disk|mismatch|/etc/|\.service\b|extension|osImageURL|kernel"):
        return
    for name in scene.find(r'"(rendered-[a-z0-9-]+)" not found'):
        remedy = (
            "Recreate the MachineConfig from /etc/machine-config-daemon/currentconfig on a node that still uses it."
        )
        yield Trace(
            [], f"The MachineConfig {name} does not exist.", remedy, f"MachineConfig {name}", names_machine_config=True
        )
    words, paths = words_of([scene.text]), set(scene.find(r"/[\w/.@-]*\w|[\w@.-]+\.(?:service|timer|mount)\b", 200))
    topics = {"extensions": "extension", "osImageURL": "osImageURL", "kernelArguments": "(?i)kernel ?arg|kargs"}
    settings = {setting for setting, pattern in topics.items() if scene.find(pattern)}
    for config in inquiry.look(MACHINE_CONFIGS):
        if named := sorted(paths & {*config.paths, *config.units}):
            yield Trace([f"The MachineConfig {config.name} writes {listing(named)}."], names_machine_config=True)
        elif config.is_custom and (named := sorted(settings & {*config.settings})):
            yield Trace([f"The MachineConfig {config.name} sets {listing(named)}."], names_machine_config=True)
        elif config.is_custom and config.name in words:
            yield Trace(
                [f"The message names the MachineConfig {config.name}, which OpenShift does not ship."],
                names_machine_config=True,
            )


# The most certain first.
CLUES: tuple[Callable[[Inquiry, Scene], Iterator[Trace]], ...] = (
    admitters.named_webhooks,
    _quotas,
    culprits.in_scene,
    _claims,
    _field_managers,
    _bootstrap_marker,
    known_errors.certain,
    missing,
    _machine_configs,
    _cgroups,
    admitters.scc,
    admitters.mutators,
    known_errors.vague,
)


def in_scene(inquiry: Inquiry, scene: Scene) -> list[Trace]:
    return [trace for clue in CLUES for trace in clue(inquiry, scene)]


def for_certain(inquiry: Inquiry, scene: Scene) -> list[Trace]:
    """Where there is more to search, which a vague clue must not cut short."""
    return [trace for trace in in_scene(inquiry, scene) if not trace.is_vague]
