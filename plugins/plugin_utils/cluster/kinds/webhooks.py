"""Admission webhooks that refuse requests when they cannot be called, and whether anything is there to call."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from ...base import selectors
from ...base.errors import UnreadError
from ...base.objects import Json, dig, is_platform, text_map
from ...base.selectors import Selector, selects
from ...base.text import listing
from ...model.reads import Reads, Resource
from ...model.snapshot import Snapshot
from .common import Editable, editable_fields
from .namespaces import NAMESPACES
from .pods import PODS, Pod

ROOT = "/apis/admissionregistration.k8s.io"
# An eviction or a binding is an object of its own, without the pod's labels.
WITH_POD_LABELS = {"*", "*/*", "pods", "pods/*", "pods/status"}
DRAINED = {*WITH_POD_LABELS, "pods/eviction", "pods/binding"}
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

    def covers_pods(self, resources: set[str]) -> bool:
        is_written = self.scope != "Cluster" and not set(self.operations) <= {"CONNECT"}
        return is_written and bool({"", "*"} & set(self.groups) and resources & set(self.resources))


@dataclass(frozen=True)
class Hook:
    name: str
    service_namespace: str
    service_name: str
    port: int
    namespace_selector: Selector
    rules: list[HookRule]
    object_selector: Selector = ()
    conditions: tuple[str, ...] = ()
    """The names of its matchConditions. They are in CEL, which is not evaluated here."""

    @property
    def is_opt_in(self) -> bool:
        """It is called only for objects that carry a label for it."""
        return not selects(self.object_selector, {})

    @property
    def sees_every_new_pod(self) -> bool:
        """In the namespaces that it selects."""
        creating = (rule for rule in self.rules if {"*", "CREATE"} & set(rule.operations))
        return not self.is_opt_in and any(rule.covers_pods({"*", "*/*", "pods"}) for rule in creating)


@dataclass(frozen=True, kw_only=True)
class Configuration(Editable):
    hooks: list[Hook]
    """Those that fail closed, and call a Service."""
    by_url: list[Hook]
    """Those that fail closed, and call a URL. They have no Service's name."""


class Service(NamedTuple):
    is_external: bool
    ports: list[int]
    selector: dict[str, str]


def _hook_rule(rule: Json) -> HookRule:
    operations, groups, resources = (
        [*map(str, rule.get(key) or ())] for key in ("operations", "apiGroups", "resources")
    )
    return HookRule(operations, groups, resources, rule.get("scope") or "*")


def _hook(hook: Json) -> Hook:
    service = dig(hook, "clientConfig", "service", default={"namespace": "", "name": ""})
    return Hook(
        str(hook["name"]),
        str(service["namespace"]),
        str(service["name"]),
        service.get("port", 443),
        selectors.from_api(hook.get("namespaceSelector") or {}),
        list(map(_hook_rule, hook.get("rules") or ())),
        selectors.from_api(hook.get("objectSelector") or {}),
        tuple(str(condition["name"]) for condition in hook.get("matchConditions") or ()),
    )


def _configuration(item: Json) -> Configuration | None:
    closed = (_hook(hook) for hook in item.get("webhooks") or () if hook.get("failurePolicy") == "Fail")
    # The API server's own Service has just answered.
    if not (hooks := [h for h in closed if (h.service_namespace, h.service_name) != ("default", "kubernetes")]):
        return None
    policies = {**item, "webhooks": [{k: hook.get(k) for k in ("name", "failurePolicy")} for hook in item["webhooks"]]}
    return Configuration(
        **editable_fields(policies, ("webhooks",)),
        hooks=[hook for hook in hooks if hook.service_name],
        by_url=[hook for hook in hooks if not hook.service_name],
    )


CONFIGURATIONS = tuple(
    Resource(kind, (f"{ROOT}/v1/{kind}", f"{ROOT}/v1beta1/{kind}"), keep=_configuration)
    for kind in ("mutatingwebhookconfigurations", "validatingwebhookconfigurations")
)


def _service(item: Json) -> Service:
    spec = item["spec"]
    ports = [entry.get("port") for entry in spec.get("ports") or ()]
    return Service(spec.get("type") == "ExternalName", ports, text_map(spec.get("selector")))


def _ready_slice(item: Json) -> bool:
    return any(dig(endpoint, "conditions", "ready", default=True) for endpoint in item.get("endpoints") or ())


def _ready_endpoints(item: Json) -> bool:
    return any(subset.get("addresses") for subset in item.get("subsets") or ())


BACKEND_READS = ("get:services", "get:endpoints", "list:endpointslices.discovery.k8s.io")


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
    items = [item for kind in CONFIGURATIONS for item in snapshot.items(kind)]
    yield from backend_reads(snapshot, [hook for item in items for hook in item.hooks])


def backend_reads(snapshot: Snapshot, hooks: list[Hook]) -> Reads:
    backends = list(map(_backends, hooks))
    yield from (service for service, _, _ in backends)
    backends = [kinds for kinds in backends if not snapshot.is_ungathered(kinds[0]) and snapshot.items(kinds[0])]
    yield from (slices for _, slices, _ in backends)
    yield from (endpoints for _, slices, endpoints in backends if not any(snapshot.items(slices)))


def why_unreachable(snapshot: Snapshot, hook: Hook) -> str:
    """Empty if it can be called, or if that cannot be told."""
    resource, slices, endpoints = _backends(hook)
    title = f"its Service {hook.service_namespace}/{hook.service_name}"
    if (service := snapshot.one(resource)) is None:
        return f"{title} does not exist"
    if service.is_external:
        return ""
    if hook.port not in service.ports:
        return f"{title} has no port {hook.port}"
    return "" if any(snapshot.items(slices)) or any(snapshot.items(endpoints)) else f"{title} has no ready endpoint"


def in_sight(snapshot: Snapshot, item: Configuration) -> list[Hook]:
    """A must-gather lacks the Services of applications, which is no reason to leave the other webhooks unjudged."""
    return [hook for hook in item.hooks if not snapshot.is_ungathered(_backends(hook)[0])]


def outside(snapshot: Snapshot, item: Configuration) -> list[Hook]:
    """Those of whose server the API shows nothing. OpenShift's own, such as OVN's, have an operator that says so."""
    seen = in_sight(snapshot, item)
    aliased = (hook for hook in seen if any(s.is_external for s in snapshot.items(_backends(hook)[0])))
    return [hook for hook in (*item.by_url, *aliased) if hook.rules and not hook.name.endswith(".openshift.io")]


def is_known_to_be_dead(snapshot: Snapshot, hook: Hook) -> bool:
    try:
        return bool(why_unreachable(snapshot, hook))
    except UnreadError:
        return False


def _server_labels(snapshot: Snapshot, hook: Hook) -> dict[str, str]:
    """Empty unless a ready pod is all that its Service lacks."""
    service = snapshot.one(_backends(hook)[0]) if hook.service_name else None
    return service.selector if service and hook.port in service.ports else {}


def _namespaces(snapshot: Snapshot, hook: Hook) -> list[str]:
    return [item.name for item in snapshot.items(NAMESPACES) if selects(hook.namespace_selector, item.labels)]


def may_hold_pods(hook: Hook) -> bool:
    return any(rule.covers_pods(DRAINED) for rule in hook.rules)


def _picks_pods(hook: Hook) -> bool:
    return hook.is_opt_in and any(rule.covers_pods(WITH_POD_LABELS) for rule in hook.rules)


def pod_reads(snapshot: Snapshot, hook: Hook) -> Reads:
    """What `servers` and `what_it_refuses` need for a hook that is unreachable."""
    if _server_labels(snapshot, hook):
        yield PODS.only_in([hook.service_namespace])
    if _picks_pods(hook) and (namespaces := _namespaces(snapshot, hook)):
        yield PODS.only_in(namespaces)


def servers(snapshot: Snapshot, hook: Hook) -> list[Pod]:
    """The pods that would answer it, if they were ready."""
    if not (labels := _server_labels(snapshot, hook)):
        return []
    pods = snapshot.items(PODS.only_in([hook.service_namespace]))
    return [pod for pod in pods if labels.items() <= pod.labels.items() and not pod.has_ended]


def what_it_refuses(snapshot: Snapshot, hook: Hook) -> str:
    """What of an upgrade it would refuse. Empty if nothing."""
    namespaces = _namespaces(snapshot, hook)
    if hook.is_opt_in:
        pods = snapshot.items(PODS.only_in(namespaces)) if _picks_pods(hook) and namespaces else []
        picked = [pod.key for pod in pods if selects(hook.object_selector, pod.labels) and not pod.has_ended]
        return f"pods that match the webhook's objectSelector, such as {listing(picked, 3)}" if picked else ""
    for rule in hook.rules:
        groups, resources = set(rule.groups), set(rule.resources)
        is_namespaced = rule.scope != "Cluster"
        if set(rule.operations) <= {"CONNECT"}:
            continue
        if rule.covers_pods(DRAINED) and namespaces:
            return f"pods in {listing(namespaces, 3)}"
        if groups & PLATFORM_GROUPS or any(group.endswith((".k8s.io", ".openshift.io")) for group in groups):
            if is_namespaced and any(map(is_platform, namespaces)):
                return f"{listing(sorted(resources), 3)} of the platform"
            # A namespace selector has no say over cluster-scoped objects.
            if rule.scope != "Namespaced" and (wide := resources & CLUSTER_SCOPED):
                return listing(sorted(wide), 3)
    return ""
