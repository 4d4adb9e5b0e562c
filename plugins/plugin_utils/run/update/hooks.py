"""What the role needs to run one of the user's hooks: its file, and what it is told."""

from __future__ import annotations

from contextlib import suppress
from typing import cast

from ...base.errors import RemediationError
from ...base.objects import Json
from ...inputs import table
from ...journal.events import Event as JournalEvent
from ...journal.events import Halted, UpdateRun
from ...update.state import Event, State
from ...update.steps import Step
from ..task import Task


def of_step(task: Task, state: State, step: Step) -> list[Json]:
    event, (subject,), version = cast(Event, step.subject), step.objects, state.cluster.version
    told = {"from": version, "to": state.end, "message": step.why}
    if event in ("before_pool", "after_pool"):
        told |= {"pool": subject, "to": version}
    elif event in ("before_hop", "after_hop"):
        owed = state.find("after_hop", subject)
        told |= {"from": str(owed.facts.get("from")) if owed and event == "after_hop" else version, "to": subject}
    elif event == "on_stall":
        moving = (pool.name for pool in state.cluster.pools if pool.taken)
        told |= {"to": state.cluster.updating_to or version, "pool": ",".join(moving)}
    return _hooks(task, [event], told)


def at_the_end(task: Task, events: list[JournalEvent], failures: str) -> list[Json]:
    """Also where the run has failed before it reached the cluster."""
    run = next((event for event in reversed(events) if isinstance(event, UpdateRun)), UpdateRun("", []))
    outcome = {"updated": "The update is complete.", "nothing_to_do": "There was nothing to update."}.get(run.status)
    if any(isinstance(event, Halted) for event in events):
        outcome = "The update was not begun, because the run had stopped at another cluster."
    told = {"from": run.from_version, "to": "".join(run.route[-1:]), "message": failures or outcome or ""}
    due: list[Event] = ["on_failure", "always"] if failures else ["always"]
    if task.check_mode:
        for hook in _hooks(task, ["on_failure", "always"], told):
            when = "If the run fails" if hook["event"]["name"] == "on_failure" else "At the end"
            task.progress(f"{when}, run the hook {hook['event']['name']}: {hook['file']}")
        return []
    return _hooks(task, due, told)


def _hooks(task: Task, events: list[Event], told: dict[str, str]) -> list[Json]:
    files: dict[Event, str] = {}
    with suppress(RemediationError):  # The run has already failed for that.
        files = task.variables.value(table.HOOKS)
    opened, client = task.journal.opened, []
    if opened and (session := opened.session):
        context = [f"--context={session.access.context}"] * bool(session.access.context)
        client = ["env", f"KUBECONFIG={session.access.kubeconfig}", session.access.program, *context]
    common = {"cluster": opened.name if opened else task.host, "pool": "", "oc": client, **told}
    common["message"] = task.hidden(told["message"])
    return [{"file": files[event], "event": {"name": event, **common}} for event in events if event in files]
