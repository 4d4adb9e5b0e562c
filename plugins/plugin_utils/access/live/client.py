"""Finding `oc` and the kubeconfig, and running one with the other."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

from ...base.errors import ApiError, InputError
from ...base.objects import Json
from ...base.redaction import without_secrets
from ...base.text import first_line
from ..api import encode
from ..shell import TIMED_OUT, Completed, Shell

# Containerized and Atomic masters have theirs here, which is not on sudo's PATH.
CONTAINERIZED_CLIENT = "/usr/local/bin/oc"
USUAL_CLIENTS = ("oc", CONTAINERIZED_CLIENT, "kubectl")
# For one request at a time, these about halve the client's processor time.
LIGHT_WORK = ("GOGC=400", "GOMAXPROCS=1", "DISABLE_HTTP2=true")
Once = Callable[[str, Callable[[], str]], str]
"""Takes a question and the way to its answer, and may give an earlier answer."""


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
    origin: Literal["variables", "environment", "K8S_AUTH"] = "variables"
    """Where the kubeconfig came from. The last is one that the run has made from a token."""
    context_in_use: str = ""
    is_secret: bool = False
    """The kubeconfig's path or the context is from a vault, so no printed command has them."""

    @property
    def prefix(self) -> str:
        """A gateway tells its clusters apart by the server's path, which raw requests and the proxy would drop."""
        return urlsplit(self.server).path.rstrip("/")

    @property
    def start_timeout(self) -> int:
        """However short the time-out of a request is, a busy machine may take this long to start the client."""
        return max(self.timeout, 10)

    def require_named(self) -> None:
        if not self.named:
            option = shlex.quote(f"remediation_context={self.context_in_use}")
            raise InputError(
                f"{self.server} is only the client's current cluster, and nothing is written to a cluster that was not "
                f"named. Set remediation_kubeconfig. Or, if you do mean this cluster, add -e {option}"
            )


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
            whole = absolute(kubeconfig or ambient)
            if len(files) > 1 and not shell.run(f"[ -f {shlex.quote(whole)} ]").code:
                raise InputError(
                    f"The path of the kubeconfig {whole} has a colon, which oc takes for the end of a file's name. "
                    "Rename the file, or link to it from a path with no colon."
                )
            raise InputError(
                f"The kubeconfig {':'.join(files)} is missing or unreadable. "
                "Set remediation_kubeconfig to the cluster's kubeconfig. If only a master's root may read it, "
                "add --become."
            )
        access = Access(found, ":".join(files), context, bool(kubeconfig or ambient or context), timeout)
        return cls(shell, replace(access, origin="variables" if kubeconfig else "environment"))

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
            complaint = without_secrets(first_line(done.stderr.rpartition("error: ")[2], 1000))
            raise ApiError(0, complaint or "the client failed")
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

    def pin_server(self, once: Once = lambda _, ask: ask()) -> str:
        """With `once`, the client is not started again for a kubeconfig that it has read as it is now."""
        access, checksum = self.access, self._checksum()
        question = json.dumps([access.program, access.kubeconfig, access.context, checksum])
        server, context = json.loads(once(question, lambda: json.dumps(self._server())))
        self.access = replace(access, checksum=checksum, server=server, context_in_use=context)
        return str(server)

    def entries(self) -> list[str]:
        """The names that the kubeconfig has for the cluster and the user."""
        return self._view(".contexts[0].context.cluster", ".contexts[0].context.user")

    def has_new_login(self) -> bool:
        """Whether the kubeconfig has changed. A login to another cluster changes it too, and must not be followed."""
        if not self.access.server or (checksum := self._checksum()) == self.access.checksum:
            return False
        if (server := self._server()[0]) != self.access.server:
            raise InputError(
                f"The kubeconfig {self.access.kubeconfig} now names {server}, and this run is on {self.access.server}. "
                "Log in to that cluster again"
            )
        self.access = replace(self.access, checksum=checksum)
        return True

    def _checksum(self) -> str:
        return self.shell.run(f"cksum {shlex.join(self.access.kubeconfig.split(':'))}").stdout

    def why_no_login(self) -> str:
        """An exec plugin's own words go to standard error, ahead of the client's."""
        lines = self.run("get", "--raw", f"{self.access.prefix}/version").stderr.splitlines()
        return first_line(" ".join(dict.fromkeys(line for line in lines if not re.match(r"[IWE]\d{4} ", line))), 600)

    def explained(self, error: ApiError) -> ApiError:
        login = (
            f"Unauthorized: the login in {self.access.kubeconfig} has expired or is wrong. Log in again with oc login"
        )
        if self.access.origin == "K8S_AUTH":
            login = "Unauthorized: the token in K8S_AUTH_API_KEY has expired or is wrong"
        return ApiError(401, login) if error.code == 401 else error

    def _server(self) -> tuple[str, str]:
        """With the context that names it."""
        server, context = self._view(".clusters[0].cluster.server", ".contexts[0].name")
        return re.sub(r"//[^/]*@", "//", server), context

    def _view(self, first: str, second: str) -> list[str]:
        output = f'--output=jsonpath={{{first}}}{{"\\n"}}{{{second}}}'
        done = self.run("config", "view", "--minify", output, timeout=self.access.start_timeout)
        if done.code or not (values := done.stdout.partition("\n"))[0].strip():
            reason = first_line(done.stderr).removeprefix("error: ") or "it names no server"
            raise InputError(f"The kubeconfig {self.access.kubeconfig} cannot be used: {reason}")
        return [values[0].strip(), values[2].strip()]
