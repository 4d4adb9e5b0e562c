"""Asking a real Prometheus through the real `oc`, with tokens that the real API server judges."""

import shlex
import subprocess
import time

import pytest
import trustme

from lab import binaries, playbooks, shipped_roles
from lab.fake_ssh import FakeSsh
from lab.processes import reserved_port
from lab.standins.https import HttpsServer
from lab.standins.monitoring import ACCOUNT, INGRESS_CA, NAMESPACE, WATCHDOG, Monitoring, firing, series

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
RULES = "alert_firing,etcd_unhealthy"
GIB = 2**30


def etcd_member(pod, namespace, size, seconds):
    """Each of its writes takes about so long."""
    own, writes = {"pod": pod, "namespace": namespace}, int(time.monotonic() * 1000)
    yield series("etcd_mvcc_db_total_size_in_bytes", size, **own)
    yield series("etcd_server_quota_backend_bytes", 8 * GIB, **own)
    yield series("etcd_server_has_leader", 1, **own)
    for bound in (*(0.001 * 2**power for power in range(8)), float("inf")):
        within = writes if seconds <= bound else 0
        yield series("etcd_disk_wal_fsync_duration_seconds_bucket", within, le=str(bound).replace("inf", "+Inf"), **own)


def troubled():
    yield from (WATCHDOG, firing("KubeAPIDown", namespace="default"), firing("ShopIsDown", namespace="shop"))
    yield firing("AlertmanagerReceiversNotConfigured", namespace=NAMESPACE)
    yield from etcd_member("etcd-m1", "openshift-etcd", 7 * GIB, 0.003)
    yield from etcd_member("etcd-m2", "openshift-etcd", GIB, 0.03)
    yield from etcd_member("tenants-own", "shop", 8 * GIB, 0.1)


def healthy():
    yield from (WATCHDOG, firing("AlertmanagerReceiversNotConfigured", namespace=NAMESPACE))
    yield from etcd_member("etcd-m1", "openshift-etcd", GIB, 0.003)


@pytest.fixture(scope="module")
def stack(planes):
    return Monitoring(planes(RELEASE))


@pytest.fixture
def monitoring(stack):
    stack.fault = None
    stack.expose(healthy)
    stack.requests.clear()
    return stack


@pytest.fixture
def assess(play, monitoring):
    return lambda *options, **variables: play("assess", *options, **{"remediation_only": RULES, **variables})


def tokens(monitoring):
    return {token for _, token in monitoring.requests} - {"", "none"}


def test_alerts_and_etcd_by_the_users_own_token(plane, monitoring, assess):
    run = assess()
    assert (run.code, run.cluster["findings"], plane.writes()) == (0, [], [])
    assert [run.cluster["rules"][rule] for rule in RULES.split(",")] == ["clear", "clear"]
    monitoring.expose(troubled)
    run = assess()
    found = {finding["object"]: finding for finding in run.cluster["findings"]}
    blocking = {"KubeAPIDown": True, "ShopIsDown": False, "database": True, "latency": False}
    assert {name: finding["blocking"] for name, finding in found.items()} == blocking
    assert [[line.split()[0] for line in found[name]["evidence"]] for name in ("database", "latency")] == [
        ["etcd-m1"],
        ["etcd-m2"],
    ]
    assert tokens(monitoring) == {plane.state["tokens"]["admin"]}


@pytest.mark.parametrize("way", ["local", "ssh"])
def test_a_kubeconfig_with_only_a_certificate_borrows_a_token_and_shows_it_nowhere(
    plane, monitoring, assess, tmp_path, way
):
    (scratch := tmp_path / "scratch").mkdir()
    logged = tmp_path / "logged-oc"
    logged.write_text(f'#!/bin/sh\necho "$*" >>{tmp_path}/arguments\nexec {binaries.oc()} "$@"\n')
    logged.chmod(0o755)
    hosts = {"clusters": {"far": FakeSsh(tmp_path).variables}} if way == "ssh" else None
    kubeconfig = plane.write_certificate_kubeconfig(tmp_path / "installer.kubeconfig")
    settings = {"remediation_kubeconfig": kubeconfig, "remediation_oc": logged}
    run = assess("-vvvv", hosts=hosts, environment={"TMPDIR": str(scratch)}, **settings)
    assert (run.code, run.cluster["rules"]["alert_firing"]) == (0, "clear")
    assert plane.writes() == [("create", f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/{ACCOUNT}/token")]
    (token,) = tokens(monitoring)
    left = [file for file in tmp_path.rglob("*") if file.is_file() and token.encode() in file.read_bytes()]
    assert (token in run.output, left, list(scratch.glob("ocp-upgrade-*"))) == (False, [], [])
    assert "create token" in (tmp_path / "arguments").read_text()


def test_a_route_that_the_ingress_ca_does_not_vouch_for_gets_no_token(plane, api, monitoring, assess, tmp_path):
    api.patch(INGRESS_CA, {"data": {"ca-bundle.crt": trustme.CA().cert_pem.bytes().decode()}})
    try:
        run = assess(remediation_only=f"{RULES},csr_pending,cgroup_v1", remediation_skip="cgroup_v1")
        (entry,) = run.cluster["not_checked"]
        assert (run.cluster["verdict"], entry["cause"], monitoring.requests) == ("unknown", "monitoring", [])
        assert "x509" in entry["errors"][0]
        skipping = playbooks.run("assess", tmp_path, *shlex.split(entry["command"])[2:])
        assert (skipping.code, skipping.cluster["rules"]["cgroup_v1"]) == (0, "skipped")
        forwarded = assess(remediation_monitoring_url=f"http://127.0.0.1:{monitoring.port}")
        assert (forwarded.code, forwarded.cluster["rules"]["alert_firing"], monitoring.requests) == (0, "clear", [])
    finally:
        api.patch(INGRESS_CA, {"data": {"ca-bundle.crt": plane.ca_file.read_text()}})


@pytest.mark.parametrize("way", ["local", "ssh"])
def test_no_token_follows_a_redirect(plane, assess, tmp_path, way):
    seen = []

    def listen(_method, _path, headers, _body):
        seen.append(headers.get("Authorization", ""))
        return 200, "application/json", b"{}"

    other = plane.own(HttpsServer(plane, listen))
    moved = {"Location": f"https://127.0.0.1:{other.port}/"}
    redirecting = plane.own(HttpsServer(plane, lambda *_: (302, "text/plain", b"", moved)))
    hosts = {"clusters": {"far": FakeSsh(tmp_path).variables}} if way == "ssh" else None
    run = assess(hosts=hosts, remediation_monitoring_url=f"https://127.0.0.1:{redirecting.port}")
    assert (run.cluster["verdict"], set(seen) - {"Bearer none"}) == ("unknown", set())


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ((503, "text/html", b"<html>Application is not available</html>"), "HTTP status 503"),
        ((200, "text/html", b"<html>Log in</html>"), "is not JSON"),
        ((200, "application/json", b'{"status":"success","data":{}}'), "does not have the expected form"),
    ],
)
def test_a_bad_reply_is_unknown(monitoring, assess, fault, error):
    monitoring.fault = fault
    run = assess()
    assert (run.code, run.cluster["verdict"]) == (2, "unknown")
    assert error in run.cluster["not_checked"][0]["errors"][0]


def test_a_port_forward_that_has_ended_is_unknown(assess):
    run = assess(remediation_monitoring_url=f"http://127.0.0.1:{reserved_port()}")
    assert "connection refused" in run.cluster["not_checked"][0]["errors"][0]


def test_the_shipped_role_may_ask_but_may_not_borrow_a_token(plane, monitoring, assess, tmp_path):
    kubeconfig = shipped_roles.guest_with(plane, "assess", tmp_path)
    run = assess(remediation_kubeconfig=kubeconfig)
    assert (run.code, run.cluster["rules"]["alert_firing"], plane.writes()) == (0, "clear", [])
    monitoring.fault = 403, "text/html", b"<html>Log in</html>"
    (error,) = assess(remediation_kubeconfig=kubeconfig).cluster["not_checked"][0]["errors"]
    assert "cluster-monitoring-view" in error
    assert 'cannot create resource "serviceaccounts/token"' in error


def test_the_script_collects_what_the_rules_need_offline(plane, monitoring, play, tmp_path):
    """With no kubelet, `oc exec` is the one command that is stood in for. The other inspections are left out."""
    monitoring.expose(troubled)
    (tmp_path / "rules.json").write_bytes(monitoring.exchange("/api/v1/rules?type=alert")[2])
    pod = {"metadata": {"name": "prometheus-k8s-0", "labels": {"prometheus": "k8s"}}}
    pod["spec"] = {"containers": [{"name": "prometheus", "image": "lab.invalid/prometheus"}]}
    plane.api.create(f"/api/v1/namespaces/{NAMESPACE}/pods", pod)
    cases = f"""
      exec*prometheus-k8s-0*/api/v1/rules*) exec cat {tmp_path}/rules.json ;;
      *" clusterversions."* | *" clusteroperators."*) ;;
      adm*) exit 0 ;;"""
    (tmp_path / "oc").write_text(f'#!/bin/sh\ncase "$*" in {cases}\nesac\nexec {binaries.oc()} "$@"\n')
    (tmp_path / "oc").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "KUBECONFIG": str(plane.kubeconfig), "HOME": str(tmp_path)}
    subprocess.run([playbooks.ROOT / "deploy/collect.sh", tmp_path / "gather"], env=environment, check=True)
    run = play("assess", remediation_must_gather=tmp_path / "gather", remediation_only="alert_firing")
    assert run.statuses("alert_firing") == {"KubeAPIDown": "open", "ShopIsDown": "open"}
