"""What a node's mount table says about relabelling."""

import re

from ...model.inspected_node import Mount

POD_VOLUME = re.compile(r"/pods/(?P<pod>[^/\s]+)/volumes/(?P<driver>[^/\s]+)/[^/\s]+")
UNLABELLED = re.compile(r"nfs\d?|cifs|smb3|fuse(blk|\..*)?|glusterfs|ceph")
LABELLED = re.compile(r"ext[234]|xfs|btrfs|tmpfs")


def parse(table: str) -> list[Mount]:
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
