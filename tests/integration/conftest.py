"""One control plane of each release serves a worker. It is rewound after each module, and tidied for each test."""

import functools

import pytest

from lab import binaries, clusters, drains, faults, gates, in_process, kept_proxies, playbooks, thrifty_oc
from lab.control_plane import RBAC
from lab.node import Node
from lab.standins import crds, legacy_paths

USUAL_RELEASE = "4.21"


class Planes(dict):
    """By release. Each starts when it is first asked for."""

    def __init__(self, directories):
        self._directories = directories

    def __missing__(self, release):
        kubectl = binaries.program("1.9", "kubectl")
        is_thrifty = release == "3.6" and not playbooks.IS_COLD
        old_kubectl = thrifty_oc.install(self._directories.mktemp("client"), kubectl) if is_thrifty else None
        self[release] = plane = clusters.start(release, self._directories.mktemp(f"lab-{release}-"), old_kubectl)
        plane.remember()
        if not playbooks.IS_COLD:
            thrifty_oc.lend(playbooks.client(), plane.kubeconfig, kept_proxies.connect(plane))
        if old_kubectl:
            thrifty_oc.lend(old_kubectl, plane.kubeconfig, kept_proxies.connect(plane, kubectl))
        return plane

    def stop_all_but(self, *releases):
        for release in self.keys() - set(releases):
            self.pop(release).stop()


@pytest.fixture(scope="session", autouse=True)
def _thrifty_client(tmp_path_factory):
    if not playbooks.IS_COLD:
        program = thrifty_oc.install(tmp_path_factory.mktemp("client"))
        playbooks.client = lambda: program


@pytest.fixture(autouse=True)
def _unforked_tasks(request, monkeypatch):
    monkeypatch.setattr(playbooks, "FORKS_TASKS", bool(request.node.get_closest_marker("by_ansible")))


@pytest.fixture(scope="session")
def running_planes(tmp_path_factory):
    yield (started := Planes(tmp_path_factory))
    started.stop_all_but()


@pytest.fixture(scope="module")
def planes(running_planes):
    used = {}
    yield lambda release: used.setdefault(release, running_planes[release])
    for release, plane in used.items():
        clusters.rewind(plane, release)
    # The older releases' tests come first, and their servers are costly even when idle.
    if used.keys() == {USUAL_RELEASE}:
        running_planes.stop_all_but(USUAL_RELEASE)


@pytest.fixture
def untouched_plane(running_planes, request):
    """A control plane as it was started, for one test. It would stop a controller that the test's module shares."""

    def plane_of(release):
        plane = running_planes[release]
        clusters.rewind(plane, release)
        request.addfinalizer(lambda: clusters.rewind(plane, release))
        return plane

    return plane_of


@pytest.fixture
def plane(planes, request):
    """The release is the test's parameter, else its module's RELEASE."""
    release = getattr(request, "param", None) or request.module.RELEASE
    plane = planes(release)
    api = plane.api
    if release == "3.6":
        legacy_paths.set_release(plane, clusters.VERSIONS[release])
        legacy_paths.go_down(plane, 0)
    elif release == "4.2":
        faults.samples_on_4_2(api, "x86_64")
    else:
        crds.set_cluster_version(api, clusters.VERSIONS[release])
    faults.forget_records(api)
    faults.remove_pods(api)
    for kind in ("clusterrolebindings", "clusterroles"):
        for item in api.items(f"{RBAC}/{kind}?labelSelector=!kubernetes.io/bootstrapping"):
            if item["metadata"]["name"] != "cluster-admins":
                api.delete(f"{RBAC}/{kind}/{item['metadata']['name']}")
    plane.mark()
    return plane


@pytest.fixture
def api(plane):
    return plane.api


@pytest.fixture
def cleared_afterwards(api):
    """For a module that plants budgets, webhooks or gates."""
    yield
    drains.clear(api)
    gates.clear(api)


@pytest.fixture
def temporary(api):
    """Creates objects that go again after the test."""
    paths = []

    def create(collection, body):
        paths.append(f"{collection}/{body['metadata']['name']}")
        return api.create(collection, body)

    yield create
    for path in paths:
        api.delete(path)


@pytest.fixture
def play(plane, tmp_path, request):
    """In a test that is marked `in_process`, only the runs that need something of Ansible's go through it."""

    def run(playbook, *options, **keywords):
        keywords = {"remediation_kubeconfig": plane.kubeconfig, **keywords}
        plane.mark()
        is_marked = request.node.get_closest_marker("in_process") and not request.node.get_closest_marker("by_ansible")
        if is_marked and in_process.can_run(playbook, options, keywords):
            done = in_process.run(plane, playbook, tmp_path, *options, **keywords)
        else:
            done = playbooks.run(playbook, tmp_path, *options, **keywords)
        print(done.output)
        assert "Traceback" not in done.output
        return done

    return run


@pytest.fixture
def node(tmp_path):
    return Node(tmp_path / "node1")


@pytest.fixture
def play_on_node(play, node):
    only = "flexvolume_relabel,flexvolume_broken"
    return functools.partial(play, hosts={"nodes": {node.name: node.variables}}, remediation_only=only)
