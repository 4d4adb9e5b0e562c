"""Real etcd, kube-apiserver, kube-controller-manager and kube-scheduler, in a directory of their own."""

import functools
import json
import os
import secrets
import shutil
import subprocess
from pathlib import Path

from . import binaries
from .api import Api, ApiError
from .processes import CLIENT_THRIFT, Process, accepts, reserved_port, wait_for
from .storage import Storage

# "admin" runs the collection. It is not in system:masters, so RBAC really judges it.
USERS = {"lab": "system:masters", "admin": "system:cluster-admins", "guest": "guests"}
RBAC = "/apis/rbac.authorization.k8s.io/v1"
READ_VERBS = {"get", "list", "watch"}
CONFLICTS = (409, 422)
"""The second is for a JSON patch whose test has failed."""
TIMER_SLACK_MS = {"etcd": 100, "kube-apiserver": 100}
"""No request waits for their timers, which otherwise wake the two over a hundred times a second."""


@functools.cache
def _certificates():
    """One set serves every lab of this process."""
    import trustme  # The stand-in scripts open a lab, and never need it.

    authority = trustme.CA()
    return authority, authority.issue_cert("127.0.0.1")


class ControlPlane:
    """A handle on a lab directory. Any process can open one; the process that calls start() owns the servers."""

    def __init__(self, directory):
        self.directory = Path(directory)
        self.kubeconfig = self.directory / "admin.kubeconfig"
        self.ca_file = self.directory / "ca.pem"
        self.server_pem = self.directory / "server.pem"
        self.lasting_files = self.directory / "lasting"
        self._owned = []
        self._servers = {}
        self._api = None

    @property
    def state(self):
        return json.loads((self.directory / "state.json").read_text())

    @property
    def minor(self):
        return int(self.state["kubernetes"].split(".")[1])

    @property
    def api(self):
        if not self._api:
            state = self.state
            self._api = Api(state["port"], self.ca_file, state["tokens"]["lab"], self._changes)
        return self._api

    def _changes(self, mark):
        return self.storage.changes(mark)

    @property
    def api_server(self):
        return self._servers["kube-apiserver"]

    def start(self, kubernetes, admit_accounts=False, flags=(), stored=None):
        """With admit_accounts a pod needs its service account. That is for 1.34, where it needs no token Secret.

        `stored` has the objects, by path, that the API server finds when it starts.
        """
        self._admit_accounts, self._flags = admit_accounts, flags
        self.lasting_files.mkdir(parents=True, exist_ok=True)
        authority, certificate = _certificates()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate.private_key_and_cert_chain_pem.write_to_path(self.server_pem)
        certificate.private_key_pem.write_to_path(self.directory / "signing.key")
        tokens = {user: secrets.token_hex(16) for user in USERS}
        (self.directory / "tokens.csv").write_text("".join(f"{tokens[u]},{u},{u},{g}\n" for u, g in USERS.items()))
        self._start_servers(kubernetes, tokens, stored or {})
        self.write_kubeconfig(self.kubeconfig)
        self.api.create(
            f"{RBAC}/clusterrolebindings",
            {
                "metadata": {"name": "cluster-admins"},
                "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
                "subjects": [{"kind": "Group", "name": USERS["admin"]}],
            },
        )
        return self

    def _start_servers(self, kubernetes, tokens, stored):
        port, etcd_port, peer = reserved_port(), reserved_port(), f"http://127.0.0.1:{reserved_port()}"
        (self.directory / "state.json").write_text(
            json.dumps({"kubernetes": kubernetes, "port": port, "tokens": tokens})
        )
        self.storage = Storage(etcd_port, {9: "v3alpha", 16: "v3beta"}.get(self.minor, "v3"))
        etcd_url = f"http://127.0.0.1:{etcd_port}"
        etcd = self._servers["etcd"] = self._run(
            "etcd",
            "--data-dir=etcd",
            f"--listen-client-urls={etcd_url}",
            f"--advertise-client-urls={etcd_url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            *(["--unsafe-no-fsync"] if self.minor >= 22 else []),
        )
        etcd.wait_for(lambda: accepts(etcd_port), "etcd")
        for path, item in stored.items():
            self.storage.put(path, item)
        self._addresses = [f"--secure-port={port}", f"--etcd-servers={etcd_url}"]
        self.start_api_server()
        self.await_api_server()

    def start_api_server(self):
        self._servers["kube-apiserver"] = self._run("kube-apiserver", *self._addresses, *self._server_flags())

    def await_api_server(self):
        self.api_server.wait_for(self._ready, "the API server")

    def _server_flags(self):
        logged = {"level": "Metadata", "users": ["admin", "guest"]}
        policy = {
            "apiVersion": "audit.k8s.io/v1" if self.minor > 11 else "audit.k8s.io/v1beta1",
            "kind": "Policy",
            # A request is logged before it is served, so the log is complete once the client has exited.
            "omitStages": ["ResponseStarted"],
            "rules": [
                logged | {"verbs": ["update", "patch", "delete"]},
                logged | {"omitStages": ["ResponseComplete"]},
                {"level": "None"},
            ],
        }
        (self.directory / "audit.json").write_text(json.dumps(policy))
        flags = [
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=127.1.0.0/24",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            "--tls-cert-file=server.pem",
            "--tls-private-key-file=signing.key",
            "--cert-dir=.",
            "--service-account-key-file=signing.key",
            "--audit-policy-file=audit.json",
            "--audit-log-path=audit.log",
            # After 100 MB it would begin a new file, and the mark would hide what is written there.
            "--audit-log-maxsize=100000",
            # These releases of etcd cannot serve a listing from it, and it takes a watch for every kind.
            "--watch-cache=false",
            *self._flags,
        ]
        if self.minor == 9:
            flags += [
                "--admission-control=NamespaceLifecycle,MutatingAdmissionWebhook",
                "--external-hostname=127.0.0.1",
            ]
        elif not self._admit_accounts:
            flags.append("--disable-admission-plugins=ServiceAccount")
        if self.minor > 9:
            # Only metrics need each kind's objects counted, once a minute.
            flags.append("--etcd-count-metric-poll-period=0")
        if self.minor <= 16:
            return [*flags, "--insecure-port=0"]
        flags += ["--client-ca-file=ca.pem", "--enable-priority-and-fairness=false"]
        return [*flags, "--service-account-issuer=https://127.0.0.1", "--service-account-signing-key-file=signing.key"]

    def _ready(self):
        try:
            return self.api.get("/healthz") and self.api.get("/api/v1/namespaces/kube-system")
        except (OSError, ApiError):
            return False

    def _run(self, name, *flags):
        program = binaries.program(self.state["kubernetes"], name)
        return Process([program, *flags], self.directory / f"{name}.log", TIMER_SLACK_MS.get(name, 0))

    def start_controller_manager(self, controllers, *flags, token=None):
        listeners = ["--secure-port=0"] if self.minor > 9 else []
        if self.minor <= 22:
            listeners += ["--address=127.0.0.1", f"--port={0 if self.minor > 9 else reserved_port()}"]
        kubeconfig = self.write_kubeconfig(self.directory / "lab.kubeconfig", user="lab", token=token)
        manager = self._run(
            "kube-controller-manager",
            f"--kubeconfig={kubeconfig}",
            f"--controllers={controllers}",
            "--leader-elect=false",
            *listeners,
            *flags,
        )
        return self.own(manager)

    def start_scheduler(self, *flags):
        kubeconfig = self.write_kubeconfig(self.directory / "scheduler.kubeconfig", user="lab")
        quiet = ("--leader-elect=false", "--bind-address=127.0.0.1", "--secure-port=0")
        return self.own(self._run("kube-scheduler", f"--kubeconfig={kubeconfig}", *quiet, *flags))

    def own(self, service):
        """Stop this stand-in together with the servers."""
        self._owned.append(service)
        return service

    def own_for_good(self, service):
        """As own(), but rewind() leaves it running."""
        self._servers[id(service)] = service

    def stop(self):
        while self._owned:
            self._owned.pop().stop()
        while self._servers:
            self._servers.popitem()[1].stop()

    def remember(self):
        """Take the present objects, stand-ins and files as what rewind() goes back to."""
        self._remembered = self.storage.read()
        self._lasting = len(self._owned)
        self._files = {*self.directory.iterdir(), self.directory / "audit.log", self.directory / "audit.mark"}

    def rewind(self):
        """Make it as it was at remember(), in a fraction of the time that a new control plane takes."""
        while len(self._owned) > self._lasting:
            self._owned.pop().stop()
        for removed in self.storage.restore(self._remembered):
            # The server goes on serving it for a moment, and the next test would take it for installed.
            wait_for(functools.partial(self._is_gone, removed), f"{removed} to go", pause=0.02)
        for path in set(self.directory.iterdir()) - self._files:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.mark()

    def _is_gone(self, path):
        try:
            return self.api.find(path) is None
        except ApiError:
            return False

    def write_kubeconfig(self, path, user="admin", port=None, token=None):
        state = self.state
        cluster = {"server": f"https://127.0.0.1:{port or state['port']}", "certificate-authority": str(self.ca_file)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": token or state["tokens"][user]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }
        Path(path).write_text(json.dumps(config))
        return path

    def write_certificate_kubeconfig(self, path):
        """The administrator's with a client certificate and no token, as the installer leaves one."""
        certificate = _certificates()[0].issue_cert(
            "admin.lab.invalid", common_name="admin", organization_name=USERS["admin"]
        )
        certificate.private_key_and_cert_chain_pem.write_to_path(pem := self.directory / "client.pem")
        config = json.loads(Path(self.write_kubeconfig(path)).read_text())
        config["users"][0]["user"] = {"client-certificate": str(pem), "client-key": str(pem)}
        Path(path).write_text(json.dumps(config))
        return path

    def oc(self, *args, client=None):
        """Run a client as the administrator."""
        settings = {"PATH": os.environ["PATH"], "HOME": str(self.directory), "KUBECONFIG": str(self.kubeconfig)}
        return subprocess.run(
            [client or binaries.oc(), *args],
            env=settings | CLIENT_THRIFT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    def mark(self):
        """Start a new period for requests() and writes()."""
        start, lines = self._audit_log()
        (self.directory / "audit.mark").write_text(str(start + len(lines)))

    def requests(self):
        """(verb, path) of what the collection's users sent since mark(), by the server's audit log."""
        return [(event["verb"], event["requestURI"]) for event in self._events() if event["stage"] == "RequestReceived"]

    def _events(self):
        return list(map(json.loads, self._audit_log()[1].splitlines()))

    def _attempts(self):
        """A write that met a conflict and was sent again counts once, since a controller can cause that at any time."""
        events = [event for event in self._events() if event["verb"] not in READ_VERBS]
        codes = {event["auditID"]: event["responseStatus"]["code"] for event in events if "responseStatus" in event}
        attempts, last_code = [], {}
        for event in events:
            if event["stage"] == "RequestReceived":
                write = event["verb"], event["requestURI"].split("?")[0]
                if last_code.get(write) not in CONFLICTS:
                    attempts.append(write)
                last_code[write] = codes.get(event["auditID"])
        return attempts

    def writes(self):
        """Taking the Lease is listed only if nothing else was written, where it is a needless write."""
        writes = self._attempts()
        stored = [path for _, path in writes if "/leases" not in path and not path.endswith("/subjectaccessreviews")]
        return [(verb, path) for verb, path in writes if "/leases" not in path or not stored]

    def writes_but_reviews(self):
        """A review of access or of identity is sent as a create, and stores nothing."""
        reviews = ("/subjectaccessreviews", "/selfsubjectreviews")
        return [(verb, path) for verb, path in self.writes() if not path.endswith(reviews)]

    def _audit_log(self):
        """The mark, and the whole lines after it, since the server may be in the middle of one."""
        log, mark = self.directory / "audit.log", self.directory / "audit.mark"
        start = int(mark.read_text()) if mark.exists() else 0
        with log.open("a+b") as file:
            file.seek(start)
            content = file.read()
        return start, content[: content.rfind(b"\n") + 1]
