"""From a value in the message of a platform's pod to the user's object that has it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...base.objects import Json, dig, is_payload, is_platform, name_of
from ...base.text import listing
from ...model.findings import Command
from ...model.reads import Resource
from ..kinds.namespaces import NAMESPACES
from ..kinds.nodes import NODES
from ..kinds.services import SERVICES
from .inquiry import Inquiry
from .trace import NAME, Scene, Trace

NETWORK_KINDS = r"service|network ?policy|egress ?firewall|egress ?qos|egress ?service|endpointslice|route|ingress"
# As a key, as Go prints an object, and as the router names a route's files. Each gives a kind, a namespace and a name.
NAMINGS = (
    rf"(?i)\b(?P<kind>{NETWORK_KINDS}|servicemonitor|podmonitor|prometheusrule|alertmanagerconfig)\b[ :=\"']{{1,4}}"
    rf"(?P<namespace>{NAME})/(?P<name>{NAME})",
    rf"&(?:v1\.)?(?P<kind>[A-Z]\w{{1,60}})\{{ObjectMeta:\{{(?P<name>{NAME})  (?P<namespace>{NAME}) ",
    rf"/(?P<kind>route)r/(?:ca)?certs/(?P<namespace>{NAME}):(?P<name>{NAME})\.pem",
    rf"(?i)(?P<kind>)\bbe_(?:http|edge_http|secure|tcp):(?P<namespace>{NAME}):(?P<name>{NAME})",
)
# Only such a line says why a container has ended.
FATAL = re.compile(r"last output was|^Log of \S+: (?:F\d{4} |panic|.{0,200}(?:ALERT|(?i:fatal)))")
PORT_TAKEN = r":(\d{2,5})\]?:? (?:bind: )?[Aa]ddress (?:already )?in use"


class Router(NamedTuple):
    name: str
    certificate: str


def _router(item: Json) -> Router:
    return Router(name_of(item), str(dig(item, "spec", "defaultCertificate", "name", default="")))


ROUTERS = Resource(
    "ingresscontrollers",
    ("/apis/operator.openshift.io/v1/namespaces/openshift-ingress-operator/ingresscontrollers",),
    optional=True,
    keep=_router,
    usable_in_part=True,
)


def in_scene(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if scene.pod and is_payload(scene.pod.namespace):
        yield from _default_certificate(inquiry, scene)
        yield from _port_holder(inquiry, scene)
        for line in filter(FATAL.search, scene.text.split("\n")):
            yield from _named(inquiry, line)
            yield from _service(inquiry, line)


def _default_certificate(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    if not scene.pod or not (
        line := scene.line(r"(?i)(?:unable to load|inconsisten).*/default\.pem|/default\.pem.*(?:weak|small|unable)")
    ):
        return
    for router in inquiry.look(ROUTERS):
        if router.certificate and scene.pod.workload[1] == f"router-{router.name}":
            title = f"Secret openshift-ingress/{router.certificate}"
            load = ("-n", "openshift-ingress", "--from-file=tls.crt", "--from-file=tls.key")
            yield Trace(
                [f"default.pem is the {title}, which the IngressController {router.name} names."],
                f"The router cannot load the certificate in the {title}.",
                "Have the certificate and its whole chain issued again, with SHA-256 and keys of 2048 bits or more. "
                "Keep the old router pods, which still serve.",
                title,
                (f"ingress_certificate:openshift-ingress-operator/{router.name}",),
                commands=[Command.oc("To load the new files, run", "set data", f"secret/{router.certificate}", *load)],
                decisive=line,
            )


def _port_holder(inquiry: Inquiry, scene: Scene) -> Iterator[Trace]:
    """A pod that declares a port which is taken is not scheduled. One that does not declare it crashes."""
    if not (pod := scene.pod) or not (line := scene.line(rf"{PORT_TAKEN}|didn't have free ports")):
        return
    ports = {*map(int, scene.find(PORT_TAKEN))} or {port.number for port in pod.demands.host_ports}
    selects = pod.particulars.needs.constraints.selects
    nodes = (
        [own]
        if (own := pod.node or pod.pinned_to)
        else [n.name for n in inquiry.look(NODES) if selects(n.name, n.labels)]
    )
    for other in (other for node in nodes if ports for other in inquiry.pods_on(node)):
        shared = ports & {port.number for port in other.demands.host_ports}
        if shared and not other.has_ended and (other.namespace, other.workload) != (pod.namespace, pod.workload):
            kind, name = other.workload
            yield Trace(
                [],
                f"The pod {other.key} holds the port {min(shared)} on {other.node}.",
                f"Give the {kind or 'pod'} {other.namespace}/{name} another port, or keep it off the node.",
                f"{kind or 'pod'} {other.namespace}/{name}",
                commands=[
                    Command.oc("To change it, run", "edit", f"{(kind or 'pod').lower()}/{name}", "-n", other.namespace)
                ],
                decisive=line,
            )
            return


def _named(inquiry: Inquiry, line: str) -> Iterator[Trace]:
    for found in filter(None, (re.search(naming, line.replace("\\", "")) for naming in NAMINGS)):
        namespace = found["namespace"]
        if not is_platform(namespace) and any(space.name == namespace for space in inquiry.look(NAMESPACES)):
            yield _choked_on(found["kind"].replace(" ", "") or "route", namespace, found["name"].rstrip(".-"), line)


def _service(inquiry: Inquiry, line: str) -> Iterator[Trace]:
    """A firewall rule that cannot be written has a Service's port and address, and not its name."""
    if not (port := re.search(r"--dport (\d{1,5})", line)):
        return
    own = [s for s in inquiry.look(SERVICES) if int(port[1]) in s.ports and not is_platform(s.namespace)]
    addresses = set(re.findall(r"-d (\S+)", line))
    exact = [s for s in own if addresses & {*s.addresses} or ("<nil>" in addresses and s.is_headless_and_local)]
    if len(suspects := exact or own) == 1 or exact:
        service = suspects[0]
        found = Trace([f"The Service {service.key} has the port {port[1]}."])
        if service.is_headless_and_local:
            found = Trace(
                [*found.evidence, "It has internalTrafficPolicy: Local, and no cluster IP for that to apply to."]
            )
        yield found.then(_choked_on("Service", service.namespace, service.name, line))
    elif suspects:
        yield Trace([f"These Services have the port {port[1]}: {listing((s.key for s in suspects), 5)}."])


def _choked_on(kind: str, namespace: str, name: str, line: str) -> Trace:
    title, where = f"{kind} {namespace}/{name}", (f"{kind.lower()}/{name}", "-n", namespace)
    return Trace(
        [],
        f"The message points to the {title}, which the component seems unable to handle.",
        f"Correct the {title}, or save a copy and delete it until the update is over. The pod then starts by itself.",
        title,
        (f"route_certificate:{namespace}/{name}",) if kind.lower() == "route" else (),
        commands=[Command.oc("To change it, run", "edit", *where)],
        decisive=line,
    )
