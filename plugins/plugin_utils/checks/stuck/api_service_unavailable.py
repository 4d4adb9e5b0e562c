"""An aggregated API does not answer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...cluster.diagnosis import workloads
from ..toolkit import (
    Command,
    Condition,
    Finding,
    Inquiry,
    Json,
    Resource,
    Trace,
    Traced,
    condition_of,
    dig,
    is_payload,
    key_of,
    name_of,
    traced_finding,
)


class ApiService(NamedTuple):
    name: str
    service: str
    available: Condition


def _unavailable(item: Json) -> ApiService | None:
    available, service = condition_of(item, "Available"), dig(item, "spec", "service")
    is_down = service and not available.is_true
    return ApiService(name_of(item), key_of({"metadata": service}), available) if is_down else None


SERVICES = Resource(
    "apiservices", ("/apis/apiregistration.k8s.io/v1/apiservices",), keep=_unavailable, usable_in_part=True
)


class ApiServiceUnavailable(Traced):
    id = "api_service_unavailable"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/KubeAggregatedAPIErrors.md"
    effect = "advice"
    impact = "API discovery fails for every client, and the deletion of a namespace cannot finish."
    resources = (SERVICES,)

    def investigate(self, inquiry: Inquiry) -> Iterator[Finding]:
        for item in inquiry.snapshot.items(SERVICES):
            namespace, _, name = item.service.partition("/")
            said = item.available.as_evidence() if item.available else ["The APIService has never been available."]
            found = Trace(said).then(workloads.behind(inquiry, namespace, name))
            is_abandoned = item.available.reason == "ServiceNotFound" or found.root == f"Service {item.service}"
            if is_abandoned and not is_payload(namespace):
                found = found.with_cure_from(_removal(item))
            elif not found.cause:
                found = found.with_cure_from(_of_the_network(item))
            finding = traced_finding(inquiry, item.name, "This aggregated API is not available.", found)
            yield replace(finding, namespaces=(namespace,))


def _removal(item: ApiService) -> Trace:
    return Trace(
        remedy=f"Install the product behind the Service {item.service} again, or remove its APIService.",
        commands=[
            Command.oc("To save a copy, keep the output of", "get apiservice", item.name, "-o", "yaml"),
            Command.oc("If the product was uninstalled on purpose, run", "delete apiservice", item.name),
        ],
    )


def _of_the_network(item: ApiService) -> Trace:
    """None of the server's pods is known to be failing."""
    remedy = (
        f"Repair the Service {item.service}: check that it selects ready pods, that no NetworkPolicy keeps the control "
        "plane from them, and that the APIService's caBundle fits their certificate."
    )
    namespace, _, name = item.service.partition("/")
    return Trace(
        remedy=remedy, commands=[Command.oc("To see its endpoints, run", "describe service", name, "-n", namespace)]
    )


RULE = ApiServiceUnavailable()
