"""Where an Insights archive keeps each kind, and what the operator has done to it.

It follows `pkg/gatherers/clusterconfig` of openshift/insights-operator.
"""

from typing import Literal, NamedTuple

from ...base.paths import Collection

Alteration = Literal["", "masked", "spec_only"]
"""Some values are replaced by x's or left out, or nothing is kept but the name and the spec."""


class Stored(NamedTuple):
    files: tuple[str, ...]
    """Globs."""
    gatherer: str = ""
    """The one that lists them all. Empty where the operator takes only some."""
    alteration: Alteration = ""


def _in(folder: str, gatherer: str = "", alteration: Alteration = "") -> Stored:
    """Older operators leave out the folder for the namespace."""
    return Stored((f"{folder}/*.json", f"{folder}/*/*.json"), gatherer, alteration)


def _one(name: str, gatherer: str, alteration: Alteration = "") -> Stored:
    return Stored((f"config/{name}.json",), gatherer, alteration)


OF_OPERATORS = "config/clusteroperator"
REGISTRY = "imageregistry.operator.openshift.io"
BY_KIND = {
    "apiservers.config.openshift.io": _one("apiserver", "cluster_apiserver"),
    "authentications.config.openshift.io": _one("authentication", "authentication"),
    "clusterversions.config.openshift.io": _one("version", "version", "masked"),
    "featuregates.config.openshift.io": _one("featuregate", "feature_gates"),
    "images.config.openshift.io": _one("image", "image"),
    "infrastructures.config.openshift.io": _one("infrastructure", "infrastructures", "masked"),
    "ingresses.config.openshift.io": _one("ingress", "ingress"),
    "networks.config.openshift.io": _one("network", "networks"),
    "oauths.config.openshift.io": _one("oauth", "oauths"),
    "proxies.config.openshift.io": _one("proxy", "proxies", "masked"),
    "schedulers.config.openshift.io": _in("config/schedulers", "schedulers"),
    "clusteroperators.config.openshift.io": Stored((f"{OF_OPERATORS}/*.json",), "operators"),
    f"configs.{REGISTRY}": Stored((f"{OF_OPERATORS}/{REGISTRY}/config/*.json",), "image_registries", "masked"),
    f"imagepruners.{REGISTRY}": Stored((f"{OF_OPERATORS}/{REGISTRY}/imagepruner/*.json",), "image_pruners"),
    "nodes": Stored(("config/node/*.json",), "nodes", "masked"),
    "machineconfigpools.machineconfiguration.openshift.io": _in("config/machineconfigpools", "machine_config_pools"),
    "containerruntimeconfigs.machineconfiguration.openshift.io": _in(
        "config/containerruntimeconfigs", "container_runtime_configs"
    ),
    "kubeletconfigs.machineconfiguration.openshift.io": _in("config/kubeletconfigs", "kubeletconfigs"),
    "machinesets.machine.openshift.io": _in("machinesets", "machine_sets", "masked"),
    "machines.machine.openshift.io": _in("config/machines", "machines", "masked"),
    "machinehealthchecks.machine.openshift.io": _in("config/machinehealthchecks", "machine_healthchecks"),
    "storageclasses.storage.k8s.io": _in("config/storage/storageclasses", "storage_classes"),
    **{
        f"{kind}webhookconfigurations.admissionregistration.k8s.io": _in(
            f"config/{kind}webhookconfigurations", f"{kind}_webhook_configurations", "masked"
        )
        for kind in ("mutating", "validating")
    },
    # The first 5,000, but for those with a valid certificate.
    "certificatesigningrequests.certificates.k8s.io": _in("config/certificatesigningrequests", "", "masked"),
    # Those that a pool or a node uses, without their files.
    "machineconfigs.machineconfiguration.openshift.io": _in("config/machineconfigs", "", "masked"),
    # The first 100 in openshift-*.
    "poddisruptionbudgets.policy": _in("config/pdbs"),
    # Those that crash in openshift-*, and the unhealthy ones of an unhealthy operator.
    "pods": Stored(("config/pod/*/*.json", "conditional/namespaces/*/pods/*/*.json"), "", "masked"),
    "persistentvolumes": _in("config/persistentvolumes"),
    "securitycontextconstraints.security.openshift.io": _in("config/securitycontextconstraint"),
    # Without their status.
    "subscriptions.operators.coreos.com": _in("config/subscriptions", "", "masked"),
}
# The folder of an operator's settings is named for the kind, and these do not make their plural with an s.
SINGULARS = {"dnses": "dns"}


def stored(kind: Collection) -> Stored:
    if kind.kind in BY_KIND:
        return BY_KIND[kind.kind]
    if kind.group.endswith("operator.openshift.io"):
        folder = f"{OF_OPERATORS}/{kind.group}/{SINGULARS.get(kind.plural, kind.plural.removesuffix('s'))}"
        return _in(folder, "", "spec_only")
    # A few add-ons' objects lie as in a must-gather.
    below = f"{kind.group}/{kind.plural}/*.json"
    return Stored((f"cluster-scoped-resources/{below}", f"namespaces/*/{below}") if kind.group else (), "", "masked")
