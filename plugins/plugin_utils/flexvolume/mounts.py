"""What a node's mount table says about relabelling."""

import re

from ..objects import Json

POD_VOLUME = re.compile(r"/pods/(?P<pod>[^/\s]+)/volumes/(?P<driver>[^/\s]+)/[^/\s]+")
UNLABELLED = re.compile(r"nfs\d?|cifs|smb3|fuse(blk|\..*)?|glusterfs|ceph")


def parse(table: str) -> list[Json]:
    """Sources and options can hold credentials, so only the verdict on them is kept."""
    mounts = []
    for line in table.split("\n"):
        fields = line.split(" ")
        # A bind mount further down is the volume's content, and says nothing about the driver.
        volume = POD_VOLUME.search(fields[1]) if len(fields) >= 4 else None
        if volume and volume.end() == len(fields[1]) and not volume["driver"].startswith("kubernetes.io~"):
            options = fields[3].split(",")
            fixed_label = any(option.startswith("context=") for option in options)
            mounts.append(
                {
                    "driver": volume["driver"].replace("~", "/"),
                    "pod": volume["pod"],
                    "type": fields[2],
                    "read_only": "ro" in options,
                    "takes_labels": not fixed_label and ("seclabel" in options or not UNLABELLED.fullmatch(fields[2])),
                }
            )
    return mounts
