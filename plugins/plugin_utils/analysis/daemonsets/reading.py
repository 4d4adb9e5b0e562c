"""DaemonSets, their pods, nodes and namespaces, cut down to what placement depends on."""

import json

from ...base.objects import Json, account_of, annotations_of, dig, labels_of, name_of, namespace_of
from ...model.snapshot import Resource
from .privileges import fitting_scc

COLLECTIONS = ("/apis/apps/v1/daemonsets", "/apis/extensions/v1beta1/daemonsets")
PROJECT_SELECTOR = "openshift.io/node-selector"
KUBE_SELECTOR = "scheduler.alpha.kubernetes.io/node-selector"
RETRY_MARK = "remediation.ocp-upgrade/retry"


def _metadata(item: Json, *annotations: str) -> Json:
    kept = {key: value for key, value in annotations_of(item).items() if key in annotations}
    return {"name": name_of(item), "namespace": namespace_of(item), "uid": item["metadata"]["uid"], "annotations": kept}


def _is_leaving(item: Json) -> bool:
    return bool(dig(item, "metadata", "deletionTimestamp"))


def _required_terms(spec: Json) -> list[Json] | None:
    path = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
    return None if (terms := dig(spec, *path)) is None else list(terms)


def _daemon_set(item: Json) -> Json | None:
    spec = dig(item, "spec", "template", "spec", default={})
    brief = {
        "metadata": _metadata(item, RETRY_MARK),
        **{field: spec.get(field) for field in ("nodeName", "nodeSelector", "tolerations", "hostNetwork")},
        "terms": _required_terms(spec),
        "account": account_of(spec),
        "scc": fitting_scc(spec),
        "selects_all": dig(item, "spec", "selector") == {},
        "desired": dig(item, "status", "desiredNumberScheduled") if dig(item, "status", "observedGeneration") else None,
    }
    return None if _is_leaving(item) else brief


def _owner(pod: Json) -> str:
    references = dig(pod, "metadata", "ownerReferences", default=[])
    if not references and (creator := annotations_of(pod).get("kubernetes.io/created-by")):
        # Before 3.6 this annotation is all that names the owner.
        try:
            references = [dig(json.loads(creator), "reference")]
        except (ValueError, RecursionError):
            return ""
    return next((str(owner.get("uid")) for owner in references if dig(owner, "kind") == "DaemonSet"), "")


def _daemon_pod(pod: Json) -> Json | None:
    if not (owner := _owner(pod)):
        return None
    # From 4.1 the scheduler binds the pod, which until then names its node only in its affinity.
    fields = [field for term in _required_terms(pod["spec"]) or () for field in term.get("matchFields") or ()]
    conditions = dig(pod, "status", "conditions", default=[])
    return {
        "owner": f"{namespace_of(pod)}/{owner}",
        "name": name_of(pod),
        "node": dig(pod, "spec", "nodeName") or next((name for f in fields for name in f.get("values") or ()), ""),
        "nodeSelector": dig(pod, "spec", "nodeSelector", default={}),
        "phase": dig(pod, "status", "phase"),
        "unschedulable": any(condition.get("reason") == "Unschedulable" for condition in conditions),
    }


def _node(node: Json) -> Json | None:
    brief = {"name": name_of(node), "labels": labels_of(node), "taints": dig(node, "spec", "taints", default=[])}
    return None if _is_leaving(node) else brief


def _namespace(item: Json) -> Json | None:
    return None if _is_leaving(item) else {"metadata": _metadata(item, PROJECT_SELECTOR, KUBE_SELECTOR)}


DAEMON_SETS = Resource("daemonsets", COLLECTIONS, keep=_daemon_set, piecemeal=True)
PODS = Resource("pods of daemonsets", ("/api/v1/pods",), keep=_daemon_pod, large=True)
NODES = Resource("nodes with their taints", ("/api/v1/nodes",), keep=_node)
NAMESPACES = Resource("namespaces with their selectors", ("/api/v1/namespaces",), keep=_namespace, piecemeal=True)
SCHEDULER = Resource(
    "the scheduler's configuration", ("/apis/config.openshift.io/v1/schedulers",), "cluster", optional=True
)
