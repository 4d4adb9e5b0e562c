"""How far kubelets may fall behind the control plane."""

import re

from ...base.versions import Release, Upgrade, kubernetes_minor
from ..kinds.nodes import Node

FIRST_TO_CHECK = (4, 8)
KUBERNETES_ALLOWS = 2


def kubelet_minor(node: Node) -> int | None:
    """The N of its Kubernetes 1.N."""
    match = re.match(r"v?1\.(\d{1,3})\b", node.kubelet_version)
    return int(match[1]) if match else None


def _allowed_skew(release: Release) -> int:
    """Just enough for them to stay on the last EUS release: every second one of 4, and every third from 5.2."""
    major, minor = release
    if release <= FIRST_TO_CHECK:
        return KUBERNETES_ALLOWS
    return 2 - minor % 2 if major == 4 else 1 + minor % 3


def last_release_for(kubelet: int, upgrade: Upgrade) -> Release | None:
    """The release on the path that a cluster with this kubelet cannot leave."""
    hops = ((release, upgrade.after(release)) for release in upgrade.path)
    return next((start for start, end in hops if kubernetes_minor(end) - kubelet > _allowed_skew(end)), None)
