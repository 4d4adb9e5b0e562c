"""What `oc adm must-gather` and `oc adm inspect` write, and how much of a cluster that is.

Neither records what it was asked for, and a kind with no objects leaves no file. So a kind counts as whole only on
the evidence in `has_all`.
"""

import os
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import Any

from ...base.objects import Json, dig, is_platform, key_of, name_of
from ...base.paths import Collection
from ...base.text import timestamp
from ...model.reads import Needs
from ..files import user_files, yaml_files
from . import requested
from .trimming import Wanted, trimmed

CLUSTER_SCOPED, NAMESPACED = "cluster-scoped-resources", "namespaces"
WHOLE = "all-"
"""The start of the name of a directory into which all of one kind was inspected."""
MAX_FILE_MEGABYTES = 256
# No operator names these as related objects, so they are there only if everything of their kind is.
BYSTANDERS = {"kube-public", "kube-node-lease"}
API_SERVICES = Collection("apiregistration.k8s.io", "v1", "", "apiservices")
DEFINITIONS = Collection("apiextensions.k8s.io", "v1", "", "customresourcedefinitions")
VERSIONS = Collection("config.openshift.io", "v1", "", "clusterversions")
OPERATORS = VERSIONS._replace(plural="clusteroperators")
NAMESPACES, PODS = Collection("", "v1", "", NAMESPACED), Collection("", "v1", "", "pods")
BYSTANDER_OF_GROUP = {
    "rbac.authorization.k8s.io": "system:basic-user",
    API_SERVICES.group: "v1.apps",
    DEFINITIONS.group: "clusterversions.config.openshift.io",
}
# The groups that an API server has without any CustomResourceDefinition.
BUILT_IN = re.compile(
    r"[^.]*|.*\.k8s\.io|packages\.operators\.coreos\.com"
    r"|(apps|authorization|build|image|oauth|project|quota|route|security|template|user)\.openshift\.io"
)
LAST_WRITTEN = "event-filter.html"
"""An inspection writes it once it has been through all its objects."""
SERVED, FAILURES, TRIMMED = "api-resources.txt", "failures.txt", "trimmed.txt"
"""deploy/collect.sh writes these beside its inspections."""
LOGS = {which: (f"{which}.log", f"{which}.insecure.log") for which in ("current", "previous")}
"""oc writes the second where it could not verify the kubelet's certificate."""
OWN_LOG = "gather.logs"
SAVED_REPLIES = (
    *("rules.json", "alerts.json", "node_metrics.json"),
    *("endpoint_status.json", "endpoint_health.json", "member_list.json", "alarm_list.json"),
)
OF_NODES = re.compile(
    r"(^|/)(nodes/[^/]+/(dmesg|proc_cmdline|sysinfo\.tgz)|ostree-finalize-staged_service\.log"
    r"|machine_config_termination_logs/.+\.log)$"
)
WITH_FIELD_SETS = ("daemonsets", "deployments", "statefulsets")
"""The kinds of which a rule asks who owns which field."""
ALL_OBJECTS = Wanted()
ONE_COLLECTION = timedelta(hours=6)
TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d{4})")


def is_read(path: PurePosixPath) -> bool:
    """Whether a rule may need this file of a gather."""
    is_secret = path.name == "secrets.yaml" or path.parent.name == "secrets"
    others = ("timestamp", "version", LAST_WRITTEN, SERVED, FAILURES, TRIMMED, *LOGS["current"], *LOGS["previous"])
    is_named = path.name in (*others, OWN_LOG, *SAVED_REPLIES) or bool(OF_NODES.search(str(path)))
    return (path.suffix == ".yaml" and not is_secret) or is_named


@dataclass
class Gather:
    directory: Path
    read_whole: Container[str] = ()
    """Further plurals whose field sets are kept."""
    _listings: dict[Path, frozenset[str]] = field(default_factory=dict)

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

    @property
    def has_cluster_version(self) -> bool:
        return any(self._files(VERSIONS, ""))

    def require_one_moment(self) -> None:
        """An object that was deleted between two gathers would seem to be there. An inspection may be added later."""
        whole = [
            root for root in self.roots if any(root.glob(f"{CLUSTER_SCOPED}/config.openshift.io/clusterversions*"))
        ]
        for roots in combinations(whole, 2):
            first, second = times = [_time(root) or _time(root.parent) for root in roots]
            moments = [datetime.fromisoformat(time.removesuffix("Z")) for time in times if time]
            is_repeated = roots[0].name == roots[1].name and (first != second or not first)
            if is_repeated or (len(moments) == 2 and abs(moments[1] - moments[0]) > ONE_COLLECTION):
                shared = len(Path(os.path.commonpath(roots)).relative_to(self.directory).parts)
                names = ["/".join(root.relative_to(self.directory).parts[: shared + 1]) or "." for root in roots]
                both = " and ".join(name + f" of {time}" * bool(time) for name, time in zip(names, times, strict=True))
                raise ValueError(f"holds two gathers, {both}. Name only one of them")

    @cached_property
    def _places(self) -> dict[str, list[Path]]:
        """By namespace, with the empty name for what is cluster-scoped."""
        places = {"": [root / CLUSTER_SCOPED for root in self.roots]}
        for place in (place for root in self.roots for place in sorted(root.glob(f"{NAMESPACED}/*"))):
            places.setdefault(place.name, []).append(place)
        return places

    def _entries(self, directory: Path) -> frozenset[str]:
        """Most kinds are in few of the namespaces, and one listing answers for all the kinds."""
        if directory not in self._listings:
            self._listings[directory] = frozenset(os.listdir(directory) if directory.is_dir() else ())
        return self._listings[directory]

    def _files(self, kind: Collection, namespace: str) -> Iterator[Path]:
        for place in self._places.get(namespace, ()):
            group = kind.group or "core"
            if namespace and group != "core" and group not in self._entries(place):
                continue
            base, files = place / group / kind.plural, []
            if f"{kind.plural}.yaml" in (beside := self._entries(base.parent)):
                files.append(base.with_suffix(".yaml"))
            if kind.plural in beside:
                files += sorted(base.glob("*.yaml"))
            if namespace and kind.kind == NAMESPACED:
                files = [place / f"{namespace}.yaml"]
            elif kind.kind == "pods" and "pods.yaml" not in beside:
                files += sorted(place.glob("pods/*/*.yaml"))
            elif not namespace and kind.plural.endswith("webhookconfigurations"):
                files.append(place.parent / "web_hooks" / f"{kind.plural}.yaml")  # Older must-gathers list them here.
            yield from (file for file in files if file.is_file() and file.stat().st_size)

    def objects(self, kind: Collection, wanted: Wanted = ALL_OBJECTS) -> Iterator[Json]:
        """Each once, in its newest copy. Raises ValueError for a file that cannot be used."""
        is_whole = kind.plural in self.read_whole
        wanted = wanted._replace(
            field_sets=is_whole or kind.plural in WITH_FIELD_SETS, verbs=is_whole or kind.plural != "apirequestcounts"
        )
        for namespace in [kind.namespace] if kind.namespace else sorted(self._places):
            files = list(self._files(kind, namespace))
            # A newer copy that has lost a label must still replace the older one.
            own = wanted._replace(words=()) if any(file.stem == kind.plural for file in files[1:]) else wanted
            if 1 < len(files) > len({file.stem for file in files} - {kind.plural}):
                own = own._replace(signs=())
            yield from _newest(item for file in files for item in _items(file, own))

    def cluster_ids(self, kind: Collection) -> set[str]:
        return {str(dig(item, "spec", "clusterID")) for file in self._files(kind, "") for item in _items(file)}

    def log(self, namespace: str, pod: str, container: str, which: str) -> Path | None:
        own = Path("pods", pod, container, container, "logs")
        places = [] if ".." in own.parts else self._places.get(namespace, [])
        files = (place / own / name for place in reversed(places) for name in LOGS[which])
        return next((file for file in files if file.is_file() and file.stat().st_size), None)

    def reply(self, names: Sequence[str]) -> Any:
        """None if it has none. A request that failed leaves an empty file."""
        # deploy/collect.sh writes these beside its inspections.
        places = (root.parent if root.name.startswith(WHOLE) else root for root in reversed(self.roots))
        files = (place / name for place in places for name in names)
        file = next((file for file in files if file.is_file() and file.stat().st_size), None)
        return yaml_files.load_yaml(str(file), MAX_FILE_MEGABYTES) if file else None

    def has_all_replies(self) -> bool:
        return True

    def proves_absent(self, kind: Collection, name: str) -> bool:
        """Only a whole list does."""
        return False

    def why_unusable(self, kind: Collection, needs: Needs) -> str:
        """Its objects are as the server gave them."""
        return ""

    def matching(self, pattern: str) -> Path | None:
        files = (file for root in reversed(self.roots) for file in sorted(root.glob(pattern), reverse=True))
        return next((file for file in files if file.is_file() and file.stat().st_size), None)

    def serves(self, kind: Collection) -> bool:
        """True where it does not say."""
        if not kind.group:
            return True
        if self._served:
            return any((kind.group, kind.version, name) in self._served for name in (kind.plural, ""))
        # oc writes no discovery file before 4.18. Every version of every group has an APIService, though.
        groups, definitions = self._whole_list(API_SERVICES), self._whole_list(DEFINITIONS)
        listed = {word for root in self.roots for word in _beside(root, SERVED)}
        is_absent = (
            ("nodes" in listed and kind.kind not in listed)
            or (groups and f"{kind.version}.{kind.group}" not in groups)
            or (definitions and not BUILT_IN.fullmatch(kind.group) and kind.kind not in definitions)
        )
        return not is_absent or any(file for namespace in self._places for file in self._files(kind, namespace))

    def _names(self, kind: Collection) -> set[str]:
        """Of a cluster-scoped kind. On Windows a file's name cannot have a colon."""
        return {file.stem.replace("_", ":") for file in self._files(kind, "")}

    def _whole_list(self, kind: Collection) -> set[str]:
        """Empty unless it is whole."""
        names = self._names(kind)
        return names if BYSTANDER_OF_GROUP[kind.group] in names and self.has_all(kind) else set()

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
        own = self.inspections_of(kind.kind)
        finished = [root for root in own if root in self._finished]
        if any(kind.kind not in _beside(root, FAILURES) for root in finished) or self._has_list(kind, ""):
            return True
        # One that failed at its end has often just missed a related object, so the other signs decide for that.
        if own and not finished:
            return False
        if kind.kind in self._asked_by_default:
            return True
        if names := self._names(kind):
            return kind.group not in BYSTANDER_OF_GROUP or BYSTANDER_OF_GROUP[kind.group] in names
        if {(kind.kind, ""), (kind.kind, kind.namespace)} & self._asked_as_related:
            return True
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

    def has_platform(self, kind: Collection) -> bool:
        """Whether it has all of the kind in the namespaces of the release's own operators."""
        if not self._default_roots:
            return False
        inspected = [name for name in self._places if any(self._files(NAMESPACES, name)) and self._has_list(PODS, name)]
        return bool(inspected) and (kind.kind == NAMESPACED or all(self._has_list(kind, name) for name in inspected))

    @cached_property
    def _default_roots(self) -> list[Path]:
        """The default must-gathers that were not cut short, as one is by its time limit."""
        return [root for root in self.roots if _is_default_gather(root) and len(_stamps(root)) % 2 == 0]

    @cached_property
    def _asked_by_default(self) -> set[str]:
        return requested.by_default(self.objects(VERSIONS)) - self._skipped if self._default_roots else set()

    @cached_property
    def _asked_as_related(self) -> set[tuple[str, str]]:
        """Inspecting one operator saves the list of them all. Only those that were followed have files of their own."""
        roots = {*self._default_roots, *(root for root in self._finished if _stamps(root))}
        files = (file for file in self._files(OPERATORS, "") if file.parent.name == OPERATORS.plural)
        followed = (item for file in files if file.parents[3] in roots for item in _items(file))
        return {asked for item in followed for asked in requested.related_to(item) if asked[0] not in self._skipped}

    @cached_property
    def _skipped(self) -> set[str]:
        logs = (str(log) for root in self.roots if (log := root / OWN_LOG).is_file())
        return {kind for log in logs for kind in requested.skipped_in(user_files.read_text(log, MAX_FILE_MEGABYTES))}

    def is_trimmed(self, kind: Collection) -> bool:
        """Whether deploy/collect.sh has blanked fields of these objects, and no later inspection has them whole."""
        if kind.plural == "configmaps" and is_platform(kind.namespace) and kind.namespace != "default":
            return False
        roots = [root for root in self.roots if root.name in (WHOLE + kind.kind, WHOLE + NAMESPACED)]
        marks = [kind.plural in _beside(root, TRIMMED) for root in roots]
        return any(marks) and (marks[-1] or roots[-1].name != WHOLE + kind.kind)

    def inspections_of(self, kind: str) -> list[Path]:
        return [root for root in self.roots if root.name == WHOLE + kind]

    def _has_list(self, kind: Collection, namespace: str) -> bool:
        return any(file.parent.name in (kind.group or "core", "web_hooks") for file in self._files(kind, namespace))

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
        """An inspection adds the time to its directory when it starts, and again when it ends, even by failing."""

        def is_finished(root: Path) -> bool:
            if not (stamps := _stamps(root)):
                return not root.name.startswith(WHOLE)
            return len(stamps) % 2 == 0 and (root / LAST_WRITTEN).is_file()

        return list(filter(is_finished, self.roots))


def _beside(root: Path, name: str) -> list[str]:
    """The words of a file that deploy/collect.sh wrote."""
    file = root.parent / name
    return user_files.decoded(file.read_bytes()).split() if root.name.startswith(WHOLE) and file.is_file() else []


def _items(file: Path, wanted: Wanted = ALL_OBJECTS) -> list[Json]:
    text = trimmed(user_files.read_text(str(file), MAX_FILE_MEGABYTES), wanted)
    document = yaml_files.parse_yaml(str(file), text) or {"items": []}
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
