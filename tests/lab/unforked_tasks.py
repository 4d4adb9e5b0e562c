"""For a forked run: Ansible executes a task in the run's own process, unless another task could overlap with it.

A process for each task is over half of a run's processor time. This is for the pinned ansible-core alone.
"""

import sys

from ansible._internal._task import TaskContext
from ansible.executor.process.worker import WorkerProcess
from ansible.executor.task_executor import TaskExecutor
from ansible.executor.task_result import _RawTaskResult
from ansible.plugins import strategy

INCLUDES = ("include_tasks", "include_role")


class _Worker(WorkerProcess):
    def start(self):
        is_alone = len(self._task_vars["ansible_play_batch"]) == 1 or self._task.run_once is True
        if is_alone or self._task.action.endswith(INCLUDES):
            self._execute_here()
        else:
            super().start()

    def _execute_here(self):
        sys.stdout.flush()  # As before a fork.
        # The executor changes the task, the variables and the context, since it counts on having copies.
        task = self._task.copy(exclude_parent=True, exclude_tasks=True)
        task._parent = self._task._parent
        own = task, dict(self._task_vars), self._play_context.copy()
        shared = self._loader, self._shared_loader_obj, self._final_q, self._variable_manager
        with TaskContext(task):
            result = TaskExecutor(self._host, *own, *shared).run()
            self._final_q.send_task_result(_RawTaskResult(self._host, task, result, task.dump_attrs()))


def begin(collection):
    strategy.WorkerProcess = _Worker
    if lifetime := sys.modules.get(f"{collection}.plugins.plugin_utils.access.lifetime"):
        lifetime.is_in_a_run = lambda: True
