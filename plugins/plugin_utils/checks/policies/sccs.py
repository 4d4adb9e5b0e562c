"""SecurityContextConstraints, and the order in which admission tries them."""

from dataclasses import dataclass

from ...base.objects import Json, dig
from ...cluster.kinds.common import Editable, editable_fields
from ...model.reads import Resource

PRIORITY = ("priority",)
# The weights of pkg/securitycontextconstraints/util/sort in openshift/apiserver-library-go.
FLAG_POINTS = {"allowPrivilegedContainer": 1_600_000, "allowHostPorts": 800_000, "allowHostNetwork": 400_000}
STRATEGY_POINTS = {"RunAsAny": 40_000, "MustRunAsNonRoot": 30_000, "MustRunAsRange": 20_000, "MustRunAs": 10_000}
TRIVIAL_VOLUMES = {"secret", "configMap", "emptyDir", "downwardAPI", "projected", "none"}


@dataclass(frozen=True, kw_only=True)
class Scc(Editable):
    priority: int
    laxity: int
    admits_host_pods: bool
    """Privileged ones, with a hostPath volume and a service account's token."""
    has_read_only_root: bool
    forbids_escalation: bool
    user_strategy: str
    allows_root: bool
    users: list[str]
    groups: list[str]

    @property
    def rank(self) -> tuple[int, int, str]:
        """A pod gets the first SCC in this order that its account may use and that admits it."""
        return -self.priority, self.laxity, self.name


def _laxity(item: Json, volumes: set[str]) -> int:
    added, allowed, dropped = (
        [name.upper() for name in item.get(key) or ()]
        for key in ("defaultAddCapabilities", "allowedCapabilities", "requiredDropCapabilities")
    )
    capabilities = 5000 + 300 * len(added)
    capabilities += 4000 if {"*", "ALL"} & {*allowed} else 10 * len(allowed)
    capabilities -= 3000 if "ALL" in dropped else 50 * len(dropped)
    return (
        sum(points for flag, points in FLAG_POINTS.items() if item.get(flag))
        + (200_000 if volumes & {"*", "hostPath"} else 100_000 if volumes - TRIVIAL_VOLUMES else 0)
        + sum(STRATEGY_POINTS.get(dig(item, key, "type"), 0) for key in ("seLinuxContext", "runAsUser"))
        + min(max(capabilities, 0), 9999)
    )


def _scc(item: Json) -> Scc:
    volumes, user = set(item.get("volumes") or ()), item.get("runAsUser") or {}
    has_volumes = "*" in volumes or ("hostPath" in volumes and bool(volumes & {"projected", "secret"}))
    return Scc(
        **editable_fields(item, PRIORITY),
        priority=int(item.get("priority") or 0),
        laxity=_laxity(item, volumes),
        admits_host_pods=bool(item.get("allowPrivilegedContainer")) and has_volumes,
        has_read_only_root=bool(item.get("readOnlyRootFilesystem")),
        forbids_escalation=item.get("allowPrivilegeEscalation") is False,
        user_strategy=str(user.get("type")),
        allows_root=user.get("type") == "RunAsAny" or 0 in (user.get("uid"), user.get("uidRangeMin")),
        users=[*map(str, item.get("users") or ())],
        groups=[*map(str, item.get("groups") or ())],
    )


SCCS = Resource(
    "securitycontextconstraints",
    ("/apis/security.openshift.io/v1/securitycontextconstraints",),
    optional=True,
    keep=_scc,
)
