"""All that changes from one minor release of OpenShift to the next. CONTRIBUTING.md says how to study a new one."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, NamedTuple

Release = tuple[int, int]


class AdminGate(NamedTuple):
    name: str
    topic: Literal["apis", "arm64", "mirrors", "own_rule"]
    """Every cluster gets a gate about `apis`. `own_rule` stands for one that a rule of its own foresees."""


CPU_LEVELS = {9: 2, 10: 3}
"""Of x86-64, by the major version of RHEL or CentOS Stream that needs it."""


@dataclass(frozen=True)
class Facts:
    """Each field ends with where to look it up. The repositories are under github.com/openshift."""

    kubernetes: int
    """The N of Kubernetes 1.N. See go.mod of cluster-kube-apiserver-operator."""
    skew: int
    """How many minor versions of Kubernetes a kubelet may be behind. See that operator's
    pkg/operator/kubeletversionskewcontroller/."""
    rhel: int
    """The major version under the nodes of a cluster that is updated to this release. See the release notes."""
    centos: int = 0
    """The same for OKD, which has CentOS Stream. Zero stands for Fedora."""
    _: KW_ONLY
    is_eus: bool = False
    """See channels/ of cincinnati-graph-data."""
    successors: tuple[Release, ...] = ()
    """Where they are not just the next number. The usual one comes first. See build-suggestions/ of
    cincinnati-graph-data."""
    admin_gates: tuple[AdminGate, ...] = ()
    """Those that guard the way out of this release. Run `git grep ack-X.Y` in cluster-version-operator,
    machine-config-operator and cluster-ingress-operator."""
    drops_early: tuple[str, ...] = ()
    """The APIs that this release is the first to lack, although their APIRequestCounts name a later one. Compare the
    text of the gate about APIs with Kubernetes' own list of removals."""
    drops_stored: tuple[tuple[str, str], ...] = ()
    """The CRDs that lose a version in which an earlier release stored objects, each with that version. See
    zz_generated.crd-manifests/ of api."""
    signed: tuple[str, ...] = ()
    """The scopes of the release's ClusterImagePolicy, below quay.io/openshift-release-dev. See manifests.rhel/ of
    cluster-update-keys."""
    oldest_boot_image: tuple[Release, tuple[int, int]] | None = None
    """With older boot images, the cluster cannot leave this release. As a release of OpenShift, and one of RHEL. See
    BootImageSkewLimit in pkg/controller/common/constants.go of machine-config-operator."""
    monitoring_keys: tuple[str, ...] = ()
    """Those that are new in cluster-monitoring-config, each with its whole path. See pkg/manifests/types.go of
    cluster-monitoring-operator."""
    user_monitoring_keys: tuple[str, ...] = ()
    """The same for user-workload-monitoring-config."""


_ALL_SIGNED = ("ocp-release", "ocp-v4.0-art-dev", "ocp-v5.0-art-dev")
_FROM_4_13 = ((4, 13), (9, 2))

TABLE: dict[Release, Facts] = {
    # Kubernetes, skew, RHEL, CentOS.
    (4, 1): Facts(13, 2, 8),
    (4, 2): Facts(14, 2, 8),
    (4, 3): Facts(16, 2, 8),
    (4, 4): Facts(17, 2, 8),
    (4, 5): Facts(18, 2, 8),
    (4, 6): Facts(19, 2, 8, is_eus=True),
    (4, 7): Facts(20, 2, 8),
    (4, 8): Facts(21, 2, 8, is_eus=True, admin_gates=(AdminGate("ack-4.8-kube-1.22-api-removals-in-4.9", "apis"),)),
    (4, 9): Facts(22, 1, 8),
    (4, 10): Facts(23, 2, 8, is_eus=True),
    (4, 11): Facts(24, 1, 8, admin_gates=(AdminGate("ack-4.11-kube-1.25-api-removals-in-4.12", "apis"),)),
    (4, 12): Facts(25, 2, 8, is_eus=True, admin_gates=(AdminGate("ack-4.12-kube-1.26-api-removals-in-4.13", "apis"),)),
    (4, 13): Facts(26, 1, 9, admin_gates=(AdminGate("ack-4.13-kube-1.27-api-removals-in-4.14", "apis"),)),
    (4, 14): Facts(27, 2, 9, is_eus=True),
    (4, 15): Facts(28, 1, 9, admin_gates=(AdminGate("ack-4.15-kube-1.29-api-removals-in-4.16", "apis"),)),
    (4, 16): Facts(29, 2, 9, 9, is_eus=True),
    (4, 17): Facts(30, 1, 9, 9),
    (4, 18): Facts(
        kubernetes=31,
        skew=2,
        rhel=9,
        centos=9,
        is_eus=True,
        admin_gates=(
            AdminGate("ack-4.18-kube-1.32-api-removals-in-4.19", "apis"),
            AdminGate("ack-4.18-aarch64-bootloader-4.19", "arm64"),
            AdminGate("ack-4.18-boot-image-opt-out-in-4.19", "own_rule"),
            AdminGate("ack-4.18-gateway-api-management-in-4.19", "own_rule"),
        ),
        monitoring_keys=("userWorkload.rulesWithoutLabelEnforcementAllowed",),
        user_monitoring_keys=(
            "namespacesWithoutLabelEnforcement",
            "prometheus.evaluationInterval",
            "prometheus.scrapeInterval",
            "thanosRuler.evaluationInterval",
        ),
    ),
    (4, 19): Facts(
        kubernetes=32,
        skew=1,
        rhel=9,
        centos=9,
        admin_gates=(AdminGate("ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20", "apis"),),
    ),
    (4, 20): Facts(
        kubernetes=33,
        skew=2,
        rhel=9,
        centos=10,
        is_eus=True,
        admin_gates=(AdminGate("ack-4.20-sigstore-in-4.21", "mirrors"),),
        drops_early=(
            "validatingadmissionpolicies.v1beta1.admissionregistration.k8s.io",
            "validatingadmissionpolicybindings.v1beta1.admissionregistration.k8s.io",
        ),
        monitoring_keys=("metricsServer.verbosity",),
    ),
    (4, 21): Facts(
        kubernetes=34,
        skew=1,
        rhel=9,
        centos=10,
        admin_gates=(AdminGate("ack-4.21-boot-image-opt-out-in-4.22", "own_rule"),),
        drops_stored=(("consoleplugins.console.openshift.io", "v1alpha1"),),
        signed=("ocp-release",),
    ),
    (4, 22): Facts(
        kubernetes=35,
        skew=2,
        rhel=9,
        centos=10,
        is_eus=True,
        successors=((5, 0), (4, 23)),
        signed=_ALL_SIGNED,
        oldest_boot_image=_FROM_4_13,
        monitoring_keys=("nodeExporter.collectors.ethtool.enabled",),
    ),
    # 4.23 and 5.0 are built from the same source, so what is new here is new in 5.0 too.
    (4, 23): Facts(
        kubernetes=36,
        skew=1,
        rhel=9,
        centos=10,
        successors=((5, 1),),
        signed=_ALL_SIGNED,
        oldest_boot_image=_FROM_4_13,
        monitoring_keys=(
            "kubeStateMetrics.additionalResourceLabels.labels",
            "kubeStateMetrics.additionalResourceLabels.resource",
            "nodeExporter.collectors.dmMultipath.enabled",
            "nodeExporter.collectors.interrupts.include",
            "nodeExporter.collectors.nvmeSubsystem.enabled",
            "nodeExporter.collectors.softirqs.enabled",
            "nodeExporter.collectors.zoneinfo.enabled",
            "prometheusK8s.remoteWrite.messageVersion",
        ),
        user_monitoring_keys=("prometheus.remoteWrite.messageVersion",),
    ),
    (5, 0): Facts(36, 1, 9, 10, signed=_ALL_SIGNED, oldest_boot_image=_FROM_4_13),
}


def newest_studied() -> Release:
    return max(TABLE)


def is_studied(release: Release) -> bool:
    return release in TABLE or release < min(TABLE)


def facts(release: Release) -> Facts:
    """For a release that has not been studied, they are a guess from the last one before it."""
    if release in TABLE:
        return TABLE[release]
    major, minor = release
    if release < min(TABLE):
        return Facts(minor if major == 3 else 12, 2, 7)
    last = max(known for known in TABLE if known < release)
    distance = minor - last[1] if major == last[0] else minor + 1
    # From 5.2 every third release is EUS, and the skew is just enough for a kubelet to stay on the last of those.
    return replace(
        TABLE[last],
        kubernetes=TABLE[last].kubernetes + distance,
        skew=1 + minor % 3,
        is_eus=minor % 3 == 2,
        successors=(),
        admin_gates=(),
        drops_early=(),
        monitoring_keys=(),
        user_monitoring_keys=(),
    )


def successors(release: Release) -> tuple[Release, ...]:
    """The usual one first."""
    return facts(release).successors or ((release[0], release[1] + 1),)


def twins(release: Release) -> list[Release]:
    """The releases that have its Kubernetes, itself among them."""
    kubernetes = facts(release).kubernetes
    return [known for known, its in TABLE.items() if its.kubernetes == kubernetes] if release in TABLE else [release]


def next_eus(release: Release) -> Release:
    following = successors(max(release, min(TABLE)))[0]
    while not facts(following).is_eus:
        following = successors(following)[0]
    return following
