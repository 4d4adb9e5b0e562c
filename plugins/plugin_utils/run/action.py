"""The base of every action plugin: arguments in, one call, a result out."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from ansible.utils.display import Display

from ..access.lifetime import end_with_the_run
from ..base.errors import PlanError, RemediationError
from ..base.objects import Json
from ..base.text import printable
from .ansible_internals import NOT_PRINTED, CheckModeAction
from .task import Task, room_on_disk

# Ansible loads an action in its own process. What is loaded lasts, so no search for garbage need go through it.
gc.freeze()


class RemediationAction(CheckModeAction):
    argument_spec: ClassVar[Json] = {}
    perform: Callable[..., None]
    """Takes the task and the arguments by name. It fills in the task's result as it goes, so a failure loses none."""

    def run(self, tmp: Any = None, task_vars: Json | None = None) -> Json:
        task = Task(self, task_vars or {})
        task.result.update(super().run(tmp, task_vars), changed=False)
        # With -v the user wants the whole summary, and not every task's plumbing as JSON.
        task.result[NOT_PRINTED] = Display().verbosity == 1
        end_with_the_run()
        # This is a fork of Ansible. Collecting its objects would copy every page that they are on.
        gc.freeze()
        # A page of pods is 200,000 objects with no cycle, and looking for one takes as long as parsing them.
        gc.set_threshold(1_000_000)
        _, arguments = self.validate_argument_spec(self.argument_spec)  # type: ignore[no-untyped-call]
        try:
            with task.cleanup, room_on_disk():
                type(self).perform(task, **arguments)
        except RemediationError as error:
            message = printable(task.hidden(str(error)))
            if journal := task.workspace.journal_of(task.host):
                with suppress(OSError):  # The disk may be full.
                    journal.fail(message, isinstance(error, PlanError))
            task.result.update(failed=True, msg=message)
        return task.result
