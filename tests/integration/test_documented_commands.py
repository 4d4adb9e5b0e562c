"""The commands in README.md and docs/, taken from the pages and run in their order against the lab."""

import json
import re
import shlex
import shutil
import subprocess
import tarfile
import textwrap
from typing import NamedTuple

import pytest

from lab import faults, gates, mirror_sets, playbooks
from lab.api import Api
from lab.cases import graphs
from lab.fault_proxy import PASSED_HEADERS, status
from lab.node import Node
from lab.playbooks import ROOT
from lab.processes import wait_for
from lab.standins import crds, installer, installer_callbacks
from lab.standins.https import HttpsServer
from lab.standins.registry import COMPONENT_PATH, COMPONENTS, RELEASE_PATH, Registry
from lab.updating.cluster import EDGES, EVEN, ODD, PATCH, START, UpdatingCluster, shop

RELEASE = "4.21"
PAGES = ["README.md", *(str(path.relative_to(ROOT)) for path in sorted(ROOT.glob("docs/**/*.md")))]
CHECKOUT = ("README.md", "LICENSE", "galaxy.yml", "changelogs", "deploy", "meta", "playbooks", "plugins", "roles")
NOT_RUN = {
    "oc login https://api.prod.example.com:6443": "The lab has no OAuth server. The test puts a login in its place.",
    "make demo": "It takes minutes, and starts labs of its own.",
    "make test": "It would run this test again.",
    "make bench": "It takes many minutes, and its figures depend on the machine.",
    "ansible-builder build --tag remediation": "It needs a container engine. test_packaging.py uses its build context.",
    "oc port-forward -n openshift-monitoring prometheus-k8s-0 9090 &": "The lab has no kubelet to forward a port.",
    "python3 -m venv /opt/remediation": "It writes outside the test's directory.",
    ". /opt/remediation/bin/activate": "It needs that environment.",
    "/opt/remediation/bin/pip install ansible-core": "It needs PyPI. test_packaging.py uses such an environment.",
    "/opt/remediation/bin/ansible-galaxy collection install ocp_upgrade-remediation-*.tar.gz": (
        "It needs that environment. getting-started.md has the same command, which is run."
    ),
}


class Step(NamedTuple):
    part: str
    """Of the command, to tell that this is the one."""
    verdict: str | None = None
    """Of every cluster in the report."""
    code: int = 0
    is_installed: bool = False
    """It uses what an earlier command has installed, and not the checkout."""


def blocked(part, **more):
    return Step(part, "blocked", 2, **more)


STEPS = {
    "README.md": [
        Step("collection install ."),
        Step("export"),
        blocked(".assess", is_installed=True),
    ],
    "docs/getting-started.md": [
        Step("collection build"),
        Step("collection install"),
        Step("export"),
        blocked(".assess"),
        blocked("remediation_approve"),
        blocked("--check"),
        Step("remediation_plan", "ready"),
        Step("adm upgrade"),
        Step(".restore"),
        Step("remediation_restore_now"),
        Step("remediation_only"),
        blocked("remediation_waivers"),
    ],
    "docs/upgrading-4.md": [blocked(".assess"), Step("--check"), Step(".upgrade_control_plane")],
    "docs/stuck-updates.md": [blocked(".assess")],
    "docs/fleets.md": [
        blocked(".assess"),
        Step("--limit staging", "ready"),
        Step("remediation_reports"),
        Step("remediation_owner_label", "ready"),
        Step("cp "),
        Step("remediation_baseline", "ready"),
        Step("acm.yml", "ready"),
        Step("check.yml", "ready"),
        Step("prepare.yml"),
        Step("ansible-doc"),
        Step("oc apply"),
        Step("groups new"),
    ],
    "docs/disconnected.md": [
        Step("collect.sh"),
        blocked("remediation_must_gather"),
        blocked("remediation_update_graph"),
        blocked("remediation_graph_data"),
        blocked("remediation_check_mirror"),
    ],
    "docs/own-rules.md": [
        Step("export"),
        blocked(".assess"),
        Step(".remediate", "ready"),
        Step("adm upgrade"),
        Step(".restore"),
    ],
    "docs/rules/monitoring.md": [blocked("remediation_monitoring_url")],
    "docs/reference.md": [Step("ansible-doc")],
    "docs/reports.md": [Step("oc get configmaps")],
    "docs/old-releases.md": [
        blocked("flexvolume_run_init"),
        Step("--check", code=2),
        Step(".upgrade_control_plane", "ready"),
        Step("masters.yml"),
    ],
}


def blocks(page):
    found = re.findall(r"(?ms)^( *)```(\w*)\n(.*?)^\1```", (ROOT / page).read_text())
    return [(language, textwrap.dedent(text)) for _, language, text in found]


def file_name(block):
    return match[1] if (match := re.match(r"(?:#!.*\n)?# ([\w-]+\.\w+)\n", block)) else None


def commands(page):
    shell = "".join(text for language, text in blocks(page) if language == "sh" and not file_name(text))
    lines = re.sub(r"\s*\\\n\s*", " ", shell).splitlines()
    return list(filter(None, (re.sub(r"(^|\s+)#.*", "", line) for line in lines)))


def to_run(page):
    return [command for command in commands(page) if command not in NOT_RUN]


class Reader:
    """Someone who follows the pages in a checkout. The only kubeconfigs within their reach are the lab's."""

    def __init__(self, plane, home):
        self.plane, self.home, self.exported, self.swaps = plane, home, {}, {}
        self.is_cold = False
        ignored = shutil.ignore_patterns("collections", "__pycache__")
        for part in CHECKOUT:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, home / part, ignore=ignored)
            else:
                shutil.copy(ROOT / part, home)
        (home / "clusters").mkdir()
        for name in ("prod", "prod-east", "prod-west", "staging"):
            shutil.copy(plane.kubeconfig, home / "clusters" / f"{name}.kubeconfig")
        self.environment = playbooks.command("assess", home)["env"]
        self.save_files("docs/getting-started.md")

    def write(self, name, text):
        (self.home / name).write_text(text)
        (self.home / name).chmod(0o700 if text.startswith("#!") else 0o600)
        return self.home / name

    def save_files(self, page):
        for name, text in ((file_name(text), text) for _, text in blocks(page)):
            if name:
                self.write(name, self._for_the_lab(text))

    def _for_the_lab(self, text):
        for theirs, ours in self.swaps.items():
            text = text.replace(theirs, str(ours))
        return text

    def follow(self, page, swaps=None):
        """Returns each command's run. `swaps` has the lab's address or path for each that the page makes up."""
        self.swaps = swaps or {}
        assert [theirs for theirs in self.swaps if theirs not in (ROOT / page).read_text()] == []
        self.save_files(page)
        runs = {}
        for command, step in zip(to_run(page), STEPS[page], strict=True):
            runs[step.part] = run = self._run(self._for_the_lab(command), step)
            print(f"$ {command}\n{run.output}")
            assert (run.code, "Traceback" in run.output) == (step.code, False), command
            for cluster in run.report["clusters"] if run.report else ():
                assert (cluster["errors"], cluster["verdict"]) == ([], step.verdict or cluster["verdict"]), command
        return runs

    def _run(self, command, step):
        program, *words = shlex.split(command)
        environment = {**self.environment, **self.exported}
        if program == "export":
            self.exported |= dict(word.replace("=~", f"={self.home}").split("=", 1) for word in words)
            return playbooks.Run(0, "", None)
        if step.is_installed or program == "ansible-galaxy":
            # Ansible's default is in the reader's home. With the variable, it would install into the project.
            del environment["ANSIBLE_COLLECTIONS_PATH"]
        if program != "ansible-playbook":
            return playbooks.Run(*self._shell(command, {"KUBECONFIG": str(self.plane.kubeconfig), **environment}), None)
        if not (step.is_installed or self.is_cold):
            argv = [playbooks.ANSIBLE_BIN / program, *words]
            return playbooks.finish({"args": argv, "cwd": self.home, "env": environment, "stdin": subprocess.DEVNULL})
        code, output = self._shell(command, environment)
        has_report = (self.home / "upgrade-report" / "report.json").exists()
        return playbooks.Run(code, output, playbooks.report_in(self.home) if has_report else None)

    def _shell(self, command, environment):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(
            ["sh", "-c", command], cwd=self.home, env=environment, timeout=playbooks.TIMEOUT, check=False, **streams
        )
        return done.returncode, done.stdout


@pytest.fixture(scope="module")
def running(planes):
    return UpdatingCluster(planes(RELEASE), is_monitored=True)


@pytest.fixture
def cluster(running):
    yield running.build()
    running.stop()


@pytest.fixture
def reader(cluster, tmp_path):
    return Reader(cluster.plane, tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_is_run_or_has_a_reason_why_not(page):
    found, steps = to_run(page), STEPS.get(page, [])
    assert len(found) == len(steps), f"Add the new command to STEPS, or with its reason to NOT_RUN: {found}"
    assert [command for command, step in zip(found, steps, strict=True) if step.part not in command] == []
    assert len({step.part for step in steps}) == len(steps)
    assert {language for language, _ in blocks(page)} <= {"sh", "yaml", "ini", "text"}, "Put commands in an sh block."
    assert page not in STEPS or f'.follow("{page}"' in (ROOT / __file__).read_text(), "No test follows this page."


def test_no_reason_has_outlived_its_command():
    assert NOT_RUN.keys() <= {command for page in PAGES for command in commands(page)}


def test_the_readme(reader):
    (reader.home / ".kube").mkdir()
    shutil.copy(reader.plane.kubeconfig, reader.home / ".kube" / "config")
    runs = reader.follow("README.md")
    assert "TASK [" not in runs[".assess"].output
    assert runs[".assess"].statuses("pdb_blocks_drain") == {"shop/db": "open"}


def test_the_runbook(reader, cluster):
    # The lab has no node to debug, so the script's `oc debug` only answers as Red Hat's backup does.
    backup = 'echo "$*" >>"$HOME/backups"; echo "snapshot db and kube resources are successfully saved"; exit'
    reader.write("bin/oc", f'#!/bin/sh\nif [ "$1" = debug ]; then {backup}; fi\nexec {playbooks.client()} "$@"\n')
    originals = cluster.originals()
    runs = reader.follow("docs/upgrading-4.md")
    assert [runs[part].cluster["update_run"]["status"] for part in list(runs)[1:]] == ["planned", "updated"]
    assert (cluster.history[0], cluster.originals()) == ((PATCH, "Completed"), originals)
    (call,) = (reader.home / "backups").read_text().splitlines()
    assert "node/master-1" in call


def test_the_reference(reader):
    assert "ocp_upgrade.remediation.restore" in reader.follow("docs/reference.md")["ansible-doc"].output
    assert "items:" in reader.follow("docs/reports.md")["oc get configmaps"].output


def test_getting_started(reader, cluster):
    originals = cluster.originals()
    runs = reader.follow("docs/getting-started.md")
    assert runs["remediation_plan"].statuses("pdb_blocks_drain") == {"shop/db": "fixed"}
    assert [entry["object"] for entry in runs[".restore"].cluster["restored"]] == ["shop/db"]
    assert (cluster.history[0], cluster.originals()) == ((PATCH, "Completed"), originals)
    assert [waiver["object"] for waiver in runs["remediation_waivers"].cluster["waivers"]] == ["ci-*/*"]


def test_stuck_updates(reader, cluster):
    cluster.plane.oc("adm", "upgrade", "--to", PATCH).check_returncode()
    wait_for(lambda: cluster.machines.refused, "the budget to refuse an eviction", 60)
    run = reader.follow("docs/stuck-updates.md")[".assess"]
    assert (run.cluster["target_version"], run.statuses("pdb_blocks_drain")) == (PATCH, {"shop/db": "open"})


@pytest.fixture
def hub(cluster):
    """As ACM's cluster proxy, it takes the first part of a path for the name of a cluster."""
    api, asked = Api(cluster.plane.state["port"], cluster.plane.ca_file, ""), set()

    def respond(method, path, headers, body):
        if not (match := re.match(r"/(prod-east|prod-west)(/.*)", path)):
            return status(404)
        asked.add(match[1])
        passed = {name: headers[name] for name in PASSED_HEADERS if name in headers}
        return api.exchange(method, match[2], body or None, passed)

    server = HttpsServer(cluster.plane, respond)
    yield f"127.0.0.1:{server.port}", asked
    server.stop()


def test_fleets(reader, cluster, hub):
    """Every host is the one lab cluster, so the fix on staging makes them all ready."""
    address, asked = hub
    cluster.api.patch("/api/v1/namespaces/shop", {"metadata": {"labels": {"example.com/team": "payments"}}})
    reader.write("hub-ingress-ca.crt", cluster.plane.ca_file.read_text())
    for name in ("prod-east", "prod-west"):
        reader.write(f"{name}.token", cluster.plane.state["tokens"]["admin"])
    runs = reader.follow("docs/fleets.md", {"proxy.hub.example.com": address})
    assert [entry["name"] for entry in runs["--limit staging"].report["clusters"]] == ["staging"]
    assert list(reader.home.glob("upgrade-report/history/*/teams/payments.md"))
    assert all(entry["since_baseline"]["time"] for entry in runs["remediation_baseline"].report["clusters"])
    assert asked == {"prod-east", "prod-west"}
    assert cluster.api.get(f"{crds.GROUPS}/ocp-upgrade-assess")["users"] == ["USER"]


def test_disconnected_clusters(reader, cluster, request):
    for channel, edges in (("4.21", EDGES[:2]), ("4.22", EDGES)):
        reader.write(f"graph-stable-{channel}.json", json.dumps(graphs.graph(*edges)))
    risk = {"to": PATCH, "from": ".*", **graphs.risk("Example")}
    with tarfile.open(reader.home / "graph-data.tar.gz", "w:gz") as archive:
        archive.add(reader.write("risk.yaml", json.dumps(risk)), f"graph-data/blocked-edges/{PATCH}-Example.yaml")
    registry = Registry(cluster.plane)
    mirrors = {graphs.RELEASES: f"{registry.host}/{RELEASE_PATH}", COMPONENTS: f"{registry.host}/{COMPONENT_PATH}"}
    mirror_set = mirror_sets.plant(cluster.plane, mirrors)
    request.addfinalizer(lambda: cluster.api.delete(mirror_set))
    shutil.copy(registry.pull_secret, reader.home / "pull-secret.json")
    reader.exported["SSL_CERT_FILE"] = str(cluster.plane.ca_file)

    runs = reader.follow("docs/disconnected.md")
    gathered = runs["remediation_must_gather"]
    assert (gathered.cluster["version"], gathered.statuses("pdb_blocks_drain")) == (START, {"shop/db": "open"})
    assert [hop["to"] for hop in runs["remediation_update_graph"].cluster["route"]] == [ODD, EVEN]
    assert runs["remediation_graph_data"].statuses("known_risk") == {f"{PATCH}/Example": "open"}
    assert runs["remediation_check_mirror"].statuses("release_not_mirrored")[f"{PATCH}/image"] == "open"


def test_own_rules(reader, running, request):
    shape = shop()
    shape.workloads.clear()
    api, exporter = running.build(shape).api, "/apis/apps/v1/namespaces/acme/deployments/exporter"
    api.namespace("acme")
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "lab.invalid/c"}]}}
    # Paused, or the kubelets' stand-in and the controller would go on deleting and making its pods.
    spec = {"replicas": 2, "paused": True, "selector": {"matchLabels": {"a": "b"}}, "template": template}
    gates.afresh(api, exporter, spec=spec)
    request.addfinalizer(lambda: api.delete(exporter))
    runs = reader.follow("docs/own-rules.md")
    assert runs[".remediate"].statuses("acme_exporter") == {"acme/exporter": "fixed"}
    assert (running.history[0], api.get(exporter)["spec"]["replicas"]) == ((PATCH, "Completed"), 2)


def test_the_forwarded_monitoring(reader, cluster):
    cluster.monitoring.requests.clear()
    runs = reader.follow("docs/rules/monitoring.md", {"127.0.0.1:9090": f"127.0.0.1:{cluster.monitoring.port}"})
    assert runs["remediation_monitoring_url"].cluster["rules"]["alert_firing"] == "clear"
    assert cluster.monitoring.requests == []


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_old_releases(plane, api, tmp_path):
    reader, node = Reader(plane, tmp_path), Node(tmp_path / "node1")
    installer_callbacks.install_for(tmp_path)
    reader.is_cold = True
    faults.mutating_scc(api)
    client = {"remediation_kubeconfig": str(plane.kubeconfig), "remediation_oc": str(plane.directory / "oc-3.6")}
    hosts = {node.name: {**node.variables, **client}}
    reader.write("hosts", json.dumps({"masters": {"hosts": hosts}, "nodes": {"hosts": hosts}}))
    # The stand-in takes neither the inventory nor the playbook.
    program = reader.write("installer", f'#!/bin/sh\nshift 2\nexec {installer.install(plane)} "$@"\n')
    swaps = {"/usr/bin/ansible-playbook": program, "/usr/share/ansible/openshift-ansible": tmp_path}
    runs = reader.follow("docs/old-releases.md", swaps)
    assert runs["--check"].cluster["installer"]["status"] == "planned"
    assert runs[".upgrade_control_plane"].cluster["version"] == "3.7.23"
