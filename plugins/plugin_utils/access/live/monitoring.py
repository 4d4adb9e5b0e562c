"""Asking the cluster's monitoring through the client, so that no token passes through the collection."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from ...base.errors import ApiError
from ...base.objects import Json
from ...base.text import last_line
from ..api import Api, Replies
from ..shell import LocalShell, assignments
from .client import Client

NAMESPACE, ACCOUNT = "openshift-monitoring", "prometheus-k8s"
# Entries of a kubeconfig that is laid over the user's.
BORROWED, NOBODY, DIRECT = (f"ocp-upgrade-{name}" for name in ("borrowed", "nobody", "direct"))
BAD_QUERY, REFUSED = (400, 422), (401, 403)
REDIRECT = re.compile(r"\b30\d (Found|Moved Permanently|See Other|(Temporary|Permanent) Redirect)\b")
# A custom certificate's root may be missing from the cluster's bundle, and a URL of the user's may have a public one.
PREPARE = r"""
umask 077
directory=$(mktemp -d "${TMPDIR:-/tmp}/ocp-upgrade-XXXXXX") && cd "$directory" || exit
printf '%s\n' "$config" >config
printf '%s\n' "$authority" >ca.pem
cat "${SSL_CERT_FILE:-/etc/pki/tls/certs/ca-bundle.crt}" /etc/ssl/certs/ca-certificates.crt >>ca.pem 2>/dev/null
pwd
"""

Connect = Callable[[Client], Api]


def ask(client: Client, connect: Connect, urls: Sequence[str], authority: str, paths: Sequence[str]) -> Replies:
    """Of the first URL that answers. Raises ApiError if none does."""
    failures = []
    with _directory(client, authority) as directory:
        for url in urls:
            try:
                return _ask_with_any_login(client, connect, directory, url, paths)
            except ApiError as error:
                failures.append(f"{url}: {error}")
    raise ApiError(0, "; ".join(failures))


@contextmanager
def _directory(client: Client, authority: str) -> Iterator[str]:
    users = [{"name": BORROWED, "user": {"tokenFile": "token"}}, {"name": NOBODY, "user": {"token": "none"}}]
    config = {"apiVersion": "v1", "kind": "Config", "users": users, "clusters": [{"name": DIRECT, "cluster": {}}]}
    done = client.shell.run(assignments(config=json.dumps(config), authority=authority) + PREPARE)
    if not (directory := done.stdout.strip()):
        raise ApiError(0, f"no temporary directory could be made: {last_line(done.stderr)}")
    try:
        yield directory
    finally:
        client.shell.run(f"rm -rf -- {shlex.quote(directory)}")


def _ask_with_any_login(client: Client, connect: Connect, directory: str, url: str, paths: Sequence[str]) -> Replies:
    scheme, host, prefix, *_ = urlsplit(url)
    access = replace(client.access, kubeconfig=f"{directory}/config:{client.access.kubeconfig}", server="")

    def aimed(*flags: str) -> Client:
        return Client(client.shell, access, (f"--server={scheme}://{host}", *flags))

    def ask_as(*flags: str) -> Replies:
        with closing(connect(aimed(*flags))) as api:
            return _replies(api, prefix, paths)

    if scheme == "http":
        return ask_as(f"--cluster={DIRECT}", f"--user={NOBODY}")
    verified = f"--certificate-authority={directory}/ca.pem"
    if not isinstance(client.shell, LocalShell):
        _require_no_redirect(aimed(verified, f"--user={NOBODY}"), prefix + paths[0])
    try:
        return ask_as(verified)
    except ApiError as error:
        if error.code not in REFUSED:
            raise
    _borrow_token(client, directory)
    return ask_as(verified, f"--user={BORROWED}")


def _require_no_redirect(anonymous: Client, path: str) -> None:
    """A client on another host is not used as a proxy. It follows redirects itself, and takes its token along."""
    if REDIRECT.search(anonymous.run("get", "--raw", path, "--v=6").stderr):
        raise ApiError(302, "it redirects to another address")


def _borrow_token(client: Client, directory: str) -> None:
    """The route takes no client certificate, which is all that the installer's kubeconfig has."""
    request = client.script("create", "token", ACCOUNT, f"--namespace={NAMESPACE}", "--duration=10m")
    if (done := client.shell.run(f"umask 077; {request} >{shlex.quote(directory)}/token")).code:
        reason = last_line(done.stderr).removeprefix("error: ")
        raise ApiError(
            403,
            "it takes only the token of a user who has the role cluster-monitoring-view, and no token of the service "
            f"account {NAMESPACE}/{ACCOUNT} could be requested instead: {reason}",
        )


def _replies(api: Api, prefix: str, paths: Sequence[str]) -> Replies:
    """The first request shows whether the address and the login work."""
    first, *others = paths
    replies = {first: _reply(api, prefix + first)}
    if isinstance(failure := replies[first], ApiError) and failure.code not in BAD_QUERY:
        raise failure
    silence = None
    with api.prefetch(prefix + path for path in others):
        for path in others:
            replies[path] = reply = silence or _reply(api, prefix + path)
            # Each further request would wait as long again.
            silence = reply if isinstance(reply, ApiError) and not reply.code else None
    return replies


def _reply(api: Api, path: str) -> Json | ApiError:
    try:
        return api.get_once(path)
    except ApiError as error:
        # Any other body is a page of the router's or the login's, or repeats the query.
        is_the_clients_own = error.code in (0, 500)
        return error if is_the_clients_own else ApiError(error.code, f"it answers with HTTP status {error.code}")
