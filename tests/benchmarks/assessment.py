"""What a full assessment of a live cluster costs, beside other ways of reading the same kinds."""

import sys
from collections import Counter
from contextlib import contextmanager

from lab import binaries, clusters, playbooks
from lab.fake_ssh import FakeSsh
from plugins.plugin_utils.base.paths import COLLECTION, Collection

from . import big_cluster, floor
from .measuring import Row, assess, empty_playbook, in_turns, once, ratio

SMALL, MEDIUM, LARGE = 200, 1000, 10_000
FLEET = 15


@contextmanager
def _lab(directory):
    plane = clusters.start("4.21", directory)
    try:
        yield plane
    finally:
        plane.stop()


def _assess(plane, directory, **keywords):
    return assess(directory, remediation_kubeconfig=plane.kubeconfig, **keywords)


def _require_right(command, pods, all_stall=False):
    """A run that is quick because it went wrong is no figure."""
    tenants = pods // big_cluster.PODS_EACH
    held = len(range(0, tenants, 100))
    expected = +Counter(pdb_blocks_drain=held, drain_stalls=(tenants - held) * all_stall)
    for cluster in playbooks.report_in(command["cwd"])["clusters"]:
        found = Counter(f["rule"] for f in cluster["findings"] if f["blocking"] or f["rule"] == "drain_stalls")
        assert found == expected, found


def _lists_read(plane, command):
    """By the audit log: the first page of each. This run also warms the server up."""
    plane.mark()
    once(command)
    return sorted({path for verb, path in plane.requests() if verb == "list" and "continue=" not in path})


def _download(plane, lists):
    return {"args": [sys.executable, floor.__file__, plane.kubeconfig, *lists]}


def _oc_get(plane, directory, lists):
    paths = {path.partition("?")[0] for path in lists}
    served = (path for path in paths if COLLECTION.fullmatch(path) and plane.api.find(f"{path}?limit=1"))
    # Copied CSVs would be most of what oc gets, and the assessment leaves them on the server.
    kinds = sorted({Collection.at(path).kind for path in served if "clusterserviceversions" not in path})
    arguments = [binaries.oc(), "get", ",".join(kinds), "--all-namespaces", "--output=json"]
    return {"args": arguments, "env": {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(directory)}}


def small(plane, directory):
    empty, local = in_turns(5, empty_playbook(directory), command := _assess(plane, directory))
    _require_right(command, SMALL)
    yield ratio(f"`assess` of {SMALL} pods, against an empty playbook", local.seconds, empty.seconds, 2.5)


def fleet(plane, directory):
    hosts = {"clusters": playbooks.local(**{f"c{number}": {} for number in range(FLEET)})}
    command = _assess(plane, directory, hosts=hosts)
    empty, one, many = in_turns(5, empty_playbook(directory), _assess(plane, directory), command)
    _require_right(command, MEDIUM)
    name = f"Each further cluster of {MEDIUM:,} pods in a fleet, against an empty playbook"
    yield ratio(name, (many.seconds - one.seconds) / (FLEET - 1), empty.seconds, 1)


def large(plane, directory):
    commands = [_assess(plane, directory, hosts=h) for h in (None, {"clusters": {"far": FakeSsh(directory).variables}})]
    lists = _lists_read(plane, commands[0])
    empty, download, local, far = in_turns(3, empty_playbook(directory), _download(plane, lists), *commands)
    get = once(_oc_get(plane, directory, lists))
    for command in commands:
        _require_right(command, LARGE)
    yield ratio(f"`assess` of {LARGE:,} pods, against the floor", local.seconds, empty.seconds + download.seconds, 1.3)
    yield Row("Its memory", local.megabytes, 170, f"`oc get` takes {get.megabytes:,.0f} MB", unit=" MB", noise=1.1)
    yield ratio(
        "`oc get` of the same resource types, against that `assess`", get.seconds, local.seconds, 3, is_floor=True
    )
    yield ratio("That `assess` over SSH, against local", far.seconds, local.seconds, 1.3)


def ownerless(plane, directory):
    lists = _lists_read(plane, command := _assess(plane, directory))
    empty, download, local = in_turns(3, empty_playbook(directory), _download(plane, lists), command)
    _require_right(command, LARGE, all_stall=True)
    name = f"`assess` of {LARGE:,} ownerless pods on 100 nodes with no platform, against the floor"
    yield ratio(name, local.seconds, empty.seconds + download.seconds, 2)


def rows(directory):
    with _lab(directory / "usual") as plane:
        cluster = big_cluster.Usual(plane)
        for pods, measure in ((SMALL, small), (MEDIUM, fleet), (LARGE, large)):
            cluster.grow(pods)
            yield from measure(plane, directory)
    with _lab(directory / "ownerless") as plane:
        big_cluster.fill_with_ownerless_pods(plane, LARGE, 100)
        yield from ownerless(plane, directory)
