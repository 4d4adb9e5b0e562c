"""`make bench`: what a full assessment costs, beside other ways of reading the same kinds."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from lab import binaries, clusters, playbooks
from lab.fake_ssh import FakeSsh
from plugins.plugin_utils.base.paths import COLLECTION, Collection

from . import big_cluster

SIZES = (100, 1000)
FLEET = 50
NEED_EVERY_POD = (
    "drain_stalls,drain_disrupts,pod_terminating,shared_process_namespace,short_image_names,"
    "cluster_role,flexvolume_relabel,flexvolume_broken"
)
BASELINE = playbooks.ROOT / ".venv" / "ansible-baseline" / "bin"


def measure(command, runs):
    """The median seconds, and the megabytes of the largest process."""
    seconds, largest = [], 0
    for _ in range(runs):
        started = time.monotonic()
        with tempfile.TemporaryFile() as errors:
            child = subprocess.Popen(**command, stdout=subprocess.DEVNULL, stderr=errors)
            _, code, usage = os.wait4(child.pid, 0)
            seconds.append(time.monotonic() - started)
            errors.seek(0)
            assert code == 0, errors.read()
        largest = max(largest, usage.ru_maxrss / 1024)
    return statistics.median(seconds), largest


def kinds_read(plane):
    """By the audit log: the kinds that the assessment listed and the server has, each with its name in a manifest."""
    paths = {path.partition("?")[0] for verb, path in plane.requests() if verb == "list"}
    kinds = {Collection.at(path)._replace(namespace="") for path in paths if COLLECTION.fullmatch(path)}
    for kind in sorted(kinds):
        version = f"{kind.group}/{kind.version}".lstrip("/")
        if listed := plane.api.find(f"/{'apis' if kind.group else 'api'}/{version}/{kind.plural}?limit=1"):
            yield kind.kind, {"api_version": version, "kind": listed["kind"].removesuffix("List")}


def round_of(plane, directory, namespaces):
    def playbook(name, tasks):
        (directory / name).write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
        return name

    def assess(runs, **keywords):
        settings = {"remediation_kubeconfig": plane.kubeconfig, "remediation_fail_on_blockers": "false"}
        figures = measure(playbooks.command("assess", directory, **settings, **keywords), runs)
        for cluster in json.loads((directory / "upgrade-report" / "report.json").read_text())["clusters"]:
            unsettled = [(f["rule"], f["status"]) for f in cluster["findings"] if f["rule"] != "drain_disrupts"]
            assert unsettled == [("pdb_blocks_drain", "open")] * (namespaces // 100), unsettled
        return figures

    rows = {"An empty playbook": measure(playbooks.command(playbook("empty.yml", [{"debug": {}}]), directory), 7)}
    plane.mark()
    rows["`assess`"] = assess(7)
    kinds = dict(kinds_read(plane))
    environment = {"KUBECONFIG": str(plane.kubeconfig), "HOME": str(directory)}
    get = [binaries.oc(), "get", ",".join(kinds), "--all-namespaces", "--output=json"]
    rows[f"`oc get` of the same {len(kinds)} kinds"] = measure({"args": get, "env": environment}, 1)
    tasks = [{"kubernetes.core.k8s_info": kind} for kind in kinds.values()]
    through_modules = playbooks.command(
        playbook("info.yml", tasks),
        directory,
        ansible=BASELINE,
        environment={"K8S_AUTH_KUBECONFIG": str(plane.kubeconfig)},
    )
    rows["`k8s_info` of the same"] = measure(through_modules, 1)
    rows["`assess`, without the rules that need every pod"] = assess(3, remediation_skip=NEED_EVERY_POD)
    fleet = playbooks.local(**{f"cluster-{number}": {} for number in range(FLEET)})
    rows[f"`assess` of {FLEET} clusters"] = assess(1, hosts={"clusters": fleet})
    ssh = FakeSsh(directory)
    rows["`assess` over SSH"] = assess(1, hosts={"clusters": {"far": ssh.variables}})
    return rows, len(ssh.calls())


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
    for name in rounds[0][0]:
        print(f"| {name} |", " | ".join("{:.2f} s, {:.0f} MB".format(*rows[name]) for rows, _ in rounds), "|")
    print("| SSH round trips |", " | ".join(str(trips) for _, trips in rounds), "|")


if __name__ == "__main__":
    main()
