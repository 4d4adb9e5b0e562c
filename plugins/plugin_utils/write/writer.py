"""Every change passes through here: check mode, consent to write, the undo record first, then the write."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Protocol

from ..access.api import Api
from ..access.live.client import Client
from ..access.shell import Shell
from ..base.errors import ConflictError, InputError, RemediationError
from ..base.objects import Json, dig
from ..base.text import now
from ..model.findings import Change
from ..model.records import NAMESPACE, Record
from ..read import access_reviews
from . import api_objects, creations, drivers, jobs, node_service
from .api_objects import Target
from .lease import Lease
from .migration import runner
from .record_store import RecordStore


class Handler(NamedTuple):
    make: Callable[[Target], None]
    undo: Callable[[Target], str]
    is_made: Callable[[Target], bool]


ON_OBJECTS = {
    "patch": Handler(api_objects.patch, api_objects.undo_patch, api_objects.is_patched),
    "create": Handler(creations.create, creations.undo, creations.is_created),
    "recreate": Handler(api_objects.delete_for_recreation, api_objects.refill_recreated, api_objects.is_newly_deleted),
}
# These cannot be undone, and so have no record.
FOR_GOOD: dict[str, Callable[[Target], None]] = {"delete": api_objects.delete, "run_cron_job": jobs.run_once}
# These keep their undo record on the node, beside the driver.
ON_NODES: dict[str, Callable[[Shell, Json], Json]] = {
    "wrap_driver": drivers.wrap,
    "unwrap_driver": drivers.unwrap,
    "restart_node_service": node_service.restart,
}


class Reach(Protocol):
    """The ways to the cluster and the host. Each is opened on first use."""

    @property
    def api(self) -> Api: ...
    @property
    def client(self) -> Client: ...
    @property
    def host_shell(self) -> Shell: ...
    def progress(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def note_record(self, record: Record, is_there: bool) -> None: ...


def record_of(rule: str, subject: str, change: Change) -> Record:
    # A deletion is for good, but the settings that it took with it are owed until they are back.
    owed = change.temporary or change.action == "recreate"
    return Record(rule, change.shared_as or subject, change.action, change.description, owed, change.details, 0, now())


def require_named(named: bool, server: str) -> None:
    if not named:
        raise InputError(
            f"{server} is only the client's current cluster, and nothing is written to a cluster that was not named. "
            "Add -e remediation_kubeconfig=FILE or -e remediation_context=NAME."
        )


class Writer:
    def __init__(self, reach: Reach, check_mode: bool, named: bool, server: str, patience: int = 60) -> None:
        if not check_mode:
            require_named(named, server)
        self._reach = reach
        self._check_mode = check_mode
        self._patience = patience

    @cached_property
    def _store(self) -> RecordStore:
        return RecordStore(self._reach.api, self._reach.note_record)

    @cached_property
    def _lease(self) -> Lease:
        return Lease(self._reach.api, self._patience, self._reach.progress, self._reach.warn)

    def _hold_the_lease(self) -> None:
        if self._lease.hold():
            self._store.forget()

    def rest(self) -> None:
        """Let other runs write, until this one does again."""
        if "_lease" in vars(self):
            self._lease.release()

    def apply(self, rule: str, subject: str, change: Change) -> Json:
        """Returns what the change showed, for the rule's next decision.

        Check mode sends nothing, not even a dry run: servers before 1.12 store those.
        """
        if self._check_mode:
            return {}
        if change.action in ON_NODES:
            return ON_NODES[change.action](self._reach.host_shell, change.details)
        if change.action == "migrate":
            return runner.migrate(self._reach.client, self._reach.api, change.details, self._reach.progress)
        if change.action == "review":
            self.rest()
            return access_reviews.denied(self._reach.api, change.details)
        if change.action in FOR_GOOD:
            FOR_GOOD[change.action](Target(self._reach.api, change.details, self._lease))
            return {}
        record = record_of(rule, subject, change)
        self._hold_the_lease()
        is_new = self._store.save(record)
        if change.action == "receipt":
            return {}
        target = Target(self._reach.api, change.details, self._lease)
        try:
            ON_OBJECTS[change.action].make(target)
        except RemediationError:
            # Only where the write certainly did not land is there nothing to undo.
            if is_new and not target.may_be_written:
                self._drop(record, target)
            raise
        if change.action == "create":
            self._note_the_uid(record, target, is_new)
        else:
            self._store.save(record)
        return {}

    def _note_the_uid(self, record: Record, target: Target, is_new: bool) -> None:
        """As a second record in place of the first, which needs no permission to edit one."""
        if target.may_be_written:
            uid = dig(target.last_read, "metadata", "uid")
            self._store.save(replace(record, details={**record.details, "uid": uid}))
        if target.may_be_written or is_new:
            self._store.remove(record)

    def _drop(self, record: Record, target: Target) -> bool:
        """False if a run with no Lease has made the change meanwhile, and the record is back.

        Whoever writes looks for the record afterwards, and whoever drops it looks at the object afterwards.
        In any order of the two, one of them sees that the record is needed.
        """
        self._hold_the_lease()
        self._store.remove(record)
        if is_made := ON_OBJECTS[record.action].is_made(target):
            self._store.save(record)
        return not is_made

    def undo(self, record: Record) -> str:
        """Take a change back and drop its record. Returns what was done."""
        if record.action not in (*ON_OBJECTS, "receipt"):
            raise RemediationError("use the release of the collection that wrote it, or see to it by hand")
        if self._check_mode:
            return f"Undo: {record.description}"
        self._hold_the_lease()
        if record.action == "receipt":
            self._store.remove(record)
            return f"Drop the entry '{record.description}'"
        target = Target(self._reach.api, record.details, self._lease, record.stored_at)
        try:
            done = ON_OBJECTS[record.action].undo(target)
        except ConflictError as error:
            raise ConflictError(
                f"{error}. It was left as it is. The original is in the undo record; to accept the edit, "
                f"run: oc delete configmap {record.name} -n {NAMESPACE}"
            ) from None
        if not self._drop(record, target):
            raise RemediationError("another run has just made the change again. Run restore once that has ended")
        return done
