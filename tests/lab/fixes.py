"""Every fix that writes to a cluster: how its fault is planted, what it may touch, and how to see that it worked."""

from . import capped, daemonsets, drains, faults, gates, operators
from .catalogue import ENTRIES
from .control_plane import RBAC
from .fix import Fix
from .processes import wait_for
from .standins import crds, kubelet_logs, project_admission, samples_operator
from .standins.image_pruner import ImagePruner

REMOVED = {path.rpartition("/")[2] for entry in ENTRIES.values() for path in entry.removed}
GRANTS = (f"{RBAC}/clusterroles", f"{RBAC}/clusterrolebindings")


def state(api, paths):
    def essence(item):
        # What a fix removes comes back as another object.
        metadata = {key: item["metadata"].get(key) for key in ("name", "labels", "annotations")}
        uid = {} if item["metadata"]["name"] in REMOVED else {"uid": item["metadata"]["uid"]}
        return {**item, "metadata": metadata | uid, "status": None}

    return [essence(item) for path in paths if (found := api.find(path)) for item in found.get("items", [found])]


def _budget(plane):
    drains.workload(plane.api)
    drains.budget(plane.api, maxUnavailable="0%")


def _no_grants(api):
    for collection in GRANTS:
        for item in api.items(collection):
            if item["metadata"]["name"].startswith("ocp-upgrade:"):
                api.delete(f"{collection}/{item['metadata']['name']}")


def _denied_agent(plane):
    _no_grants(plane.api)
    wait_for(lambda: operators.refusal(plane, operators.AGENT, "/api/v1/persistentvolumes"), "the denial")
    operators.denied_agent(plane)


def _starved(plane):
    plane.api.delete(daemonsets.EXPORTER)
    faults.remove_pods(plane.api)
    daemonsets.forbid_pod_creation(plane)
    daemonsets.create(plane.api, nodeSelector={"daemon": "yes"})
    daemonsets.refusal(plane.api)


def _selected_away(plane):
    plane.api.delete(daemonsets.EXPORTER)
    faults.remove_pods(plane.api)
    plane.api.namespace(daemonsets.NAMESPACE)
    plane.api.patch(PROJECT, {"metadata": {"annotations": {"openshift.io/node-selector": "daemon=no"}}})
    daemonsets.create(plane.api, nodeSelector={"daemon": "yes"})
    daemonsets.refusal(plane.api)


def _daemon_controller(plane):
    daemonsets.nodes(plane.api)
    daemonsets.start_controller(plane)


def _stuck_samples(plane):
    faults.samples_on_4_2(plane.api)
    faults.update_samples(plane.api)


def _has_its_settings(plane):
    spec = plane.api.get(samples_operator.CONFIG)["spec"]
    return {**faults.SAMPLES_SETTINGS, "managementState": "Removed"}.items() <= spec.items()


def _invalid_references(plane):
    gates.failed_pruner(plane.api)
    gates.invalid_references(plane)


def _is_migrated(plane):
    sccs = {pod["metadata"]["annotations"]["openshift.io/scc"] for pod in plane.api.items(faults.PODS)}
    return "privileged" in sccs and plane.api.get(faults.PRIVILEGED)["priority"] is None


PROJECT = f"/api/v1/namespaces/{daemonsets.NAMESPACE}"
MASTERS = f"{crds.POOLS}/master"
FIXES = {
    "scc_priority": Fix(
        "scc_priority", lambda p: faults.mutating_scc(p.api), _is_migrated, (crds.SCCS,), release="3.6"
    ),
    "samples_ahead": Fix(
        "samples_operator",
        lambda p: faults.samples_on_4_2(p.api),
        _has_its_settings,
        (samples_operator.CONFIG,),
        release="4.2",
    ),
    "samples_stuck": Fix("samples_operator", _stuck_samples, _has_its_settings, release="4.2"),
    "acm_role": Fix("cluster_role", lambda p: faults.acm_hub(p.api), lambda p: not faults.denial(p, "ocm"), GRANTS),
    "added_role": Fix(
        "cluster_role",
        _denied_agent,
        lambda p: not operators.refusal(p, operators.AGENT, "/api/v1/persistentvolumes"),
        GRANTS,
        kubelet_logs.start,
        approve="cluster_role:backup/agent:get+list+watch:persistentvolumes",
    ),
    "controller_role": Fix(
        "daemonset_pods",
        _starved,
        lambda p: len(daemonsets.served_nodes(p.api)) == 2,
        (daemonsets.ROLE, daemonsets.EXPORTER),
        _daemon_controller,
    ),
    "node_selector": Fix(
        "daemonset_pods",
        _selected_away,
        lambda p: len(daemonsets.served_nodes(p.api)) == 2,
        (PROJECT, daemonsets.EXPORTER),
        lambda p: (_daemon_controller(p), project_admission.start(p)),
    ),
    "budget": Fix(
        "pdb_blocks_drain",
        _budget,
        lambda p: not drains.eviction_refusal(p.api),
        (drains.BUDGETS,),
        drains.start_controller,
    ),
    "webhook": Fix(
        "webhook_unreachable",
        lambda p: drains.dead_webhook(p.api),
        lambda p: not drains.pod_refusal(p.api),
        (drains.POLICY,),
    ),
    "gate": Fix(
        "admin_ack",
        lambda p: gates.gate(p.api),
        lambda p: p.api.get(gates.ACKS)["data"] == {gates.GATE: "true"},
        (gates.ACKS,),
        approve=f"admin_ack:{gates.GATE}",
    ),
    "credentials": Fix(
        "cloud_credentials",
        lambda p: gates.manual_credentials(p.api),
        lambda p: list(p.api.get(gates.CREDENTIALS)["metadata"]["annotations"].values()) == ["4.22"],
        (gates.CREDENTIALS,),
        approve="cloud_credentials:4.22",
    ),
    "pool": Fix(
        "pool_paused",
        lambda p: gates.pool(p.api, "master", paused=True),
        lambda p: not p.api.get(MASTERS)["spec"]["paused"],
        (MASTERS,),
    ),
    "overrides": Fix(
        "cluster_version_overrides",
        lambda p: gates.overrides(p.api),
        lambda p: len(p.api.get(gates.VERSION)["spec"]["overrides"]) == 1,
        (gates.VERSION,),
    ),
    "cgroups": Fix(
        "cgroup_v1",
        lambda p: gates.cgroup_v1(p.api),
        lambda p: p.api.get(gates.NODE_CONFIG)["spec"]["cgroupMode"] == "v2",
        (gates.NODE_CONFIG,),
    ),
    "pruner": Fix(
        "image_pruner",
        _invalid_references,
        lambda p: len(p.api.items(gates.PRUNER_JOBS)) == 2,
        (f"{crds.PRUNERS}/cluster",),
        lambda p: p.own(ImagePruner(p.api)),
    ),
    "suspended_pruner": Fix(
        "image_pruner", lambda p: gates.failed_pruner(p.api, suspend=True), lambda p: not p.api.items(gates.PRUNER_JOBS)
    ),
    "unpack": Fix(
        "olm_bundle_unpack", lambda p: gates.failed_unpack(p.api), lambda p: not p.api.find(gates.UNPACK_JOB)
    ),
    "operator": Fix(
        "olm_max_version",
        lambda p: capped.plant(p.olm),
        lambda p: capped.csvs(p.api) == {"db.v2.0.0": "Succeeded"} and p.olm.installed == ["db.v2.0.0"],
        start=capped.start,
        approve=capped.APPROVAL,
        variables=lambda p: {"remediation_catalogs": capped.catalog_files(p.olm, p.directory)},
    ),
}
FIXES |= {name: entry.as_fix() for name, entry in ENTRIES.items()}
