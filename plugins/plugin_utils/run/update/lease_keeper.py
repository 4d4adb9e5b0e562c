"""Holding the cluster's Lease for a whole run. Each task is a process of its own, so one more process renews it."""

from __future__ import annotations

import os
import time
import warnings
from contextlib import suppress
from multiprocessing import parent_process

from ...base.errors import RemediationError
from ...write.lease import RENEWAL_SECONDS, LeaseError
from ..task import Task

POLL_SECONDS = 0.25


def take(task: Task) -> None:
    if task.journal.leader:
        return
    task.journal.remember("leader", task.lease().lead())
    # The keeper must not inherit the pipe that ends this task's proxy.
    vars(task).pop("api").close()
    run = parent_process()
    with warnings.catch_warnings():
        # The child uses nothing of the threads that the warning is about.
        warnings.simplefilter("ignore", DeprecationWarning)
        is_keeper = os.fork() == 0
    if is_keeper:
        try:
            _keep(task, run.pid if run and run.pid else os.getppid())
        finally:
            os._exit(0)


def give_up(task: Task) -> None:
    if task.journal.leader:
        lease = task.lease()
        task.journal.remember("leader", "")
        lease.give_up()


def _keep(task: Task, run: int) -> None:
    """Until the run gives the Lease up, or ends in any way."""
    os.setsid()
    with open(os.devnull, "r+b") as nowhere:
        for descriptor in range(3):
            os.dup2(nowhere.fileno(), descriptor)
    # This task's way to a host can need a temporary directory there, which Ansible removes with the task.
    task.forget_remote_directory()
    lease, identity, due = task.lease(), task.journal.leader, 0.0
    while _is_alive(run) and task.journal.leader == identity:
        if time.monotonic() > due:
            due = time.monotonic() + RENEWAL_SECONDS
            try:
                lease.renew()
            except LeaseError:
                return
            except RemediationError:
                pass  # Nobody can take it over while the server is away.
        time.sleep(POLL_SECONDS)
    # The run's last task, and a backup command, end within a moment of it.
    time.sleep(2 * POLL_SECONDS)
    lease.give_up()


def _is_alive(process: int) -> bool:
    with suppress(ProcessLookupError):
        os.kill(process, 0)
        return True
    return False
