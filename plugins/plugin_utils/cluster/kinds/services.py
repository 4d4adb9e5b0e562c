"""Services, as far as a diagnosis follows them."""

from typing import NamedTuple

from ...base.excerpts import as_one_line
from ...base.objects import Json, annotations_of, dig, name_of, namespace_of, text_map
from ...model.reads import Resource

PREFIXES = ("service.beta.openshift.io", "service.alpha.openshift.io")


class Service(NamedTuple):
    namespace: str
    name: str
    selector: dict[str, str]
    ports: list[int]
    addresses: list[str]
    is_headless_and_local: bool
    """With internalTrafficPolicy Local, and no cluster IP for that to apply to."""
    serving_secret: str
    """The Secret that service-ca is asked to make for it."""
    signing_error: str

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"


def _service(item: Json) -> Service:
    spec, annotations = item.get("spec") or {}, annotations_of(item)
    secret, error = (
        str(next(filter(None, (annotations.get(f"{prefix}/{key}") for prefix in PREFIXES)), ""))
        for key in ("serving-cert-secret-name", "serving-cert-generation-error")
    )
    balanced = (entry.get("ip") for entry in dig(item, "status", "loadBalancer", "ingress", default=()))
    addresses = [spec.get("clusterIP"), *(spec.get("externalIPs") or ()), *balanced]
    return Service(
        namespace_of(item),
        name_of(item),
        text_map(spec.get("selector")),
        [int(port[key]) for port in spec.get("ports") or () for key in ("port", "nodePort") if port.get(key)],
        [str(address) for address in addresses if address],
        spec.get("internalTrafficPolicy") == "Local" and spec.get("clusterIP") in (None, "", "None"),
        secret,
        as_one_line(error),
    )


SERVICES = Resource("services", ("/api/v1/services",), keep=_service, usable_in_part=True)
