"""A server that misbehaves: retry within bounds, else unknown or a clear failure. Never a hang, and never ready."""

import functools
import itertools
import json
import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from lab import binaries, drains, faults, gates, operators, playbooks
from lab.fake_ssh import FakeSsh
from lab.fault_proxy import FaultProxy, hang_up, status, truncated
from lab.standins import kubelet_logs
from plugins.plugin_utils.access.live.client import Client
from plugins.plugin_utils.access.live.host_proxy import HostProxyApi
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.model.details import Patch
from plugins.plugin_utils.model.records import Record

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
WAYS = pytest.mark.parametrize("way", ["locally", "over SSH"])
CREDENTIALS = {"remediation_only": "cloud_credentials", "remediation_approve": "cloud_credentials:4.22"}


@pytest.fixture
def proxy(plane, api, tmp_path):
    proxy = FaultProxy(plane, tmp_path / "through-the-proxy")
    yield proxy
    proxy.stop()
    gates.clear(api)
    drains.clear(api)


@pytest.fixture
def through(play, proxy, tmp_path, request):
    is_remote = "way" in request.fixturenames and request.getfixturevalue("way") == "over SSH"
    hosts = {"clusters": {"far": FakeSsh(tmp_path).variables}} if is_remote else None
    return functools.partial(play, hosts=hosts, remediation_kubeconfig=proxy.kubeconfig)


def once_each(faults_by_sign):
    """Each fault strikes the first request that has its sign."""

    def fault(method, path, forward):
        sign = next((sign for sign in faults_by_sign if sign in f"{method} {path}"), None)
        return sign and "/leases" not in path and faults_by_sign.pop(sign)(forward)

    return fault


def in_pages(forward):
    code, kind, body = forward()
    return code, kind, json.dumps({**json.loads(body), "metadata": {"continue": "expired"}}).encode()


@WAYS
def test_passing_faults_are_retried(api, proxy, through, way):
    gates.manual_credentials(api)
    gates.pool(api, paused=True)
    asked_at = []
    pending = {
        "GET /apis/operator.openshift.io/v1/cloudcredentials": lambda _: status(500),
        "GET /api/v1/nodes": lambda forward: truncated(forward()),
        "GET /api/v1/persistentvolumes": lambda _: hang_up(),
        "continue=expired": lambda _: status(410),
        "/machineconfigpools": in_pages,
        "/apiservices": lambda _: status(429, **{"Retry-After": 2}),
        "POST /api/v1/namespaces/kube-system/configmaps": lambda _: status(503),
        "PATCH": lambda _: status(409),
    }
    strike = once_each(pending)

    def fault(method, path, forward):
        asked_at.extend([time.monotonic()] if "/apiservices" in path else [])
        return strike(method, path, forward)

    proxy.inject(fault)
    # With no health note, the first ConfigMap is the undo record.
    run = through("remediate", remediation_approve="cloud_credentials:4.22", remediation_skip="workload_regressed")
    assert [(finding["rule"], finding["status"]) for finding in run.cluster["findings"]] == [
        ("cloud_credentials", "fixed"),
        ("pool_paused", "open"),
    ]
    assert (run.code, pending, asked_at[1] - asked_at[0] >= 2) == (0, {}, True)


def test_a_lasting_fault_in_one_kind_makes_only_its_rule_unknown(proxy, through):
    replies = {
        "certificatesigningrequests": lambda _: status(403),
        "apirequestcounts": lambda _: status(503),
        "/subscriptions": lambda forward: truncated(forward()),
        "poddisruptionbudgets": lambda _: status(410),
        "apiservices": lambda _: status(429),
    }
    proxy.inject(
        lambda _, path, forward: next((reply(forward) for sign, reply in replies.items() if sign in path), None)
    )
    run = through("assess")
    unknown = {
        "csr_pending",
        "removed_api",
        "olm_bundle_unpack",
        "olm_stuck",
        "pdb_blocks_drain",
        "api_service_unavailable",
    }
    unknown |= {"drain_stalls", "drain_disrupts"}
    assert ({rule for rule, state in run.cluster["rules"].items() if state == "unknown"}, run.code) == (unknown, 2)


@WAYS
@pytest.mark.parametrize(
    ("fault", "told"), [("hangs", "no reply within 1 s"), ("expires the token", "401|nauthorized")]
)
def test_a_server_that_stops_serving_in_mid_run(proxy, through, way, fault, told):
    served = itertools.count()

    def fail(*_):
        if next(served) < 8:
            return None
        return status(401) if fault != "hangs" else proxy.stopped.wait() and hang_up()

    proxy.inject(fail)
    run = through("assess", remediation_request_timeout="1" if fault == "hangs" else None)
    assert (run.code, run.cluster["verdict"]) == (2, "unknown")
    assert any(sign in run.output for sign in told.split("|"))
    # It does not wait out every one of its reads.
    assert fault != "hangs" or next(served) < 20


def test_a_time_out_over_ssh_is_known_by_curls_word_and_not_by_its_clock(proxy, tmp_path):
    """By its own count, curl may give up a little before the limit. This one gives up long before it."""
    (tmp_path / "curl").write_text(f'#!/bin/sh\nexec {shutil.which("curl")} "$@" --max-time 3\n')
    (tmp_path / "curl").chmod(0o755)
    shell = LocalShell({"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"})
    client = Client.locate(shell, str(binaries.oc()), str(proxy.kubeconfig), "", 30)
    proxy.inject(lambda _, path, __: "nodes" in path and proxy.stopped.wait() and hang_up())
    with closing(HostProxyApi(client, lambda: shell)) as far, far.prefetch(["/version", "/api/v1/nodes"]):
        assert far.get_once("/version")["major"] == "1"
        with pytest.raises(ApiError, match="no reply within 30 s"):
            far.get_once("/api/v1/nodes")


def test_a_kind_that_a_starting_server_has_yet_to_load_is_not_taken_for_absent(api, proxy, through):
    gates.manual_credentials(api)
    proxy.inject(
        lambda _, path, __: status(500) if path == "/healthz" else status(404) if "cloudcred" in path else None
    )
    assert through("assess", **CREDENTIALS).cluster["verdict"] == "unknown"


def test_a_real_restart_of_the_api_server_between_the_record_and_the_write(untouched_plane, tmp_path):
    plane = untouched_plane(RELEASE)
    gates.manual_credentials(plane.api)
    proxy, is_due = plane.own(FaultProxy(plane, tmp_path / "kubeconfig")), threading.Event()

    def kill(_forward):
        plane.api_server.stop()
        is_due.set()

    proxy.inject(once_each({"PATCH": kill}))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(
            playbooks.run, "remediate", tmp_path, remediation_kubeconfig=proxy.kubeconfig, **CREDENTIALS
        )
        assert is_due.wait(60)
        plane.start_api_server()
        plane.await_api_server()
    assert (first.result().cluster["verdict"] == "ready") == (
        "annotations" in plane.api.get(gates.CREDENTIALS)["metadata"]
    )
    for playbook in ("remediate", "restore"):
        assert playbooks.run(playbook, tmp_path, remediation_kubeconfig=plane.kubeconfig, **CREDENTIALS).code == 0
    assert ("annotations" in plane.api.get(gates.CREDENTIALS)["metadata"], faults.records(plane.api)) == (False, [])


@WAYS
def test_one_really_broken_aggregated_api_stops_no_fix(api, through, temporary, way):
    spec = {"group": "broken.lab.invalid", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    spec |= {"service": {"namespace": "policy", "name": "gone"}, "insecureSkipTLSVerify": True}
    temporary(
        "/apis/apiregistration.k8s.io/v1/apiservices", {"metadata": {"name": "v1.broken.lab.invalid"}, "spec": spec}
    )
    gates.manual_credentials(api)
    run = through("remediate", **CREDENTIALS | {"remediation_only": "cloud_credentials,api_service_unavailable"})
    assert (run.code, [finding["status"] for finding in run.cluster["findings"]]) == (0, ["open", "fixed"])


@pytest.mark.parametrize(
    ("held", "at", "other"),
    [
        ("remediate", "POST", "remediate"),
        ("remediate", "PATCH", "remediate"),
        ("remediate", "PATCH", "restore"),
        ("restore", "DELETE", "remediate"),
    ],
)
def test_two_runs_at_once_lose_nothing_even_with_no_lease(plane, api, play, proxy, through, tmp_path, held, at, other):
    """The other run goes from start to end while one request of the first is held up."""
    gates.manual_credentials(api)
    if held == "restore":
        play("remediate", **CREDENTIALS)
    (tmp_path / "other").mkdir()
    codes = []

    def meanwhile(_forward):
        codes.append(
            playbooks.run(other, tmp_path / "other", remediation_kubeconfig=plane.kubeconfig, **CREDENTIALS).code
        )

    strike = once_each({at: meanwhile})
    proxy.inject(lambda method, path, forward: status(404) if "coordination" in path else strike(method, path, forward))
    assert (through(held, **CREDENTIALS).code, codes) == (2 if held == "restore" else 0, [0])
    assert ("annotations" in api.get(gates.CREDENTIALS)["metadata"], len(faults.records(api))) == (True, 1)
    assert play("restore", **CREDENTIALS).code == 0
    assert ("annotations" in api.get(gates.CREDENTIALS)["metadata"], faults.records(api)) == (False, [])


def test_a_tenant_cannot_make_restore_write(plane, api, play, proxy, temporary):
    controller = drains.start_controller(plane)
    for name in ("db", "web"):
        drains.workload(api, app=name)
        drains.budget(api, name, name, minAvailable=1)
    play("remediate", remediation_approve="pdb_blocks_drain:*", remediation_only="pdb_blocks_drain")
    controller.stop()
    # They make one budget anew, edit the other, and put a well-formed record where they may write.
    api.delete(f"{drains.BUDGETS}/db")
    api.create(drains.BUDGETS, {"metadata": {"name": "db"}, "spec": {"minAvailable": 0}})
    api.patch(f"{drains.BUDGETS}/web", {"spec": {"minAvailable": 7}})
    role = faults.cluster_role(api, "theirs", faults.ACM_RULES)
    everything = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]
    details = {"collections": [f"{faults.RBAC}/clusterroles"], "name": "theirs", "uid": role["metadata"]["uid"]}
    details["fields"] = [{"path": ["rules"], "before": {"value": everything}, "after": {"value": faults.ACM_RULES}}]
    forged = Record("pdb_blocks_drain", "shop/db", "Forged", True, Patch.parse(details)).to_config_map()
    temporary("/api/v1/namespaces/shop/configmaps", {**forged, "metadata": {**forged["metadata"], "namespace": "shop"}})

    run = play("restore", remediation_restore_now="true")
    assert ([path for _, path in plane.writes() if "/leases" not in path], len(run.cluster["unrestored"])) == ([], 2)
    assert "db has been created anew, perhaps from a backup, and still has the change" in run.cluster["errors"][0]
    assert "was changed by someone else, from 0 to 7" in run.cluster["errors"][0]


@WAYS
@pytest.mark.by_ansible
def test_no_secret_reaches_the_output_a_file_or_an_argument(plane, api, proxy, through, temporary, tmp_path, way):
    kubelet_logs.start(plane)
    operators.denied_agent(plane)
    temporary("/api/v1/namespaces/backup/secrets", {"metadata": {"name": "s"}, "stringData": {"k": "planted-secret"}})
    gates.failed_pruner(api)
    variable = {"name": "PASSWORD", "value": faults.SECRET_VALUE}
    template = api.get(gates.CRON_JOB)["spec"]["jobTemplate"]
    template["spec"]["template"]["spec"]["containers"][0]["env"] = [variable]
    api.patch(gates.CRON_JOB, {"spec": {"jobTemplate": template}})
    drains.dead_webhook(api, annotations={"kubectl.kubernetes.io/last-applied-configuration": "planted-secret"})
    client = tmp_path / "oc"
    client.write_text(f'#!/bin/sh\necho "$*" >>"$0.log"\nexec {binaries.oc()} "$@"\n')
    client.chmod(0o755)

    only = "cluster_role,image_pruner,webhook_unreachable"
    given = {
        "remediation_oc": client,
        "remediation_approve": "*",
        "remediation_only": only,
        "image_pruner_timeout": "1",
    }
    texts = []
    for playbook in ("assess", "remediate"):
        texts.append(through(playbook, "-vvv", "--diff", **given).output)
        texts += [path.read_text() for path in (*tmp_path.glob("*.log"), *tmp_path.glob("upgrade-report/**/*.*"))]
    assert (len(api.items(gates.PRUNER_JOBS)), len(faults.records(api)), "task path:" in texts[0]) == (2, 1, True)
    texts.append(json.dumps(faults.records(api)))
    secrets = (plane.state["tokens"]["admin"], faults.SECRET_VALUE, "planted-secret", "cGxhbnRlZC1zZWNyZXQ")
    assert [secret for secret in secrets for text in texts if secret in text] == []
    assert not any("/secrets" in path for _, path in plane.requests())
