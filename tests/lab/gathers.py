"""Made-up gathers, in the layout that the real tools write, and their assessment with no playbook."""

import json

from lab.playbooks import VALIDATOR
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.codec import decode, encode
from plugins.plugin_utils.checks.catalogue import rules_with
from plugins.plugin_utils.journal.events import Decided, Opened
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import Decision, decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import identity, reader
from plugins.plugin_utils.verdict import assessment

LONG_AGO = "2026-01-01T00:00:00Z"
READY = {"conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": "2026-03-01T11:58:00Z"}]}


def named(name, namespace="", **fields):
    metadata = {"name": name, "creationTimestamp": LONG_AGO, "uid": f"uid-{name}"}
    return {"metadata": metadata | ({"namespace": namespace} if namespace else {}), **fields}


def pod(name, namespace, **spec):
    spec = {"nodeName": "worker-0", "containers": [{"name": "app", "image": "lab.invalid/app"}], **spec}
    return named(name, namespace, spec=spec, status={"phase": "Running", **READY})


VERSION = named(
    "version",
    spec={"clusterID": "0b1c5e52-6c0e"},
    status={"desired": {"version": "4.18.9"}, "history": [{"state": "Completed", "version": "4.18.9"}]},
)


def default_gather():
    """By file: the least of a default must-gather."""
    lists = [("machine.openshift.io", "machinesets"), ("autoscaling.openshift.io", "clusterautoscalers")]
    related = [
        {"group": group, "resource": kind, "namespace": "openshift-machine-api", "name": ""} for group, kind in lists
    ]
    cluster_scoped = {
        "config.openshift.io/clusterversions/version": VERSION,
        "config.openshift.io/clusteroperators/machine-api": named("machine-api", status={"relatedObjects": related}),
        "config.openshift.io/infrastructures/cluster": named(
            "cluster", status={"controlPlaneTopology": "HighlyAvailable"}
        ),
        "operator.openshift.io/etcds/cluster": named("cluster"),
        "machineconfiguration.openshift.io/machineconfigpools": {"items": []},
        "admissionregistration.k8s.io/validatingwebhookconfigurations": {"items": []},
        "core/nodes/worker-0": named("worker-0", status=READY),
    }
    files = {f"cluster-scoped-resources/{name}.yaml": content for name, content in cluster_scoped.items()}
    for namespace in ("default", "kube-system", "openshift-dns"):
        files[f"namespaces/{namespace}/{namespace}.yaml"] = named(namespace)
        for kind in ("core/pods", "core/services", "core/configmaps", "policy/poddisruptionbudgets"):
            files[f"namespaces/{namespace}/{kind}.yaml"] = {"items": []}
    stamps = "2026-03-01 11:59:00.5 +0000 UTC m=+0.1\n2026-03-01 12:00:00.5 +0000 UTC m=+60.1\n"
    return files | {"version": "openshift/must-gather\n4.18.9\n", "timestamp": stamps}


def write(directory, files):
    """None stands for a file that is not there."""
    for name, content in files.items():
        if content is not None:
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return directory


def assessed(directory, rules=None, **options):
    """The report, by default of all the rules that apply."""
    api, known = GatherApi(directory), rules_with(options)
    cluster_id, upgrade = identity.identify(api, None, None)
    options = {name: option.default for rule in known.values() for name, option in rule.options.items()} | options
    rules = rules or [rule.id for rule in known.values() if rule.applies(upgrade, options)]
    snapshot = Snapshot.loads(reader.fill(Snapshot(upgrade, rules, options, time=api.gather.time), api).dumps())
    answers = decode(list[Decision], encode([decision(known[rule], snapshot) for rule in rules]))
    assert [answer.defect for answer in answers if answer.defect] == []
    no_client = Access("", "", "", named=False, timeout=0)
    session = Session(
        "c", no_client, "a gather", cluster_id, upgrade, [], [], [], options, str(directory), snapshot.time
    )
    events = [Opened("c", "", session, dict.fromkeys(rules, "unknown")), Decided(answers)]
    report = assessment.report([events], ASSESS, check_mode=False)
    VALIDATOR.validate(encode(report))
    return report


WATCHDOG = {"labels": {"alertname": "Watchdog"}, "startsAt": LONG_AGO, "updatedAt": "2026-03-01T11:57:00.5Z"}
GATHERERS = {
    **dict.fromkeys(("version", "nodes", "active_alerts", "infrastructures", "proxies", "image"), 1),
    **dict.fromkeys(("machine_config_pools", "machine_sets", "machine_healthchecks", "image_pruners"), 0),
    **dict.fromkeys(("mutating_webhook_configurations", "validating_webhook_configurations", "config_maps"), 0),
    "operators": 2,
}


def gathers_json(is_obfuscated=False, **changes):
    """Each change has fields of one gatherer's report, or is None for a gatherer that is switched off."""
    reports = [
        {"name": f"clusterconfig/{name}", "records_count": records, "errors": None, **changes.get(name, {})}
        for name, records in GATHERERS.items()
        if changes.get(name, {}) is not None
    ]
    return {
        "insights-operator/gathers.json": {"status_reports": reports, "is_global_obfuscation_enabled": is_obfuscated}
    }


def insights_archive():
    """By file: a healthy cluster, laid out as in docs/insights-archive-sample of openshift/insights-operator."""
    etcd = {"apiVersion": "operator.openshift.io/v1", "kind": "Etcd", "name": "cluster", "spec": {}}
    return gathers_json() | {
        "config/version.json": VERSION,
        "config/alerts.json": [WATCHDOG],
        "config/infrastructure.json": named("cluster", status={"infrastructureName": "xxxx-xxxxx", "platform": "None"}),
        "config/proxy.json": named("cluster", spec={}),
        "config/image.json": named("cluster", spec={}),
        "config/node/worker-0.json": named("worker-0", status=READY),
        "config/clusteroperator/monitoring.json": named(
            "monitoring", status={"conditions": [{"type": "Available", "status": "True"}]}
        ),
        "config/clusteroperator/operator.openshift.io/etcd/cluster.json": etcd,
        "namespaces/openshift-logging/loki.grafana.com/lokistacks/a.json": named("a", "openshift-logging"),
    }
