"""Admission webhooks that refuse requests when they cannot be called, and whether anything is there to call."""

from collections.abc import Iterator
from urllib.parse import quote

from ...base.objects import Json, dig, is_platform, labels_of, name_of
from ...base.selectors import selects
from ...base.text import listing
from ...model.snapshot import Resource, Snapshot
from ..kinds import NAMESPACES
from ..ownership import marked

ROOT = "/apis/admissionregistration.k8s.io"
KEPT = ("name", "failurePolicy", "rules", "namespaceSelector")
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


def _configuration(item: Json) -> Json | None:
    hooks = [
        {**{key: hook.get(key) for key in KEPT}, "service": service}
        for hook in item.get("webhooks") or ()
        # A URL cannot be judged from the API, and the API server's own Service has just answered.
        if hook.get("failurePolicy") == "Fail"
        and (service := dig(hook, "clientConfig", "service"))
        and (service["namespace"], service["name"]) != ("default", "kubernetes")
    ]
    return marked({"metadata": item["metadata"], "webhooks": hooks}) if hooks else None


CONFIGURATIONS = tuple(
    Resource(kind, (f"{ROOT}/v1/{kind}", f"{ROOT}/v1beta1/{kind}"), keep=_configuration)
    for kind in ("mutatingwebhookconfigurations", "validatingwebhookconfigurations")
)


def _ready_slice(item: Json) -> Json | None:
    return {} if any(dig(e, "conditions", "ready", default=True) for e in item.get("endpoints") or ()) else None


def _ready_endpoints(item: Json) -> Json | None:
    return {} if any(subset.get("addresses") for subset in item.get("subsets") or ()) else None


def _behind(hook: Json) -> tuple[Resource, Resource, Resource]:
    # The server takes any text for these.
    namespace, name = quote(hook["service"]["namespace"], safe=""), hook["service"]["name"]
    core, key = f"/api/v1/namespaces/{namespace}", f"{namespace}/{name}"
    slices = f"/apis/discovery.k8s.io/v1/namespaces/{namespace}/endpointslices"
    return (
        Resource(f"service {key}", (f"{core}/services",), name, optional=True, keep=lambda item: item["spec"]),
        Resource(f"endpointslices of {key}", (slices,), "", f"kubernetes.io/service-name={name}", True, _ready_slice),
        Resource(f"endpoints of {key}", (f"{core}/endpoints",), name, optional=True, keep=_ready_endpoints),
    )


def reads(snapshot: Snapshot) -> Iterator[Resource]:
    yield from CONFIGURATIONS
    behind = [_behind(hook) for kind in CONFIGURATIONS for item in snapshot.items(kind) for hook in item["webhooks"]]
    yield from (service for service, _, _ in behind)
    behind = [kinds for kinds in behind if snapshot.items(kinds[0])]
    yield from (slices for _, slices, _ in behind)
    yield from (endpoints for _, slices, endpoints in behind if not snapshot.items(slices))


def death(snapshot: Snapshot, hook: Json) -> str:
    """Why it cannot be called. Empty if it can, or if that cannot be told."""
    service, slices, endpoints = _behind(hook)
    title, port = "its Service {namespace}/{name}".format(**hook["service"]), hook["service"].get("port", 443)
    if (spec := snapshot.one(service)) is None:
        return f"{title} is gone"
    if spec.get("type") == "ExternalName":
        return ""
    if port not in [entry.get("port") for entry in spec.get("ports") or ()]:
        return f"{title} has no port {port}"
    return "" if snapshot.items(slices) or snapshot.items(endpoints) else f"{title} has no ready endpoint"


def reach(snapshot: Snapshot, hook: Json) -> str:
    """What of an upgrade it would refuse. Empty if nothing."""
    selector = hook["namespaceSelector"] or {}
    namespaces = [name_of(item) for item in snapshot.items(NAMESPACES) if selects(selector, labels_of(item))]
    for rule in hook["rules"] or ():
        groups, resources = set(rule.get("apiGroups") or ()), set(rule.get("resources") or ())
        is_namespaced = rule.get("scope") != "Cluster"
        if set(rule.get("operations") or ()) <= {"CONNECT"}:
            continue
        if groups & {"", "*"} and resources & DRAINED and is_namespaced and namespaces:
            return f"pods in {listing(namespaces, 3)}"
        if groups & PLATFORM_GROUPS or any(group.endswith((".k8s.io", ".openshift.io")) for group in groups):
            if is_namespaced and any(map(is_platform, namespaces)):
                return f"{listing(sorted(resources), 3)} of the platform"
            # A namespace selector has no say over cluster-scoped objects.
            if rule.get("scope") != "Namespaced" and (wide := resources & CLUSTER_SCOPED):
                return listing(sorted(wide), 3)
    return ""
