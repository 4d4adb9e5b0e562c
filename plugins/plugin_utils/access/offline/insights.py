"""An unpacked Insights archive, and how much of a cluster that is.

A kind counts as whole only if one gatherer lists all of it, that gatherer reports no error, and the archive has as many
files as it reports. A record that the size limit kept out is among its errors.
"""

import json
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path
from typing import Any

from ...base.errors import MALFORMED
from ...base.objects import Json, dig, key_of, name_of, namespace_of
from ...base.paths import Collection
from ...base.text import count, listing, timestamp
from ...model.reads import Needs
from ..files import user_files
from .gather import ALL_OBJECTS, MAX_FILE_MEGABYTES
from .insights_layout import BY_KIND, OF_OPERATORS, stored
from .trimming import Wanted

VERSION, REPORTS = "config/version.json", "insights-operator/gathers.json"
ALERTS = ("config/alerts.json", "config/silenced_alerts.json")
STAMPED = re.compile(r"insights-(\d{4}-\d\d-\d\d-\d{6})")
RECENT = re.compile(r'"(?:lastHeartbeatTime|lastTransitionTime|updatedAt)": ?"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)[\d.]*Z"')
# Rules expect a host's name where the obfuscation has put these.
PLACEHOLDERS = {"<CLUSTER_BASE_DOMAIN>": "base-domain.invalid", "<CLUSTER_DOMAIN_HOST>": "api-host.invalid"}
MASKED = re.compile(r"[x./:-]+")
UNMASKED_LABEL = re.compile(r"(openshift|k8s|kubernetes)\.io/(?!region$)")
MONITORING = ("openshift-monitoring", "cluster-monitoring-config")
POOLS = Collection("machineconfiguration.openshift.io", "v1", "", "machineconfigpools")


def is_archive(directory: Path) -> bool:
    return (directory / VERSION).is_file() or (directory / REPORTS).is_file()


def time_in(name: str) -> str:
    """The operator names an archive for its last record, in UTC."""
    with suppress(ValueError):
        if stamp := STAMPED.search(name):
            return timestamp(datetime.strptime(stamp[1], "%Y-%m-%d-%H%M%S").replace(tzinfo=timezone.utc))
    return ""


@dataclass
class InsightsArchive:
    """It answers as a `Gather` does."""

    directory: Path
    read_whole: Container[str] = ()

    @cached_property
    def time(self) -> str:
        """A copy gives the files new times. A kubelet reports at least every five minutes."""
        if named := time_in(self.directory.name):
            return named
        files = self._files((VERSION, ALERTS[0], "config/node/*.json", f"{OF_OPERATORS}/*.json"))
        return max((f"{time}Z" for file in files for time in RECENT.findall(_text(file))), default="")

    def remarks(self) -> Iterator[str]:
        if not self._reports:
            yield f"The archive has no usable {REPORTS}, so none of its lists is known to be whole."
        used = {"active_alerts", *(kind.gatherer for kind in BY_KIND.values())}
        if failed := sorted(name for name in used & self._reports.keys() if not self._has_succeeded(name)):
            cut = any("archive size limit" in str(self._reports[name].get("errors")) for name in failed)
            said = f"The Insights operator had errors in {count(len(failed), 'gatherer')}: {listing(failed, 6)}."
            yield said + " The archive reached its size limit." * cut
        if self._metadata.get("is_global_obfuscation_enabled"):
            yield (
                "The archive is obfuscated: its IP addresses are not the real ones, and base-domain.invalid stands for "
                "the cluster's domain, also in names and commands."
            )

    @cached_property
    def _metadata(self) -> Json:
        with suppress(ValueError):
            if isinstance(found := _json(self.directory / REPORTS), dict):
                return found
        return {}

    @cached_property
    def _reports(self) -> dict[str, Json]:
        """By gatherer."""
        try:
            return {entry["name"].removeprefix("clusterconfig/"): entry for entry in self._metadata["status_reports"]}
        except MALFORMED:
            return {}

    def _has_succeeded(self, gatherer: str) -> bool:
        report = self._reports.get(gatherer)
        return report is not None and not (report.get("errors") or report.get("panic"))

    def _files(self, patterns: Sequence[str]) -> list[Path]:
        files = (file for pattern in patterns for file in sorted(self.directory.glob(pattern)))
        return [file for file in files if file.is_file() and not file.name.startswith("._")]

    def objects(self, kind: Collection, wanted: Wanted = ALL_OBJECTS) -> Iterator[Json]:
        """Raises ValueError for a file that cannot be used."""
        if kind.kind == "configmaps":
            found = list(self._config_maps())
        else:
            found = [_as_served(kind, file) for file in self._files(stored(kind).files)]
        by_key = {key_of(item): item for item in found if kind.namespace in ("", namespace_of(item))}
        return (by_key[key] for key in sorted(by_key))

    def _config_maps(self) -> Iterator[Json]:
        """Each key is a file. One with certificates has lost them, and would pass for a broken bundle."""
        for folder in sorted(self.directory.glob("config/configmaps/*/*")):
            data = {file.name: _text(file) for file in folder.glob("*") if file.is_file()}
            if (folder.parent.name, folder.name) == MONITORING:
                data = {key.replace("config.json", "config.yaml"): text for key, text in data.items()}
            elif folder.parent.name != "openshift-config" or any("\nANONYMIZED\n" in text for text in data.values()):
                continue
            if data:
                yield {"metadata": {"namespace": folder.parent.name, "name": folder.name}, "data": data}

    def has_all(self, kind: Collection) -> bool:
        place = stored(kind)
        if place.files == (VERSION,):
            return bool(self._files(place.files))
        if not self._has_succeeded(place.gatherer) or (kind.kind == "nodes" and self._pools_need_masked_labels()):
            return False
        # The gatherer of the operators counts their settings too.
        counted = (f"{OF_OPERATORS}/**/*.json",) if place.gatherer == "operators" else place.files
        expected = self._reports[place.gatherer].get("records_count")
        return isinstance(expected, int) and len(self._files(counted)) >= expected

    def _pools_need_masked_labels(self) -> bool:
        """Then it is not known which nodes they have."""
        for selector in (dig(pool, "spec", "nodeSelector", default={}) for pool in self.objects(POOLS)):
            valued = [key for key, value in (selector.get("matchLabels") or {}).items() if value]
            valued += [term["key"] for term in selector.get("matchExpressions") or () if any(term.get("values") or ())]
            if not all(map(UNMASKED_LABEL.search, valued)):
                return True
        return False

    def proves_absent(self, kind: Collection, name: str) -> bool:
        """Of an object that the operator asks for by its name."""
        errors = str(self._reports.get("config_maps", {}).get("errors"))
        is_monitoring = kind.kind == "configmaps" and (kind.namespace, name) == MONITORING
        return is_monitoring and f'configmaps "{name}" not found' in errors

    def why_unusable(self, kind: Collection, needs: Needs) -> str:
        alteration = stored(kind).alteration
        if alteration == "spec_only" and needs != "spec":
            return f"an Insights archive has at most the spec of {kind.kind}"
        if needs == "all" and (alteration or kind.kind == "configmaps"):
            return f"an Insights archive masks or leaves out fields of {kind.kind}, which your own rules may read"
        return ""

    def reply(self, names: Sequence[str]) -> Any:
        """Alertmanager's alerts, in the form of the monitoring's reply. None for anything else."""
        if "monitoring/alerts.json" not in names or not (self.directory / ALERTS[0]).is_file():
            return None
        listed = (alert for file in self._files(ALERTS) for alert in _json(file) or ())
        alerts = [{**alert, "state": "firing", "activeAt": alert.get("startsAt")} for alert in listed]
        return {"status": "success", "data": {"alerts": alerts}}

    def has_all_replies(self) -> bool:
        """The operator keeps 1,000 alerts, and reports an error if there were more."""
        return self._has_succeeded("active_alerts")

    def log(self, namespace: str, pod: str, container: str, which: str) -> Path | None:
        own = Path("config/pod", namespace, "logs", pod, f"{container}_{which}.log")
        file = self.directory / own
        return file if ".." not in own.parts and file.is_file() and file.stat().st_size else None

    def cluster_ids(self, kind: Collection) -> set[str]:
        return {str(dig(item, "spec", "clusterID")) for item in self.objects(kind)}

    def serves(self, kind: Collection) -> bool:
        """It does not say."""
        return True

    def has_platform(self, kind: Collection) -> bool:
        return False

    def is_trimmed(self, kind: Collection) -> bool:
        """`why_unusable` tells, for each rule by itself."""
        return False

    def matching(self, pattern: str) -> Path | None:
        """It has none of the nodes' own files."""
        return None


def _text(file: Path) -> str:
    text = user_files.read_text(str(file), MAX_FILE_MEGABYTES)
    for placeholder, host in PLACEHOLDERS.items():
        text = text.replace(placeholder, host)
    return text


def _json(file: Path) -> Any:
    try:
        return json.loads(_text(file))
    except (json.JSONDecodeError, RecursionError):
        raise ValueError(f"names {file}, which is not JSON, or is cut short") from None


def _as_served(kind: Collection, file: Path) -> Json:
    item = _json(file)
    if isinstance(item, dict) and "ObjectMeta" in item:
        spec, status = {"username": dig(item, "Spec", "Username")}, {"conditions": dig(item, "Status", "Conditions")}
        item = {"metadata": item["ObjectMeta"], "spec": spec, "status": status}
    elif isinstance(item, dict) and "metadata" not in item and stored(kind).alteration == "spec_only":
        is_namespaced = file.parents[1].name != kind.group
        metadata = {"name": item.get("name")} | ({"namespace": file.parent.name} if is_namespaced else {})
        item = {"metadata": metadata, "spec": item.get("spec") or {}}
    if not isinstance(item, dict) or not name_of(item):
        raise ValueError(f"names {file}, which holds no API object")
    if kind.plural == "infrastructures":  # Or the cluster would be named xxxx.
        item["status"] = {key: value for key, value in (item.get("status") or {}).items() if not _is_masked(value)}
    return item


def _is_masked(value: Any) -> bool:
    return isinstance(value, str) and bool(MASKED.fullmatch(value))
