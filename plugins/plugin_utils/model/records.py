"""The format of undo records: one ConfigMap each. details.py has what each kind of change stores."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property

from ..base.errors import MALFORMED
from ..base.objects import Json, dig, labels_of, name_of
from ..base.text import now
from .details import Details, Patch, Remove, Unreadable
from .findings import Change
from .reads import Resource
from .snapshot import Snapshot

FORMAT = 1
# Every release has this namespace, and no tenant can write to it or create it first.
NAMESPACE = "kube-system"
COLLECTION = f"/api/v1/namespaces/{NAMESPACE}/configmaps"
LABEL = "remediation.ocp-upgrade/undo"


@dataclass(frozen=True)
class Record:
    rule: str
    object: str
    description: str
    temporary: bool
    details: Details
    sequence: int = 0
    """Records are undone from the highest down, so changes made on top of each other come off in order."""
    since: str = ""
    stored_at: str = ""
    """By the server's clock. It is the ConfigMap's own, and no part of the format."""

    @classmethod
    def of(cls, rule: str, subject: str, change: Change) -> Record:
        is_temporary = change.temporary or change.details.is_owed
        return cls(rule, change.shared_as or subject, change.description, is_temporary, change.details, since=now())

    @cached_property
    def name(self) -> str:
        """The same change has the same name, so a run that is repeated finds its record and adds no second."""
        identity = json.dumps([self.object, self.details.action, self.details.identity()], sort_keys=True)
        return f"ocp-upgrade-{self.rule.replace('_', '-')}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"

    @property
    def upgrade(self) -> Json | None:
        """For a change that must stay until the cluster has been upgraded: where it stood when the change was made."""
        return self.details.until_upgraded if isinstance(self.details, Patch | Remove) else None

    def to_json(self) -> Json:
        return Details.flattened({name: getattr(self, name) for name in self.__annotations__})

    @classmethod
    def from_json(cls, stored: Json) -> Record:
        return cls(**Details.typed(stored))

    def to_config_map(self) -> Json:
        fields = {key: value for key, value in self.to_json().items() if key != "stored_at"}
        return {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": self.name, "namespace": NAMESPACE, "labels": {LABEL: self.rule}},
            "data": {"record.json": json.dumps({"format": FORMAT, **fields}, indent=1)},
        }

    @classmethod
    def from_config_map(cls, config_map: Json) -> Record:
        """One that cannot be understood comes back as `Unreadable`, so that it is never overlooked."""
        problem, since = "is damaged", dig(config_map, "metadata", "creationTimestamp", default="")
        try:
            fields = json.loads(dig(config_map, "data", "record.json"))
            if (found := fields.pop("format")) != FORMAT:
                problem = f"has format {found!r}, and this release reads format {FORMAT}"
            elif (record := cls.from_json(fields)).name == name_of(config_map) and isinstance(record.sequence, int):
                return replace(record, stored_at=since)
        except MALFORMED:
            pass
        description = f"The undo record {NAMESPACE}/{name_of(config_map)} {problem}"
        return cls(labels_of(config_map)[LABEL], name_of(config_map), description, True, Unreadable(), 0, since)


def _record(config_map: Json) -> Record:
    return Record.from_config_map(config_map)


RECORDS = Resource("undo records", (COLLECTION,), selector=LABEL, keep=_record)


def records_of(rule: str, snapshot: Snapshot) -> list[Record]:
    return [record for record in snapshot.items(RECORDS) if record.rule == rule]


def unrestored(rule: str, snapshot: Snapshot) -> list[str]:
    """The rule's temporary changes that are still in place, as evidence."""
    return [f"{record.description} (since {record.since})" for record in records_of(rule, snapshot) if record.temporary]
