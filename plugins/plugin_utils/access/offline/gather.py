"""What `oc adm must-gather` and `oc adm inspect` write, and how much of a cluster that is.

Neither records what it was asked for, and a kind with no objects leaves no file. So a kind counts as whole only on
the evidence in `has_all`.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

from ...base.objects import Json, dig, is_platform, key_of, name_of
from ...base.paths import Collection
from ...base.text import timestamp
from ..files import archives, user_files

CLUSTER_SCOPED, NAMESPACED = "cluster-scoped-resources", "namespaces"
WHOLE = "all-"
"""The start of the name of a directory into which all of one kind was inspected."""
MAX_FILE_MEGABYTES = 256
# No operator names these as related objects, so they are there only if everything of their kind is.
BYSTANDERS = {"kube-public", "kube-node-lease"}
RBAC_BYSTANDER = "system:basic-user"
ALWAYS_GATHERED = ("certificatesigningrequests", "persistentvolumes", "subscriptions", "clusterserviceversions")
TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d{4})")


def directory_of(name: str, scratch: Path, megabytes: int) -> Path:
    """An archive is unpacked into `scratch`. Raises ValueError, worded to follow the name."""

    def is_read(path: PurePosixPath) -> bool:
        is_secret = path.name == "secrets.yaml" or path.parent.name == "secrets"
        return (path.suffix == ".yaml" and not is_secret) or path.name in (
            "current.log",
            "previous.log",
            "timestamp",
            "version",
        )

    path = Path(os.path.expanduser(name)).absolute()
    try:
        if not path.is_dir():
            archives.unpack(path, scratch, megabytes, is_read)
            path = scratch
    except archives.BROKEN as error:
        raise ValueError(user_files.unreadable(error)) from None
    if not Gather(path).roots:
        raise ValueError(f"has no directory {CLUSTER_SCOPED} or {NAMESPACED}, as a must-gather or an inspection has")
    return path


@dataclass
class Gather:
    directory: Path

    @cached_property
    def roots(self) -> list[Path]:
        """One for each image or command, the oldest first."""
        found = []
        for parent, directories, files in os.walk(self.directory):
            is_whole_kind = Path(parent).name.startswith(WHOLE) and "timestamp" in files
            if is_whole_kind or {CLUSTER_SCOPED, NAMESPACED} & set(directories):
                found.append(Path(parent))
            directories[:] = set(directories) - {CLUSTER_SCOPED, NAMESPACED}
        return sorted(found, key=lambda root: (_time(root), root))

    @property
    def time(self) -> str:
        """When it was collected. Empty if it does not say."""
        return max(_time(root) or _time(root.parent) for root in self.roots)

    @cached_property
    def _places(self) -> dict[str, list[Path]]:
        """By namespace, with the empty name for what is cluster-scoped."""
        places = {"": [root / CLUSTER_SCOPED for root in self.roots]}
        for place in (place for root in self.roots for place in sorted(root.glob(f"{NAMESPACED}/*"))):
            places.setdefault(place.name, []).append(place)
        return places

    def _files(self, kind: Collection, namespace: str) -> Iterator[Path]:
        for place in self._places.get(namespace, ()):
            base = place / (kind.group or "core") / kind.plural
            files = [base.with_suffix(".yaml"), *(sorted(base.glob("*.yaml")) if base.is_dir() else ())]
            if namespace and kind.kind == NAMESPACED:
                files = [place / f"{namespace}.yaml"]
            elif kind.kind == "pods" and not files[0].exists():
                files += sorted(place.glob("pods/*/*.yaml"))
            yield from (file for file in files if file.is_file() and file.stat().st_size)

    def objects(self, kind: Collection) -> Iterator[Json]:
        """Each once, in its newest copy. Raises ValueError for a file that cannot be used."""
        for namespace in [kind.namespace] if kind.namespace else sorted(self._places):
            yield from _newest(item for file in self._files(kind, namespace) for item in _items(file))

    def cluster_ids(self, kind: Collection) -> set[str]:
        return {str(dig(item, "spec", "clusterID")) for file in self._files(kind, "") for item in _items(file)}

    def log(self, namespace: str, pod: str, container: str, which: str) -> Path | None:
        own = Path("pods", pod, container, container, "logs", f"{which}.log")
        places = [] if ".." in own.parts else self._places.get(namespace, [])
        files = (place / own for place in reversed(places))
        return next((file for file in files if file.is_file() and file.stat().st_size), None)

    def serves(self, kind: Collection) -> bool:
        """True where it does not say."""
        return not (kind.group and self._served) or any(
            (kind.group, kind.version, name) in self._served for name in (kind.plural, "")
        )

    @cached_property
    def _served(self) -> set[tuple[str, str, str]]:
        """An API that did not answer discovery is there with no plural."""
        files = [file for root in self.roots if (file := root / "aggregated-discovery-apis.yaml").is_file()]
        groups = _items(files[-1]) if files else []
        return {
            (name_of(group), version["version"], entry["resource"])
            for group in groups
            for version in group.get("versions") or ()
            for entry in [
                *(version.get("resources") or ()),
                *([{"resource": ""}] * (version.get("freshness") == "Stale")),
            ]
        }

    def has_all(self, kind: Collection) -> bool:
        """In the kind's namespace if it has one, else in the cluster."""
        if kind.namespace and self._has_list(kind, kind.namespace):
            return True
        if any(root.name == WHOLE + kind.kind for root in self._finished) or self._has_list(kind, ""):
            return True
        if kind.plural in ALWAYS_GATHERED and any(map(_is_default_gather, self.roots)):
            return True
        if names := {file.stem for file in self._files(kind, "")}:
            return kind.group != "rbac.authorization.k8s.io" or RBAC_BYSTANDER in {
                name.replace("_", ":") for name in names
            }
        if inspected := self._all_namespaces:
            if kind.kind == NAMESPACED or (kind.namespace and kind.namespace not in inspected):
                return True
            if all(self._has_list(kind, namespace) for namespace in inspected):
                return True
        # Single files are what --all-namespaces writes, but so does one --namespace, and an operator's related objects.
        singles = {
            name for name in self._places if any(file.parent.name == kind.plural for file in self._files(kind, name))
        }
        return len(singles) > 1 and any(name in BYSTANDERS or not is_platform(name) for name in singles)

    def _has_list(self, kind: Collection, namespace: str) -> bool:
        return any(file.parent.name == (kind.group or "core") for file in self._files(kind, namespace))

    @cached_property
    def _all_namespaces(self) -> set[str]:
        """Empty unless every one was inspected."""
        for root in reversed(self._finished):
            names = {place.name for place in root.glob(f"{NAMESPACED}/*") if (place / f"{place.name}.yaml").is_file()}
            if names >= BYSTANDERS:
                return names
        return set()

    @cached_property
    def _finished(self) -> list[Path]:
        """An inspection notes the time when it starts, and again when it ends."""
        return [root for root in self.roots if len(_stamps(root)) != 1]


def _items(file: Path) -> list[Json]:
    document = user_files.load_yaml(str(file), MAX_FILE_MEGABYTES) or {"items": []}
    items = (document["items"] or []) if isinstance(document, dict) and "items" in document else [document]
    if not isinstance(items, list) or not all(map(name_of, items)):
        raise ValueError(f"names {file}, which holds no API objects")
    return items


def _newest(items: Iterator[Json]) -> Iterator[Json]:
    by_key = {key_of(item): item for item in items}
    return (by_key[key] for key in sorted(by_key))


def _is_default_gather(root: Path) -> bool:
    version = root / "version"
    return version.is_file() and "openshift/must-gather" in version.read_text(errors="replace")


def _stamps(root: Path) -> list[tuple[str, str]]:
    file = root / "timestamp"
    return TIMESTAMP.findall(user_files.decoded(file.read_bytes())) if file.is_file() else []


def _time(root: Path) -> str:
    moments = (datetime.strptime(" ".join(stamp), "%Y-%m-%d %H:%M:%S %z") for stamp in _stamps(root))
    return max(map(timestamp, moments), default="")
