"""Keeping undo records on the cluster."""

from collections.abc import Callable
from dataclasses import replace

from ..access.api import Api, object_path
from ..access.waits import retried
from ..base.errors import ApiError, RemediationError
from ..base.text import timestamp
from ..model.records import COLLECTION, LABEL, Record


class RecordStore:
    def __init__(self, api: Api, ledger: Callable[[Record, bool], None] = lambda *_: None) -> None:
        """The ledger hears whether a record is there, for a report that may not get to list them again."""
        self._api, self._ledger = api, ledger
        self._sequence: int | None = None

    def newest_first(self) -> list[Record]:
        records = map(Record.from_config_map, self._api.items(COLLECTION, LABEL))
        return sorted(records, key=lambda record: -record.sequence)

    def forget(self) -> None:
        """Another run may have added records."""
        self._sequence = None

    def save(self, record: Record) -> bool:
        """False if an earlier run already stored this record."""
        if self._has(record):
            return False
        # Listed once: for each of many writes, that would take ever longer.
        if self._sequence is None:
            self._sequence = max((stored.sequence for stored in self.newest_first()), default=0)
        self._sequence += 1
        stored = replace(record, sequence=self._sequence, since=timestamp(self._api.now()))
        self._ledger(stored, True)
        try:
            retried(lambda: self._api.create(COLLECTION, stored.to_config_map()))
        except ApiError as error:
            # It may have been stored, and only the reply lost.
            if error.code == 401 or not self._has(record):
                self._ledger(stored, False)
                raise RemediationError(f"The undo record could not be stored: {error}") from None
        return True

    def remove(self, record: Record) -> None:
        try:
            retried(lambda: self._api.delete(COLLECTION, record.name, {"apiVersion": "v1", "kind": "DeleteOptions"}))
        except ApiError:
            if self._has(record):
                raise
        self._ledger(record, False)

    def _has(self, record: Record) -> bool:
        return bool(self._api.find(object_path(COLLECTION, record.name)))
