"""All that we use of Ansible and that it does not promise to keep.

tests/integration/test_ansible_internals.py tries each part on the oldest, the pinned and the newest ansible-core.
`quiet` and `ENCRYPTED` keep secrets out of the output, and would raise nothing if Ansible changed.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ansible.plugins.action import ActionBase

from ..access.shell import Completed

ENCRYPTED = ("AnsibleVaultEncryptedUnicode", "EncryptedString")
"""The classes of a value from ansible-vault, up to ansible-core 2.18 and since."""
NOT_PRINTED = "_ansible_verbose_override"
"""The key of a result that -v does not print."""


class CheckModeAction(ActionBase):
    _supports_check_mode = True


class Internals:
    """An action plugin's task, play and connection."""

    def __init__(self, action: Any) -> None:
        self._action = action
        self.delegate_to = str(action._task.delegate_to or "")
        self.check_mode, self.shows_diffs = bool(action._task.check_mode), bool(action._task.diff)

    def templar(self, variables: Mapping[str, Any]) -> Any:
        return self._action._templar.copy_with_new_env(available_variables=variables)

    @property
    def parsed_sources(self) -> list[str]:
        return list(self._action._task.get_variable_manager()._inventory._inventory.processed_sources)

    @property
    def play_tags(self) -> set[str]:
        return set(self._action._task.get_play().tags)

    @property
    def strategy(self) -> str:
        return str(self._action._task.get_play().strategy).rpartition(".")[2]

    @property
    def environment(self) -> dict[str, str]:
        """What the keyword `environment` adds."""
        added: dict[str, Any] = {}
        self._action._compute_environment_string(added)
        return {name: str(value) for name, value in added.items()}

    @property
    def is_local(self) -> bool:
        return bool(self._action._connection.transport == "local")

    @property
    def is_openssh(self) -> bool:
        return bool(self._action._connection.transport == "ssh")

    @property
    def becomes(self) -> bool:
        return bool(self._action._connection.become)

    @property
    def requests_terminal(self) -> bool:
        """Only the SSH plugin can, and only since ansible-core 2.19."""
        return bool(getattr(self._action._connection, "_is_tty_requested", bool)())

    @contextmanager
    def quiet(self) -> Iterator[None]:
        """At -vvv the SSH plugin prints all that a command returns, and that can be whole API objects."""
        context = self._action._connection._play_context
        was_quiet, context.no_log = context.no_log, True
        try:
            yield
        finally:
            context.no_log = was_quiet

    def execute(self, command: str, stdin: bytes | None) -> Completed:
        environment = self._action._compute_environment_string()
        done = self._action._low_level_execute_command(f"{environment} {command}", in_data=stdin)
        return Completed(done["rc"], done["stdout"], done["stderr"])

    def upload(self, script: bytes) -> str:
        """Returns its path on the host. Ansible removes that directory when the task ends."""
        action, shell = self._action, self._action._connection._shell
        directory = shell.tmpdir or action._make_tmp_path()
        path = action._transfer_data(shell.join_path(directory, f"script-{os.getpid()}"), script)
        action._fixup_perms2((directory, path), execute=False)
        return str(path)

    def forget_remote_directory(self) -> None:
        self._action._connection._shell.tmpdir = None


class Outcome:
    """What a callback is told of a task on a host. These have public names only since ansible-core 2.19."""

    def __init__(self, result: Any) -> None:
        self.task, self.values, self.host = result._task, result._result, str(result._host.get_name())

    def show_warnings(self, callback: Any) -> None:
        callback._handle_warnings(self.values)

    @staticmethod
    def task_of_include(included_file: Any) -> Any:
        return included_file._task


def file_of(value: Any) -> str:
    """The file that sets a list, by ansible-core's mark on it up to 2.18, or by its tag since."""
    tags = getattr(value, "_ansible_tags_mapping", {}).values()
    paths = (tag.path for tag in tags if hasattr(tag, "line_num"))
    return str(next(paths, None) or getattr(value, "_data_source", None) or "")


def decrypted(value: Any) -> Any:
    """Up to ansible-core 2.18, templating leaves such a value as an object that is no string."""
    if isinstance(value, Mapping):
        return {key: decrypted(part) for key, part in value.items()}
    if isinstance(value, list):
        return [decrypted(part) for part in value]
    return str(value) if type(value).__name__ in ENCRYPTED else value


def secrets_in(value: Any) -> Iterator[str]:
    if type(value).__name__ in ENCRYPTED:
        yield str(value).strip()
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from secrets_in(part)
