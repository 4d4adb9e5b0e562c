"""Keeping undo records on the cluster."""

from dataclasses import replace

from ..cluster.api import Api, object_path, retried
from ..errors import ApiError, RemediationError
from ..records import COLLECTION, LABEL, Record
from ..text import now


class RecordStore:
    def __init__(self, api: Api) -> None:
        self._api = api

    def newest_first(self) -> list[Record]:
        records = map(Record.from_config_map, self._api.items(COLLECTION, LABEL))
        return sorted(records, key=lambda record: -record.sequence)

    def save(self, record: Record) -> bool:
        """False if an earlier run already stored this record."""
        earlier = self.newest_first()
        if record.name in (stored.name for stored in earlier):
            return False
        sequence = 1 + max((stored.sequence for stored in earlier), default=0)
        stored = replace(record, sequence=sequence, since=now()).to_config_map()
        try:
            retried(lambda: self._api.create(COLLECTION, stored))
        except ApiError as error:
            # It may have been stored, and only the reply lost.
            if not self._has(record):
                raise RemediationError(f"The undo record could not be stored: {error}") from None
        return True

    def keep(self, record: Record) -> None:
        if not self._has(record):
            self.save(record)

    def remove(self, record: Record) -> None:
        try:
            retried(lambda: self._api.delete(COLLECTION, record.name, {"apiVersion": "v1", "kind": "DeleteOptions"}))
        except ApiError:
            if self._has(record):
                raise

    def _has(self, record: Record) -> bool:
        return bool(self._api.find(object_path(COLLECTION, record.name)))
