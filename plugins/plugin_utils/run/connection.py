"""Opening the connection to a cluster: which one the user means, its client or its gather, and the session on it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from ..access.live.client import Access, Client
from ..access.live.k8s_auth import PREFIX, K8sAuth
from ..access.offline import insights, opening
from ..access.offline.gather_api import GatherApi
from ..access.shell import LocalShell
from ..base.errors import ApiError, InputError, RemediationError
from ..base.text import listing, now
from ..base.versions import Upgrade, Version
from ..inputs import inventory
from ..inputs.settings import INSTALLERS_PATH, Settings
from ..inputs.table import CLUSTER_ID, GATHER
from ..journal.events import Opened
from ..journal.session import Session
from ..model.variables import Variables, text
from ..read.identity import identify
from .task import Task


def read_settings(task: Task) -> Settings:
    on_master = inventory.is_master(task.acting_host, task.groups)
    kubeconfig = "" if on_master else _workers_kubeconfig(task)
    return Settings.read(task.variables, on_master, kubeconfig, task.playbook.undoes)


def _workers_kubeconfig(task: Task) -> str:
    """A 4.x inventory may set it for its workers alone, although it is a path on the controller."""
    is_stated = any(task.variables.get(name, bool, False) for name in ("remediation_kubeconfig", INSTALLERS_PATH))
    if is_stated or task.groups.get("clusters"):
        return ""
    paths = {
        Variables(task.task_vars["hostvars"][host].get).get(INSTALLERS_PATH, text, "")
        for host in inventory.node_hosts(task.groups)
    }
    if len(paths := paths - {""}) > 1:
        raise InputError(f"The workers differ in {INSTALLERS_PATH}. Choose one with remediation_kubeconfig.")
    return next(iter(paths), "")


def find_client(task: Task, settings: Settings, writes: bool = True) -> Access:
    try:
        task.client = _choose_client(task, settings, writes)
        is_secret = any(task.variables.is_secret(f"remediation_{name}") for name in ("kubeconfig", "context"))
        task.client.access = replace(task.client.access, is_secret=is_secret)
        # The client is slow to start, so where nothing is written, the proxy starts while it names the server.
        starts_early = task.is_only_reader and isinstance(task.cluster_shell, LocalShell)
        early = task.live_api() if starts_early else None
        if not task.client.access.server:
            task.client.pin_server(lambda question, ask: task.workspace.once(f"{task.acting_host} {question}", ask))
        task.api = early or task.live_api()
    except InputError as error:
        where = "" if isinstance(task.cluster_shell, LocalShell) else f"On {task.acting_host}: "
        raise RemediationError(f"{where}{error}") from None
    return task.client.access


def identify_cluster(task: Task, version: Version | None, target: Version | None) -> tuple[str, Upgrade]:
    try:
        return identify(task.api, version, target)
    except ApiError as error:
        server, kubeconfig = task.client.access.server, task.client.access.kubeconfig
        if task.client.access.origin == "K8S_AUTH":
            kubeconfig = "K8S_AUTH_API_KEY"
        if "getting credentials" in str(error):
            raise RemediationError(
                f"The login plugin in {kubeconfig} has failed: {task.client.why_no_login()}"
            ) from None
        explanations = {
            401: f"{server} refuses the credentials in {kubeconfig}: they are expired or wrong. "
            "Log in again with oc login.",
            403: f"{server} does not tell this user its version: {error}. Use a cluster administrator's kubeconfig.",
        }
        unreachable = f"Cannot reach {server}: {error}. Check that it is up, and that {kubeconfig} is right for it."
        raise RemediationError(explanations.get(error.code, unreachable)) from None


def identify_in_fleet(task: Task, settings: Settings) -> tuple[str, Upgrade]:
    """A fleet shares its target, so one of its clusters may be past it. For a single cluster that is a slip."""
    # A slice of an AWX job may hold just one of the fleet's clusters.
    fewest = 1 if "awx_job_id" in task.task_vars else 2
    if not (target := settings.target_version) or len(task.groups.get("clusters", ())) < fewest:
        return identify_cluster(task, settings.cluster_version, target)
    cluster_id, upgrade = identify_cluster(task, settings.cluster_version, None)
    return cluster_id, replace(upgrade, target=target)


def identify_after_upgrade(task: Task, settings: Settings) -> tuple[str, Upgrade]:
    """The cluster may have gone past the target that its settings still name."""
    cluster_id, upgrade = identify_cluster(task, settings.cluster_version, None)
    if (target := settings.target_version) and not target.precedes(upgrade.version):
        upgrade = replace(upgrade, target=target)
    return cluster_id, upgrade


def require_the_cluster(settings: Settings, server: str, cluster_id: str) -> None:
    if settings.cluster_ids and cluster_id.lower() not in map(str.lower, settings.cluster_ids):
        raise InputError(
            f"This run is for the cluster with the id {listing(settings.cluster_ids, 5)}, as {CLUSTER_ID} says, but "
            f"{server} has the id {cluster_id or '(none that this user may read)'}. Nothing was written to it. "
            "Name the right cluster in remediation_kubeconfig or remediation_context."
        )


def host_label(task: Task) -> str:
    """The masters are one cluster."""
    return "masters" if inventory.is_master(task.acting_host, task.groups) else task.acting_host


def open_session(
    task: Task, name: str, session: Session, rules: list[str] | None = None, after_installer: bool = False
) -> None:
    task.session = session
    wanted = [rule for rule in session.selected if rule in (rules or session.rules)]
    states = {rule: "unknown" if rule in session.applicable else "not_applicable" for rule in wanted}
    task.journal.add(Opened(name, task.playbook.name, session, states, after_installer, host_label(task)))
    if task.playbook.writes or not task.playbook.concludes:
        # If the run is killed, its report must still list what earlier runs left unrestored.
        task.take_snapshot([], [])
    if not task.playbook.concludes or task.workspace.is_first("provisional-report"):
        task.save_provisional_report()


def _choose_client(task: Task, settings: Settings, writes: bool) -> Client:
    """By the collection's variables, else by K8S_AUTH_*, else by the client's settings. It may be unpinned."""
    shell = task.cluster_shell
    # A master is its cluster, whatever the controller's environment is meant for.
    is_master = inventory.is_master(task.acting_host, task.groups)
    auth = K8sAuth() if is_master else K8sAuth.of(task.environment)

    def located(kubeconfig: str, context: str) -> Client:
        return Client.locate(shell, settings.oc, kubeconfig, context, settings.request_timeout, settings.preferred_oc)

    def on(kubeconfig: str, context: str) -> Client:
        (client := located(kubeconfig, context)).pin_server()
        return client

    is_local = isinstance(shell, LocalShell)
    kubeconfig = settings.kubeconfig or (auth.kubeconfig if is_local else "")
    if auth == K8sAuth():
        return located(kubeconfig, settings.context)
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


NO_CLIENT = Access("", "", "", named=False, timeout=0)


def session_on_gather(host: str, settings: Settings, scratch: Path) -> tuple[Session, str]:
    """With a note on its age and its flaws."""
    try:
        directory, remarks = opening.opened(settings.gather, scratch, settings.gather_megabytes)
        api = GatherApi(directory)
        time = api.gather.time
        cluster_id, upgrade = identify(api, settings.cluster_version, settings.target_version)
    except ValueError as error:
        raise InputError(f"{GATHER}: {settings.gather} {error}.") from None
    except ApiError as error:
        raise InputError(f"{GATHER} does not tell the cluster's version: {error}") from None
    chosen = (settings.selected, settings.only, settings.skip, settings.options)
    server = f"the gather {settings.gather}"
    session = Session(host, NO_CLIENT, server, cluster_id, upgrade, *chosen, str(directory), time or now())
    when = f"of {time}" if time else "that has no timestamp, and is taken to be new"
    if insights.is_archive(directory):
        first = f"This is the state in an Insights archive {when}, which has only a part of what the rules read."
        return replace(session, is_insights=True), " ".join([first, *remarks])
    return session, f"This is the state in a gather {when}."
