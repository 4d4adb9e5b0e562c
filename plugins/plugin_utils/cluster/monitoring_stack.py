"""Whether the cluster has a monitoring stack, and where it answers."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar
from urllib.parse import urlencode

from ..base.conditions import conditions_in, of_type
from ..base.objects import Json, dig
from ..model import variables
from ..model.reads import Endpoint, Metrics, Resource
from ..model.snapshot import Snapshot
from ..model.variables import Variable, by_name
from .kinds.cluster_operators import OPERATORS

T = TypeVar("T")
URL = "remediation_monitoring_url"
NAMESPACE, ROUTE_NAME = "openshift-monitoring", "thanos-querier"
HOST = re.compile(r"[\w.-]+(:\d+)?", re.ASCII)


def _url(value: Any) -> str:
    url = variables.url(value)
    if url.query:
        raise ValueError("has a query. Give the address that /api/v1/query is under")
    if url.scheme == "http" and not variables.is_loopback(url.hostname or ""):
        raise ValueError("is plain HTTP, which is allowed only on loopback. Use https, or a port-forward")
    return url._replace(path=re.sub(r"(/api(/v1(/\w+)?)?)?/*$", "", url.path, count=1)).geturl()


def _hosts(route: Json) -> list[str]:
    routers = dig(route, "status", "ingress", default=())
    admitting = (router for router in routers if not of_type(conditions_in(router), "Admitted").is_false)
    return list(dict.fromkeys(filter(HOST.fullmatch, (str(router.get("host") or "") for router in admitting))))


def _bundle(config_map: Json) -> str:
    return str(dig(config_map, "data", "ca-bundle.crt", default=""))


OPTION = by_name(
    Variable(
        URL,
        _url,
        "",
        "The address of [the cluster's monitoring](rules/monitoring.md#reaching-the-monitoring), such as a forwarded "
        "port",
        "cluster",
        if_unset="The route of Thanos",
        type="str",
    )
)
ROUTE = Resource(
    f"route {NAMESPACE}/{ROUTE_NAME}",
    (f"/apis/route.openshift.io/v1/namespaces/{NAMESPACE}/routes",),
    ROUTE_NAME,
    optional=True,
    keep=_hosts,
)
INGRESS_CA = Resource(
    "configmap openshift-config-managed/default-ingress-cert",
    ("/api/v1/namespaces/openshift-config-managed/configmaps",),
    "default-ingress-cert",
    optional=True,
    keep=_bundle,
)
RESOURCES: tuple[Resource[Any], ...] = (ROUTE, INGRESS_CA, OPERATORS)
# Thanos asks for the first up to 4.14, and for the second since.
PERMISSIONS = ("get:namespaces", f"get:prometheuses.monitoring.coreos.com/api=k8s@{NAMESPACE}")


def ingress_ca(snapshot: Snapshot) -> str:
    return "" if snapshot.failure(INGRESS_CA) else snapshot.one(INGRESS_CA) or ""


def _endpoint(snapshot: Snapshot) -> Endpoint:
    if url := snapshot.options.get(URL):
        return Endpoint((url,), ingress_ca(snapshot))
    if any(map(snapshot.failure, RESOURCES)):
        return Endpoint()
    if hosts := snapshot.one(ROUTE):
        return Endpoint(tuple(f"https://{host}" for host in hosts), ingress_ca(snapshot))
    obstacle = f"the route {NAMESPACE}/{ROUTE_NAME} is missing, or no router has admitted it"
    return Endpoint(obstacle=obstacle if _is_installed(snapshot) else "")


def _is_installed(snapshot: Snapshot) -> bool:
    has_operator = any(operator.name == "monitoring" for operator in snapshot.items(OPERATORS))
    return has_operator or (not snapshot.failure(ROUTE) and snapshot.is_served(ROUTE))


def metrics(snapshot: Snapshot, label: str, path: str, keep: Callable[[Any], T], *saved: str) -> Metrics[T]:
    return Metrics(label, _endpoint(snapshot), path, keep, saved)


def query(snapshot: Snapshot, label: str, promql: str, keep: Callable[[Any], T], *saved: str) -> Metrics[T]:
    return metrics(snapshot, label, _path_of(promql), keep, *saved)


@cache
def _path_of(promql: str) -> str:
    return f"/api/v1/query?{urlencode({'query': promql})}"


def answer(snapshot: Snapshot, read: Metrics[T]) -> T | None:
    """None on a cluster that has no monitoring. Raises UnreadError where it has, or may have, and did not answer."""
    if snapshot.failure(read):
        # A gather lacks the answer whether or not there was anything to ask.
        is_lacking = snapshot.resources[read.key].cause == "not_gathered"
        return None if is_lacking and not _is_installed(snapshot) else snapshot.one(read)
    if not snapshot.is_served(read):
        for resource in RESOURCES:
            snapshot.items(resource)
    return snapshot.one(read)


def data_of(reply: Json) -> Json:
    if reply["status"] != "success":
        raise ValueError("The request failed.")
    return dict(reply["data"])


def alerts(snapshot: Snapshot, keep: Callable[[Json], T]) -> Metrics[T]:
    saved = ("monitoring/prometheus/rules.json", "monitoring/alerts.json")
    return metrics(snapshot, "the alerts", "/api/v1/alerts", keep, *saved)


def alerts_in(reply: Json) -> list[Json]:
    """A server lists the alerts, and a gather the rules that have them."""
    data = data_of(reply)
    rules = (rule for group in data.get("groups") or () for rule in group.get("rules") or ())
    listed = [alert for rule in rules for alert in rule.get("alerts") or ()] if "groups" in data else data["alerts"]
    return list(listed or ())
