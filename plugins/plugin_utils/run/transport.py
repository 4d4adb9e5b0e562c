"""Getting a script to a host's shell through Ansible's connection and `become`, with no module and no Python."""

import re
import shlex
from typing import Any

from ansible.errors import AnsibleError

from ..access.shell import Completed
from ..base.errors import HostError
from ..base.text import last_line

WANTS_A_TERMINAL = re.compile(r"must have a tty|must be run from a terminal|must be a tty|tty is required")


class Transport:
    def __init__(self, action: Any, host: str) -> None:
        self._action, self._host = action, host
        # A terminal would echo a script that came on standard input, and never pass its end on.
        self._uses_terminal = bool(getattr(action._connection, "_is_tty_requested", bool)())

    def execute(self, script: bytes) -> Completed:
        # At -vvv the SSH plugin prints all that a command returns, and that can be whole API objects.
        context = self._action._connection._play_context
        was_quiet, context.no_log = context.no_log, True
        try:
            if not self._uses_terminal:
                done = self._run("/bin/sh", script)
                self._uses_terminal = bool(done.code and WANTS_A_TERMINAL.search(done.stderr))
            return self._as_file(script) if self._uses_terminal else done
        except AnsibleError as error:
            raise HostError(f"{self._host} cannot be reached: {last_line(str(error))}") from None
        finally:
            context.no_log = was_quiet

    def _as_file(self, script: bytes) -> Completed:
        """For sudo's `requiretty`. Ansible removes its temporary directory when the task ends."""
        action, shell = self._action, self._action._connection._shell
        directory = shell.tmpdir or action._make_tmp_path()
        path = action._transfer_data(shell.join_path(directory, "script"), script)
        action._fixup_perms2((directory, path), execute=False)
        # Otherwise the terminal turns each line end into two characters.
        return self._run(f"/bin/sh -c 'stty -opost 2>/dev/null; /bin/sh \"$0\" | cat' {shlex.quote(path)}", None)

    def _run(self, command: str, stdin: bytes | None) -> Completed:
        environment = self._action._compute_environment_string()
        done = self._action._low_level_execute_command(f"{environment} {command}", in_data=stdin)
        return Completed(done["rc"], done["stdout"], done["stderr"])
