"""Finding `oc` and the kubeconfig, and running one with the other."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import dataclass, replace

from ...base.errors import ApiError, InputError
from ...base.objects import Json
from ...base.text import first_line
from ..api import encode
from ..shell import TIMED_OUT, Completed, Shell

# Containerized and Atomic masters have theirs here, which is not on sudo's PATH.
CONTAINERIZED_CLIENT = "/usr/local/bin/oc"
USUAL_CLIENTS = ("oc", CONTAINERIZED_CLIENT, "kubectl")
# For one request at a time, these about halve the client's processor time.
LIGHT_WORK = ("GOGC=400", "GOMAXPROCS=1", "DISABLE_HTTP2=true")


@dataclass(frozen=True)
class Access:
    """All that it takes to reach one cluster from one host."""

    program: str
    kubeconfig: str
    context: str
    named: bool
    """Whether the user chose this cluster, or the client fell back on it."""
    timeout: int
    server: str = ""
    checksum: str = ""
    """Of the kubeconfig, as it was when it named that server."""


class Client:
    def __init__(self, shell: Shell, access: Access, flags: tuple[str, ...] = ()) -> None:
        """The flags go with every command."""
        self.shell, self._flags = shell, flags
        self.access = access
        self._help: dict[tuple[str, ...], str] = {}

    @classmethod
    def locate(
        cls, shell: Shell, program: str, kubeconfig: str, context: str, timeout: int, preferred: str = ""
    ) -> Client:
        home, directory, ambient = shell.run('printf "%s\\n" "$HOME" "$PWD" "$KUBECONFIG"').stdout.split("\n")[:3]

        def absolute(path: str) -> str:
            return posixpath.join(directory, home + path[1:] if path.startswith("~/") else path)

        names = [program] if program else filter(None, (preferred, *USUAL_CLIENTS))
        candidates = [absolute(name) if "/" in name else name for name in names]
        found = shell.run(
            f"for name in {shlex.join(candidates)}; do\n"
            '  path=$(command -v "$name") && [ -f "$path" ] && [ -x "$path" ] && echo "$path" && break\n'
            "done"
        ).stdout.strip()
        if not found:
            missing = (
                f"remediation_oc: {program} is not an executable" if program else "No oc or kubectl is on the PATH"
            )
            raise InputError(f"{missing}. Install the OpenShift client, or set remediation_oc to its path.")

        # Given no readable file, a client quietly tries localhost:8080 or the cluster that it runs in.
        files = [absolute(path) for path in (kubeconfig or ambient or "~/.kube/config").split(":") if path]
        if shell.run(
            f'for file in {shlex.join(files)}; do [ -f "$file" ] && [ -r "$file" ] && exit; done; exit 1'
        ).code:
            raise InputError(
                f"The kubeconfig {':'.join(files)} is missing or unreadable. "
                "Set remediation_kubeconfig to the cluster's kubeconfig. If only a master's root may read it, "
                "add --become."
            )
        return cls(shell, Access(found, ":".join(files), context, bool(kubeconfig or ambient or context), timeout))

    def argv(self, *arguments: str) -> list[str]:
        context = [f"--context={self.access.context}"] if self.access.context else []
        # Old clients take --config and new ones --kubeconfig. All of them read KUBECONFIG.
        tuning = () if arguments[0] == "adm" else LIGHT_WORK
        program = (self.access.program, *self._flags)
        return ["env", *tuning, f"KUBECONFIG={self.access.kubeconfig}", *program, *arguments, *context]

    def run(self, *arguments: str, body: Json | None = None, timeout: int | None = None) -> Completed:
        return self.shell.run(self.script(*arguments, body=body, timeout=timeout))

    def output(self, *arguments: str) -> str:
        """Raises ApiError with the client's own complaint."""
        if (done := self.run(*arguments)).code == TIMED_OUT:
            raise ApiError(0, f"no reply within {self.access.timeout} s")
        if done.code:
            raise ApiError(0, first_line(done.stderr.rpartition("error: ")[2], 1000) or "the client failed")
        return done.stdout

    def script(self, *arguments: str, body: Json | None = None, timeout: int | None = None, suffix: str = "") -> str:
        """`suffix` is shell text, to be joined to the last argument."""
        # macOS has no `timeout`.
        limit = f"$(command -v timeout >/dev/null && echo timeout {timeout or self.access.timeout})"
        # The body is one line, so nothing in the body can end the here-document.
        stdin = "" if body is None else f" <<'BODY'\n{encode(body)}\nBODY"
        words = [shlex.quote(word) for word in self.argv(*arguments)]
        words[-2 if self.access.context else -1] += suffix
        return f"{limit} {' '.join(words)}{stdin}"

    def has_flag(self, flag: str, *command: str) -> bool:
        """A client that lacks the command prints its parent's help, and exits 0."""
        if command not in self._help:
            done = self.run(*command, "--help")
            self._help[command] = done.stdout + done.stderr
        return flag in self._help[command]

    def pin_server(self) -> str:
        self.access = replace(self.access, checksum=self._checksum(), server=self._server())
        return self.access.server

    def has_new_login(self) -> bool:
        """Whether the kubeconfig has changed. A login to another cluster changes it too, and must not be followed."""
        if not self.access.server or (checksum := self._checksum()) == self.access.checksum:
            return False
        if (server := self._server()) != self.access.server:
            raise InputError(
                f"The kubeconfig {self.access.kubeconfig} now names {server}, and this run is on {self.access.server}. "
                "Log in to that cluster again"
            )
        self.access = replace(self.access, checksum=checksum)
        return True

    def _checksum(self) -> str:
        return self.shell.run(f"cat {shlex.join(self.access.kubeconfig.split(':'))} | cksum").stdout

    def explained(self, error: ApiError) -> ApiError:
        login = (
            f"Unauthorized: the login in {self.access.kubeconfig} has expired or is wrong. Log in again with oc login"
        )
        return ApiError(401, login) if error.code == 401 else error

    def _server(self) -> str:
        done = self.run("config", "view", "--minify", "--output=jsonpath={.clusters[0].cluster.server}")
        if done.code or not done.stdout.strip():
            reason = first_line(done.stderr).removeprefix("error: ") or "it names no server"
            raise InputError(f"The kubeconfig {self.access.kubeconfig} cannot be used: {reason}")
        server = re.sub(r"//[^/]*@", "//", done.stdout.strip())
        # Raw requests drop the path, and would reach whichever cluster the gateway serves at its root.
        if re.search(r"(?<![:/])/[^/]", server):
            raise InputError(f"The server {server} has a path, as a gateway's has. Use the cluster's own API address.")
        return server
