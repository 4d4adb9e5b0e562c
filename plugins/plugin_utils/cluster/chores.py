"""What an administrator does with `oc` on an ordinary cluster, and does another way on a hosted or managed one.

The texts follow the hostedclusterconfigoperator of openshift/hypershift, openshift/managed-cluster-validating-webhooks
and Azure/ARO-RP.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from ..base.objects import is_payload

SRE_NAMESPACES = re.compile(
    r"default|dedicated-admin|openshift|(kube|redhat)-.+"
    r"|openshift-(addon|aws-vpce|backplane|cloud-ingress|custom-domains|deployment-validation|managed|must-gather"
    r"|observability|ocm-agent|osd|rbac-permissions|route-monitor|security|splunk-forwarder|sre|validation|velero)(-.+)?"
)
CUSTOMERS_OWN = re.compile(r"configmaps?/user-workload-monitoring-config|ingresscontrollers?\b.*")
"""As `kind/name`, in Red Hat's namespaces."""
HOSTED_NAMESPACES = re.compile(
    r"openshift-(cluster-version|machine-config-operator|operator-lifecycle-manager|cloud-credential-operator)"
)
"""A hosted cluster has them, but their pods are on the management cluster."""
WITH_A_SUBCOMMAND = ("set", "rollout", "policy", "certificate")
LOOKING = ("get", "describe", "logs", "inspect", "must-gather", "whoami", "top", "release")
THERE = "on the management cluster"
MANAGER = "OpenShift Cluster Manager"
SUPPORT = f"Use {MANAGER}, or open a support case."
AZURE_SUPPORT = "open a support request in the Azure portal"


class Chore(NamedTuple):
    """Each text takes the place of a fix or a command. Where there is none, the owner can do it as anywhere else."""

    hosted: str = ""
    dedicated: str = ""
    """On ROSA and OSD."""
    aro: str = ""
    kinds: str = ""
    """A pattern for the kinds that it writes, in each spelling that `oc` takes."""
    rules: tuple[str, ...] = ()
    """Those whose remedy asks for it in words."""
    is_whole: bool = False
    """The text is all that the owner has to do, so the rule's own words go."""


def _configuration(field: str, kinds: str, dedicated: str = "", *rules: str) -> Chore:
    hosted = f"This cluster refuses that change. Make it in spec.configuration.{field} of the HostedCluster, {THERE}."
    return Chore(hosted, dedicated and f"Red Hat manages the {dedicated}. {SUPPORT}", kinds=kinds, rules=rules)


START = Chore(
    f"Start the update in spec.release.image of the HostedCluster {THERE}, and then in each of its NodePools.",
    f"Schedule the update in {MANAGER}, which lists the releases that this cluster can take.",
)
WITHDRAW = Chore(
    f"To withdraw the request, put the present release back in spec.release.image of the HostedCluster, {THERE}.",
    f"To withdraw the request, cancel the update in {MANAGER}. If it has begun, open a support case.",
)
NODES = Chore(
    dedicated="Red Hat runs the nodes of this cluster. For any work on a node, open a support case.",
    aro=f"Microsoft and Red Hat run the nodes of this cluster. For any work on a node, {AZURE_SUPPORT}.",
    kinds="nodes",
)
CONTROL_PLANE = Chore(f"That component runs {THERE}, in the namespace of the hosted control plane. Do it there.")
PLATFORM = Chore(
    f"The control plane and many operators run {THERE}. If nothing here explains the fault, assess that cluster.",
    "Red Hat runs this cluster's platform. Unless the cause is something of your own, open a support case.",
    f"Microsoft and Red Hat run this cluster's platform. Unless the cause is something of your own, {AZURE_SUPPORT}.",
    rules=(
        *("operator_degraded", "operator_not_upgradeable", "pool_degraded", "update_refused", "update_stuck"),
        *("boot_image_skew", "csr_pending", "etcd_unhealthy", "node_not_ready"),
    ),
)
CHORES = (
    _configuration("apiServer", r"apiservers?(\.config.*)?", "APIServer"),
    _configuration("authentication", r"authentications?\.config.*"),
    _configuration("featureGate", r"featuregates?(\..*)?"),
    _configuration("image", r"images?\.config.*", "", "registry_policy"),
    _configuration("ingress", r"ingress(es)?\.config.*", "Ingress configuration"),
    _configuration("network", r"networks?\.config.*", "Network configuration"),
    _configuration("oauth", r"oauths?(\.config.*)?"),
    _configuration("proxy", r"prox(y|ies)(\..*)?", "Proxy"),
    _configuration("scheduler", r"schedulers?(\..*)?", "Scheduler"),
    Chore(
        f"Make that change {THERE}: spec.configuration and spec.additionalTrustBundle of the HostedCluster name the "
        "ConfigMaps, which are in its namespace.",
        f"Red Hat manages the Proxy, so change the Proxy's certificates in {MANAGER}.",
        rules=("trusted_ca",),
    ),
    Chore(
        f"This cluster refuses that change. Make it in spec.imageContentSources of the HostedCluster, {THERE}.",
        kinds=r"image(digest|tag)mirrorsets?(\..*)?|imagecontentsourcepolic(y|ies)(\..*)?",
    ),
    Chore(
        f"The nodes take their configuration from spec.config of their NodePool. Make that change there, {THERE}.",
        kinds=r"(machine|kubelet|containerruntime)config(pool)?s?(\..*)?|mcp?|nodes\.config.*",
    ),
    Chore(
        f"The machines belong to NodePools. Make that change there, {THERE}.",
        f"Red Hat manages the machines. Change the machine pool in {MANAGER}, or open a support case.",
        kinds=r"machine(set|healthcheck)?s?(\..*)?|(cluster|machine)autoscalers?(\..*)?",
    ),
    Chore(
        dedicated=f"Red Hat manages the ClusterVersion. {SUPPORT}",
        kinds=r"clusterversions?(\..*)?",
        rules=("cluster_version_overrides",),
        is_whole=True,
    ),
    Chore(
        dedicated="Red Hat manages the API servers, so open a support case.",
        kinds=r"(kube|openshift)apiservers?(\..*)?",
        is_whole=True,
    ),
    Chore(
        dedicated=f"Red Hat manages the annotation. Schedule the update in {MANAGER}, which has you update the "
        "cluster's cloud roles first, and then sets it.",
        aro="Azure sets the annotation once it has checked the cluster's identities. Ask it to with az aro update and "
        "its option --upgradeable-to.",
        kinds=r"cloudcredentials?(\..*)?",
        rules=("cloud_credentials",),
        is_whole=True,
    ),
    Chore(dedicated=f"Red Hat manages the network plugin, so start that in {MANAGER}.", rules=("openshift_sdn",)),
    NODES._replace(aro=""),
    PLATFORM,
)
ADMIN_ACKS = Chore(
    dedicated=f"Red Hat manages the acknowledgements. Do what the gate asks, and acknowledge it in {MANAGER} as you "
    "schedule the update.",
    is_whole=True,
)
PULL_SECRET = Chore(
    f"The pull secret is a copy. Change the Secret that spec.pullSecret of the HostedCluster names, {THERE}."
)
IN_OPENSHIFT_CONFIG = {"admin-acks": ADMIN_ACKS, "pull-secret": PULL_SECRET}
NOT_THE_CUSTOMERS = "Red Hat runs the HostedCluster and the NodePools that set this. " + SUPPORT
"""On ROSA with a hosted control plane, in place of a text that sends the owner to the management cluster."""


def channel(name: str) -> Chore:
    return Chore(
        f"Set spec.channel of the HostedCluster to {name}, {THERE}.",
        f"Red Hat manages the ClusterVersion, so choose the channel and the release in {MANAGER}.",
    )


def of_write(kind: str, name: str, namespace: str) -> list[Chore]:
    """The more particular come first."""
    found = [chore for chore in CHORES if re.fullmatch(chore.kinds, kind.lower()) and kind]
    if namespace == "openshift-config" and name in IN_OPENSHIFT_CONFIG:
        found.append(IN_OPENSHIFT_CONFIG[name])
    if (is_payload(namespace) or SRE_NAMESPACES.fullmatch(namespace)) and not CUSTOMERS_OWN.fullmatch(f"{kind}/{name}"):
        found.append(Chore(dedicated=f"Red Hat manages the namespace {namespace}. {SUPPORT}"))
    return found


def of_command(arguments: Sequence[str]) -> list[Chore]:
    """For the arguments as `Command.oc` lays them out."""
    program, *rest = arguments
    if program != "oc":
        return [] if program == "virtctl" else [NODES]
    words = [word for word in takewhile(lambda word: not word.startswith("-"), rest) if word != "adm"]
    verb, *operands = words or [""]
    namespace = next((value for option, value in pairwise(rest) if option == "-n"), "")
    if verb == "upgrade":
        if operands[:1] == ["channel"]:
            return [channel("".join(operands[1:2]))]
        return [WITHDRAW] if "--clear" in rest else [START] if any(w.startswith("--to") for w in rest) else []
    if verb in ("debug", "drain"):
        return [NODES]
    kind, _, name = "/".join(operands[verb in WITH_A_SUBCOMMAND :]).partition("/")
    is_about_pods = verb == "logs" or kind in ("pod", "pods", "deployment", "deployments")
    elsewhere = [CONTROL_PLANE] if is_about_pods and HOSTED_NAMESPACES.fullmatch(namespace) else []
    if verb in LOOKING:
        return elsewhere
    # Customers do keep workloads in `default`, and Red Hat's webhooks let them.
    return [*elsewhere, *of_write(kind, name, "" if namespace == "default" else namespace)]


def of_rule(rule: str) -> list[Chore]:
    return [chore for chore in CHORES if rule in chore.rules]
