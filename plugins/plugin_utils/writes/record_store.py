"""Keeping undo records on the cluster."""

from dataclasses import replace

from ..cluster.api import Api, object_path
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
        try:
            self._api.create(COLLECTION, replace(record, sequence=sequence, since=now()).to_config_map())
        except ApiError as error:
            # It may have been stored, and only the reply lost.
            if record.name not in (stored.name for stored in self.newest_first()):
                raise RemediationError(
                    f"The undo record could not be stored, so nothing was changed: {error}"
                ) from None
        return True

    def remove(self, record: Record) -> None:
        try:
            self._api.delete(COLLECTION, record.name, {"apiVersion": "v1", "kind": "DeleteOptions"})
        except ApiError:
            if self._api.find(object_path(COLLECTION, record.name)):
                raise
