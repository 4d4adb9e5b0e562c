"""Whether a driver's volumes can be relabelled, by the nodes' mount tables and the pods' events.

The switch is per driver, so evidence from every node counts.
"""

import re
from dataclasses import dataclass, field

from ...base.objects import Json, dig
from ...base.text import listing
from ...model.inspected_node import Mount
from ...model.reads import warning_events
from ...model.snapshot import Snapshot
from . import usage

POD_VOLUME = re.compile(r"/pods/(?P<pod>[^/\s]+)/volumes/(?P<driver>[^/\s]+)/[^/\s]+")
UNLABELLED = re.compile(r"nfs\d?|cifs|smb3|fuse(blk|\..*)?|glusterfs|ceph")
LABELLED = re.compile(r"ext[234]|xfs|btrfs|tmpfs")


def parse_mounts(table: str) -> list[Mount]:
    """Sources and options can hold credentials, so only the verdict on them is kept."""
    mounts = []
    for line in table.split("\n"):
        fields = line.split(" ")
        # A bind mount further down is the volume's content, and says nothing about the driver.
        volume = POD_VOLUME.search(fields[1]) if len(fields) >= 4 else None
        if volume and volume.end() == len(fields[1]) and not volume["driver"].startswith("kubernetes.io~"):
            driver, options = volume["driver"].replace("~", "/"), fields[3].split(",")
            mounts.append(
                Mount(driver, volume["pod"], fields[2], "ro" in options, _needs_relabelling(fields[2], options))
            )
    return mounts


def _needs_relabelling(file_system: str, options: list[str]) -> bool | None:
    if any(option.startswith("context=") for option in options):
        return False
    if UNLABELLED.fullmatch(file_system):
        # NFS 4.2 and CephFS can take labels, and may still be too slow or too widely shared for it.
        return None if "seclabel" in options else False
    return True if "seclabel" in options or LABELLED.fullmatch(file_system) else None


# Without "not supported", the same sentences mean a protected path or another error.
RELABEL_FAILURE = re.compile(
    r"(?:SELinux relabeling of |error setting label on mount source '|relabel failed )"
    r"(\S{1,1024}).{0,1200}?not supported"
)


def _relabel_failure(event: Json) -> tuple[str, str] | None:
    """The pod and the driver."""
    failure = RELABEL_FAILURE.search(str(event.get("message"))[:8192])
    volume = POD_VOLUME.search(failure[1]) if failure else None
    if not volume:
        return None
    # The event's own namespace, since its writer chooses what involvedObject says.
    pod = f"{dig(event, 'metadata', 'namespace')}/{dig(event, 'involvedObject', 'name')}"
    return pod, volume["driver"].replace("~", "/")


EVENTS = warning_events(_relabel_failure)


@dataclass
class Evidence:
    declared: bool = False
    failing_pods: set[str] = field(default_factory=set)
    unbacked_events: set[str] = field(default_factory=set)
    """Tenants can write events, so one counts only with a pod that really uses the driver."""
    unlabelled: set[tuple[str, str]] = field(default_factory=set)
    labelled: set[tuple[str, str]] = field(default_factory=set)
    """Live mounts, as (file system, host)."""

    @property
    def shows_the_fault(self) -> bool:
        return bool(self.declared or self.failing_pods or self.unlabelled)

    def lines(self) -> list[str]:
        facts = {
            "Events say that relabelling failed for these pods": sorted(self.failing_pods),
            "Events also report failed relabelling for these pods, which are gone or do not use the driver": sorted(
                self.unbacked_events
            ),
            "These mounts cannot be relabelled": [f"{kind} on {host}" for kind, host in sorted(self.unlabelled)],
            "These mounts need relabelling": [f"{kind} on {host}" for kind, host in sorted(self.labelled)],
        }
        declared = ["The driver is declared in flexvolume_drivers."] if self.declared else []
        return declared + [f"{label}: {listing(found, 5)}" for label, found in facts.items() if found]


def evidence_by_driver(snapshot: Snapshot) -> dict[str, Evidence]:
    found: dict[str, Evidence] = {}
    uses = list(usage.uses(snapshot))
    known = {(use.uid, use.driver) for use in uses}
    writable = {(use.uid, use.driver) for use in uses if not use.read_only}
    for host, node in snapshot.nodes.items():
        for mount in node.mounts:
            evidence, key = found.setdefault(mount.driver, Evidence()), (mount.pod_uid, mount.driver)
            # A volume that is declared read-only is never relabelled.
            is_relabelled = key in writable if key in known else not mount.is_read_only
            if mount.needs_relabelling:
                evidence.labelled.add((mount.file_system, host))
            elif is_relabelled and mount.needs_relabelling is False:
                evidence.unlabelled.add((mount.file_system, host))
    users = {(use.pod, use.driver) for use in uses if use.node and not use.read_only}
    for pod, driver in snapshot.items(EVENTS):
        evidence = found.setdefault(driver, Evidence())
        (evidence.failing_pods if (pod, driver) in users else evidence.unbacked_events).add(pod)
    return found
