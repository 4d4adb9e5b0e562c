"""`make bench`: what a full assessment costs, beside other ways of reading the same kinds."""

import sys
import tempfile
import time
from pathlib import Path

from lab import binaries, clusters, playbooks
from lab.fake_ssh import FakeSsh
from lab.fault_proxy import FaultProxy
from plugins.plugin_utils.base.paths import COLLECTION, Collection

from . import big_cluster, floor
from .measuring import in_turns, once

SIZES = (100, 1000)
FLEET = 50
NEED_EVERY_POD = (
    "drain_stalls,drain_disrupts,pod_terminating,shared_process_namespace,short_image_names,"
    "cluster_role,flexvolume_relabel,flexvolume_broken"
)
LATENCY = 0.05
EMPTY, ASSESS, FLOOR = "An empty playbook", "`assess`", "A bare download and parse of the same lists"
GET, SSH, MANY = "`oc get` of the same kinds", "`assess` over SSH", f"`assess` of {FLEET} clusters"
NEAR, FAR = "`assess` through a relay", "The same, with 50 ms added to each request"


def lists_read(plane):
    """By the audit log: the first page of each."""
    return sorted({path for verb, path in plane.requests() if verb == "list" and "continue=" not in path})


def kinds_served(plane, lists):
    paths = {path.partition("?")[0] for path in lists}
    served = (path for path in paths if COLLECTION.fullmatch(path) and plane.api.find(f"{path}?limit=1"))
    # Copied CSVs would be most of what oc gets, and the assessment leaves them on the server.
    return sorted({Collection.at(path).kind for path in served if "clusterserviceversions" not in path})


def round_of(plane, directory, namespaces):
    def assess(**keywords):
        settings = {"remediation_kubeconfig": plane.kubeconfig, "remediation_fail_on_blockers": "false"}
        return playbooks.command("assess", Path(tempfile.mkdtemp(dir=directory)), **settings | keywords)

    def require_right(command):
        for cluster in playbooks.report_in(command["cwd"])["clusters"]:
            blockers = [finding["rule"] for finding in cluster["findings"] if finding["blocking"]]
            assert blockers == ["pdb_blocks_drain"] * (namespaces // 100), blockers

    (directory / "empty.yml").write_text('[{"hosts": "localhost", "gather_facts": false, "tasks": [{"debug": {}}]}]')
    plane.mark()
    once(assess())
    lists, ssh = lists_read(plane), FakeSsh(directory)
    get = [binaries.oc(), "get", ",".join(kinds_served(plane, lists)), "--all-namespaces", "--output=json"]
    near, far = (FaultProxy(plane, directory / name) for name in ("near", "far"))
    far.inject(lambda *_: time.sleep(LATENCY))
    often = {
        EMPTY: playbooks.command("empty.yml", directory),
        FLOOR: {"args": [sys.executable, floor.__file__, plane.kubeconfig, *lists]},
        ASSESS: assess(),
        SSH: assess(hosts={"clusters": {"far": ssh.variables}}),
        "`assess`, without the rules that need every pod": assess(remediation_skip=NEED_EVERY_POD),
    }
    seldom = {
        GET: {"args": get, "env": {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(directory)}},
        NEAR: assess(remediation_kubeconfig=near.kubeconfig),
        FAR: assess(remediation_kubeconfig=far.kubeconfig),
    }
    if namespaces == SIZES[0]:
        seldom[MANY] = assess(hosts={"clusters": playbooks.local(**{f"c{number}": {} for number in range(FLEET)})})
    try:
        rows = in_turns(often, 3) | in_turns(seldom, 1)
    finally:
        near.stop()
        far.stop()
    for name in {ASSESS, SSH, FAR, MANY} & rows.keys():
        require_right((often | seldom)[name])
    return rows


def ratios(small, large):
    empty, assess = large[EMPTY].seconds, large[ASSESS].seconds
    return {
        "`assess` against an empty playbook": assess / empty,
        "`assess` against an empty playbook and the bare download": assess / (empty + large[FLOOR].seconds),
        "`oc get` against `assess`": large[GET].seconds / assess,
        "SSH against local": large[SSH].seconds / assess,
        "Ten times the pods and nodes: time": assess / small[ASSESS].seconds,
        "Ten times the pods and nodes: memory": large[ASSESS].megabytes / small[ASSESS].megabytes,
        "Each further cluster, in empty playbooks": (small[MANY].seconds - small[ASSESS].seconds)
        / (FLEET - 1)
        / small[EMPTY].seconds,
    }


def main():
    with tempfile.TemporaryDirectory(prefix="ocp-upgrade-bench-") as root:
        plane = clusters.start("4.21", Path(root) / "lab")
        try:
            rounds = []
            for start, size in zip((0, *SIZES), SIZES, strict=False):
                print(f"Making {size * big_cluster.PODS_EACH} pods in {size} namespaces", flush=True)
                big_cluster.grow(plane, start, size)
                rounds.append(round_of(plane, Path(root), size))
        finally:
            plane.stop()
    print("| |", " | ".join(f"{size * big_cluster.PODS_EACH:,} pods" for size in SIZES), "|\n|---|---|---|")
    for name in rounds[0]:
        print(f"| {name} |", " | ".join(str(rows.get(name, "")) for rows in rounds), "|")
    for name, ratio in ratios(*rounds).items():
        print(f"| {name} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
