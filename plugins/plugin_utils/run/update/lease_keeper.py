"""Holding the cluster's Lease for a whole run. Each task is a process of its own, so one more process renews it."""

from __future__ import annotations

import time
from functools import partial

from ...access.lifetime import closes_within, detach
from ...base.errors import RemediationError
from ...write.lease import RENEWAL_SECONDS, LeaseError
from ..task import Task

POLL_SECONDS = 0.25


def take(task: Task) -> None:
    if task.journal.leader:
        return
    task.journal.remember("leader", task.lease().lead())
    with task.run_lifeline() as lifeline:
        detach(partial(_keep, task, lifeline), lifeline)


def give_up(task: Task) -> None:
    if task.journal.leader:
        lease = task.lease()
        task.journal.remember("leader", "")
        lease.give_up()


def _keep(task: Task, lifeline: int) -> None:
    """Until the run gives the Lease up, or ends in any way."""
    # This task's way to a host can need a temporary directory there, which Ansible removes with the task.
    task.forget_remote_directory()
    task.api = task.live_api(is_shared=False)
    lease, identity, due = task.lease(), task.journal.leader, 0.0
    while task.journal.leader == identity:
        if time.monotonic() > due:
            due = time.monotonic() + RENEWAL_SECONDS
            try:
                lease.renew()
            except LeaseError:
                return
            except RemediationError:
                pass  # Nobody can take it over while the server is away.
        if closes_within(lifeline, POLL_SECONDS):
            break
    # The run's last task, and a backup command, end within a moment of it.
    time.sleep(2 * POLL_SECONDS)
    lease.give_up()
