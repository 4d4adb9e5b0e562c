"""An aggregated API does not answer."""

from collections.abc import Iterator
from typing import NamedTuple

from ..toolkit import Condition, Explained, Finding, Json, Resource, Snapshot, condition_of, dig, key_of, name_of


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


class ApiServiceUnavailable(Explained):
    id = "api_service_unavailable"
    source = "https://github.com/openshift/runbooks/blob/master/alerts/cluster-monitoring-operator/KubeAggregatedAPIErrors.md"
    effect = "advice"
    impact = "API discovery fails for every client, and the deletion of a namespace cannot finish."
    resources = (SERVICES,)

    def decide(self, snapshot: Snapshot) -> Iterator[Finding]:
        for item in snapshot.items(SERVICES):
            remedy = (
                f"Repair the Service {item.service}. If its product was uninstalled, back up and delete the APIService."
            )
            evidence = item.available.as_evidence() if item.available else ["The APIService has never been available."]
            yield Finding(
                object=item.name,
                summary="This aggregated API is not available.",
                evidence=evidence,
                changes=[],
                remedy=remedy,
                namespaces=(item.service.partition("/")[0],),
            )


RULE = ApiServiceUnavailable()
