"""Admission webhooks that refuse requests when they cannot be called, and whether anything is there to call."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from ...base import selectors
from ...base.objects import Json, dig, is_platform
from ...base.selectors import Selector, selects
from ...base.text import listing
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from ..kinds.common import Editable, editable_fields
from ..kinds.namespaces import NAMESPACES

ROOT = "/apis/admissionregistration.k8s.io"
DRAINED = {"*", "*/*", "pods", "pods/*", "pods/eviction", "pods/binding", "pods/status"}
# The groups in which the platform's operators write as they update.
PLATFORM_GROUPS = {"", "*", "apps", "batch", "policy", "monitoring.coreos.com"}
CLUSTER_SCOPED = {
    "*",
    "*/*",
    "nodes",
    "nodes/status",
    "clusterroles",
    "clusterrolebindings",
    "customresourcedefinitions",
}


class HookRule(NamedTuple):
    operations: list[str]
    groups: list[str]
    resources: list[str]
    scope: str


@dataclass(frozen=True)
class Hook:
    name: str
    service_namespace: str
    service_name: str
    port: int
    namespace_selector: Selector
    rules: list[HookRule]


@dataclass(frozen=True, kw_only=True)
class Configuration(Editable):
    hooks: list[Hook]
    """Those that fail closed, and call a Service."""


class Service(NamedTuple):
    is_external: bool
    ports: list[int]


def _hook_rule(rule: Json) -> HookRule:
    operations, groups, resources = (
        [*map(str, rule.get(key) or ())] for key in ("operations", "apiGroups", "resources")
    )
    return HookRule(operations, groups, resources, rule.get("scope") or "*")


def _configuration(item: Json) -> Configuration | None:
    hooks = [
        Hook(
            str(hook["name"]),
            str(service["namespace"]),
            str(service["name"]),
            service.get("port", 443),
            selectors.from_api(hook.get("namespaceSelector") or {}),
            list(map(_hook_rule, hook.get("rules") or ())),
        )
        for hook in item.get("webhooks") or ()
        # A URL cannot be judged from the API, and the API server's own Service has just answered.
        if hook.get("failurePolicy") == "Fail"
        and (service := dig(hook, "clientConfig", "service"))
        and (service["namespace"], service["name"]) != ("default", "kubernetes")
    ]
    policies = {**item, "webhooks": [{"name": hook.name, "failurePolicy": "Fail"} for hook in hooks]}
    return Configuration(**editable_fields(policies, ("webhooks",)), hooks=hooks) if hooks else None


CONFIGURATIONS = tuple(
    Resource(kind, (f"{ROOT}/v1/{kind}", f"{ROOT}/v1beta1/{kind}"), keep=_configuration)
    for kind in ("mutatingwebhookconfigurations", "validatingwebhookconfigurations")
)


def _service(item: Json) -> Service:
    spec = item["spec"]
    return Service(spec.get("type") == "ExternalName", [entry.get("port") for entry in spec.get("ports") or ()])


def _ready_slice(item: Json) -> bool:
    return any(dig(endpoint, "conditions", "ready", default=True) for endpoint in item.get("endpoints") or ())


def _ready_endpoints(item: Json) -> bool:
    return any(subset.get("addresses") for subset in item.get("subsets") or ())


def _backends(hook: Hook) -> tuple[Resource[Service], Resource[bool], Resource[bool]]:
    # The server takes any text for these.
    namespace, name = quote(hook.service_namespace, safe=""), hook.service_name
    core, key = f"/api/v1/namespaces/{namespace}", f"{namespace}/{name}"
    slices, owned = (
        f"/apis/discovery.k8s.io/v1/namespaces/{namespace}/endpointslices",
        f"kubernetes.io/service-name={name}",
    )
    return (
        Resource(f"service {key}", (f"{core}/services",), name, optional=True, keep=_service),
        Resource(f"endpointslices of {key}", (slices,), selector=owned, optional=True, keep=_ready_slice),
        Resource(f"endpoints of {key}", (f"{core}/endpoints",), name, optional=True, keep=_ready_endpoints),
    )


def reads(snapshot: Snapshot) -> Reads:
    yield from CONFIGURATIONS
    backends = [_backends(hook) for kind in CONFIGURATIONS for item in snapshot.items(kind) for hook in item.hooks]
    yield from (service for service, _, _ in backends)
    backends = [kinds for kinds in backends if snapshot.items(kinds[0])]
    yield from (slices for _, slices, _ in backends)
    yield from (endpoints for _, slices, endpoints in backends if not any(snapshot.items(slices)))


def why_unreachable(snapshot: Snapshot, hook: Hook) -> str:
    """Empty if it can be called, or if that cannot be told."""
    resource, slices, endpoints = _backends(hook)
    title = f"its Service {hook.service_namespace}/{hook.service_name}"
    if (service := snapshot.one(resource)) is None:
        return f"{title} is gone"
    if service.is_external:
        return ""
    if hook.port not in service.ports:
        return f"{title} has no port {hook.port}"
    return "" if any(snapshot.items(slices)) or any(snapshot.items(endpoints)) else f"{title} has no ready endpoint"


def what_it_refuses(snapshot: Snapshot, hook: Hook) -> str:
    """What of an upgrade it would refuse. Empty if nothing."""
    namespaces = [item.name for item in snapshot.items(NAMESPACES) if selects(hook.namespace_selector, item.labels)]
    for rule in hook.rules:
        groups, resources = set(rule.groups), set(rule.resources)
        is_namespaced = rule.scope != "Cluster"
        if set(rule.operations) <= {"CONNECT"}:
            continue
        if groups & {"", "*"} and resources & DRAINED and is_namespaced and namespaces:
            return f"pods in {listing(namespaces, 3)}"
        if groups & PLATFORM_GROUPS or any(group.endswith((".k8s.io", ".openshift.io")) for group in groups):
            if is_namespaced and any(map(is_platform, namespaces)):
                return f"{listing(sorted(resources), 3)} of the platform"
            # A namespace selector has no say over cluster-scoped objects.
            if rule.scope != "Namespaced" and (wide := resources & CLUSTER_SCOPED):
                return listing(sorted(wide), 3)
    return ""
