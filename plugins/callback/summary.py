# Copyright: Contributors to the ocp_upgrade.remediation collection
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ansible's default output, without the lines about the collection's own plays and tasks."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.plugins.callback import default
from ansible.utils.display import Display

from ..plugin_utils.base.text import printable
from ..plugin_utils.run.ansible_internals import Outcome

DOCUMENTATION = """
name: summary
type: stdout
short_description: Print the progress, the summary and errors, and none of Ansible's lines about the collection's tasks
version_added: 0.4.0
description:
  - Turn it on with C(export ANSIBLE_STDOUT_CALLBACK=ocp_upgrade.remediation.summary).
  - Failures, unreachable hosts, warnings and diffs are always shown.
  - Your own plays, tasks and hooks are shown as the default callback shows them. With C(-vv), everything is.
extends_documentation_fragment:
  - ansible.builtin.default_callback
  - ansible.builtin.result_format_callback
author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
"""

COLLECTION = Path(__file__).resolve().parents[2]
Default: Any = default.CallbackModule


@cache
def _is_our_file(place: str) -> bool:
    """`place` is a path and a line. A user may keep a playbook of their own elsewhere in a checkout."""
    path = Path(place.rpartition(":")[0]).resolve()
    return any(path.is_relative_to(COLLECTION / folder) for folder in ("playbooks", "roles"))


def _is_quiet(step: Any) -> bool:
    """For a play or a task."""
    # Ansible adds this task to a role, and gives it the place of the user's play.
    checks_arguments = getattr(step, "action", "") == "ansible.builtin.validate_argument_spec"
    checks_our_role = checks_arguments and step.get_name().startswith("ocp_upgrade.remediation.")
    return Display().verbosity < 2 and (checks_our_role or _is_our_file(step.get_path()))


class CallbackModule(Default):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "ocp_upgrade.remediation.summary"

    def __init__(self) -> None:
        super().__init__()
        self._in_our_play = self._has_run_ours = self._has_run_others = False
        self._told_verdict = ""

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._in_our_play = _is_quiet(play)
        if self._in_our_play:
            self._play = play
        else:
            super().v2_playbook_on_play_start(play)

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        if not _is_quiet(task):
            self._has_run_others = True
            super().v2_playbook_on_task_start(task, is_conditional)
            return
        # With this option off, the task's banner waits for a diff or a failure to head.
        shows_ok, self._has_run_ours = self.get_option("display_ok_hosts"), True
        self.set_option("display_ok_hosts", False)
        super().v2_playbook_on_task_start(task, is_conditional)
        self.set_option("display_ok_hosts", shows_ok)

    def v2_runner_on_ok(self, result: Any) -> None:
        if not _is_quiet((outcome := Outcome(result)).task):
            super().v2_runner_on_ok(result)
            return
        outcome.show_warnings(self)
        if outcome.values.get("is_only_verdict"):
            self._told_verdict = outcome.values["failure"]

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        outcome = Outcome(result)
        if not (_is_quiet(outcome.task) and (message := outcome.values.get("msg"))) or outcome.task.loop:
            super().v2_runner_on_failed(result, ignore_errors)
        elif message != self._told_verdict:
            outcome.show_warnings(self)
            # A task that runs once speaks for the whole run.
            host = "" if outcome.task.run_once else f" on {outcome.host}"
            color = constants.COLOR_ERROR  # type: ignore[attr-defined]
            said = "\n".join(map(printable, f"Error{host}: {message}".splitlines()))
            Display().display(said, color=color, stderr=self.get_option("display_failed_stderr"))

    def v2_runner_on_skipped(self, result: Any) -> None:
        if not _is_quiet(Outcome(result).task):
            super().v2_runner_on_skipped(result)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        if not _is_quiet(Outcome(result).task):
            super().v2_runner_item_on_ok(result)

    def v2_runner_item_on_skipped(self, result: Any) -> None:
        if not _is_quiet(Outcome(result).task):
            super().v2_runner_item_on_skipped(result)

    def v2_playbook_on_include(self, included_file: Any) -> None:
        if not _is_quiet(Outcome.task_of_include(included_file)):
            super().v2_playbook_on_include(included_file)

    def v2_playbook_on_no_hosts_matched(self) -> None:
        if not self._in_our_play:
            super().v2_playbook_on_no_hosts_matched()

    def v2_playbook_on_no_hosts_remaining(self) -> None:
        if not self._in_our_play:
            super().v2_playbook_on_no_hosts_remaining()

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if self._has_run_others or self.get_option("show_custom_stats"):
            super().v2_playbook_on_stats(stats)
        elif not self._has_run_ours:
            Display().warning("No host was matched, so nothing was done. Check the inventory and --limit.")
