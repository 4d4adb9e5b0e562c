"""Which cluster the user means: by the collection's variables, else by K8S_AUTH_*, else by the client's settings."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from ..access.live.client import Client
from ..access.live.k8s_auth import PREFIX, K8sAuth
from ..access.shell import LocalShell
from ..base.errors import InputError
from ..inputs import inventory
from ..inputs.settings import Settings
from .task import Task


def choose_client(task: Task, settings: Settings, writes: bool) -> Client:
    shell = task.cluster_shell
    # A master is its cluster, whatever the controller's environment is meant for.
    is_master = inventory.is_master(task.acting_host, task.groups)
    auth = K8sAuth() if is_master else K8sAuth.of(task.environment)

    def on(kubeconfig: str, context: str) -> Client:
        client = Client.locate(shell, settings.oc, kubeconfig, context, settings.request_timeout, settings.preferred_oc)
        client.pin_server()
        return client

    is_local = isinstance(shell, LocalShell)
    kubeconfig = settings.kubeconfig or (auth.kubeconfig if is_local else "")
    if auth == K8sAuth():
        return on(kubeconfig, settings.context)
    if settings.kubeconfig or settings.context or not is_local:
        client = on(kubeconfig, settings.context or (auth.context if is_local and not auth.kubeconfig else ""))
        servers = {f"{PREFIX}HOST": auth.host}
        if is_local and (auth.kubeconfig or auth.context):
            with suppress(InputError):
                other = on(auth.kubeconfig or kubeconfig, auth.context or settings.context * (not settings.kubeconfig))
                servers[PREFIX + ("KUBECONFIG" if auth.kubeconfig else "CONTEXT")] = other.access.server
        if conflict := _conflict({"the collection's variables": client.access.server, **servers}):
            if writes:
                raise InputError(conflict)
            task.warn(f"{conflict} This run only reads, and goes by the variables.")
        return client

    base, ambient = None, None
    with suppress(InputError):
        ambient = on("", "")
    if auth.kubeconfig or auth.context:
        base = on(auth.kubeconfig, auth.context)
    elif ambient and (not auth.host or _address(ambient.access.server) == _address(auth.host)):
        base = ambient
    is_named = bool(ambient and ambient.access.named and not (auth.context and not auth.kubeconfig))
    servers = {
        f"{PREFIX}HOST": auth.host,
        PREFIX + ("KUBECONFIG" if auth.kubeconfig else "CONTEXT"): base.access.server
        if base and base is not ambient
        else "",
        "KUBECONFIG": ambient.access.server if ambient and is_named else "",
    }
    if conflict := _conflict(servers):
        raise InputError(conflict)
    if base and not auth.has_own_connection:
        base.access = replace(base.access, origin="environment")
        return base
    client = auth.client(shell, settings.oc, base, settings.request_timeout, task.journal.directory / "kubeconfig")
    client.access = replace(client.access, named=bool(auth.host or (base and base.access.named)))
    return client


def _address(server: str) -> tuple[object, ...]:
    parts = urlsplit(server if "://" in server else f"https://{server}")
    return parts.hostname, parts.port or 443, parts.path.rstrip("/")


def _conflict(servers: dict[str, str]) -> str:
    named = {source: server for source, server in servers.items() if server}
    if len(set(map(_address, named.values()))) < 2:
        return ""
    said = ", and ".join(f"{server} by {source}" for source, server in named.items())
    return f"Two different clusters are named: {said}. Unset the one that you do not mean."
