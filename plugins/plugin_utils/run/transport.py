"""Getting a script to a host's shell through Ansible's connection and `become`, with no module and no Python."""

import re
import shlex

from ansible.errors import AnsibleError

from ..access.shell import Completed
from ..base.errors import HostError
from ..base.text import last_line
from .ansible_internals import Internals

WANTS_A_TERMINAL = re.compile(r"must have a tty|must be run from a terminal|must be a tty|tty is required")


class Transport:
    def __init__(self, ansible: Internals, host: str) -> None:
        self._ansible, self._host = ansible, host
        # A terminal would echo a script that came on standard input, and never pass its end on.
        self._uses_terminal = ansible.requests_terminal

    def execute(self, script: bytes) -> Completed:
        try:
            with self._ansible.quiet():
                if not self._uses_terminal:
                    done = self._ansible.execute("/bin/sh", script)
                    self._uses_terminal = bool(done.code and WANTS_A_TERMINAL.search(done.stderr))
                return self._as_file(script) if self._uses_terminal else done
        except AnsibleError as error:
            raise HostError(f"{self._host} cannot be reached: {last_line(str(error))}") from None

    def _as_file(self, script: bytes) -> Completed:
        """For sudo's `requiretty`."""
        path = shlex.quote(self._ansible.upload(script))
        # Otherwise the terminal turns each line end into two characters.
        return self._ansible.execute(f"/bin/sh -c 'stty -opost 2>/dev/null; /bin/sh \"$0\" | cat' {path}", None)
