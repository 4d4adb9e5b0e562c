"""Clusters that are named as AWX, kubernetes.core, ACM and Rancher name them."""

import json

import pytest

from lab import gates
from lab.fault_proxy import FaultProxy
from lab.gateway import Gateway

RELEASE = "4.21"
FIX = {"remediation_only": "cluster_version_overrides", "remediation_approve": "*", "remediation_kubeconfig": None}


@pytest.fixture(autouse=True)
def fault(api):
    gates.overrides(api)


@pytest.fixture
def elsewhere(plane, tmp_path):
    """Another address, which notes each request."""
    proxy = FaultProxy(plane, tmp_path / "elsewhere")
    proxy.asked = []
    proxy.inject(lambda method, path, _: proxy.asked.append(path))
    yield proxy
    proxy.stop()


def credential(plane, **changes):
    return {
        "K8S_AUTH_HOST": f"https://127.0.0.1:{plane.state['port']}",
        "K8S_AUTH_API_KEY": plane.state["tokens"]["admin"],
        "K8S_AUTH_SSL_CA_CERT": str(plane.ca_file),
        "K8S_AUTH_VERIFY_SSL": "True",
        **changes,
    }


def test_the_credential_of_awx_wins_over_a_default_kubeconfig_and_its_token_is_kept_nowhere(
    plane, play, elsewhere, tmp_path
):
    (tmp_path / ".kube").mkdir()
    (tmp_path / ".kube" / "config").write_text(elsewhere.kubeconfig.read_text())
    run = play("remediate", "-vvv", environment=credential(plane), **FIX)
    assert (run.code, [found["status"] for found in run.cluster["findings"]], elsewhere.asked) == (0, ["fixed"], [])
    left = [path for name in ("upgrade-report", ".ansible") for path in (tmp_path / name).rglob("*") if path.is_file()]
    assert all(plane.state["tokens"]["admin"] not in text for text in (run.output, *(p.read_text() for p in left)))


@pytest.mark.parametrize("source", ["KUBECONFIG", "K8S_AUTH_KUBECONFIG", "remediation_kubeconfig"])
def test_two_sources_that_name_different_servers_stop_the_run(plane, play, elsewhere, source):
    given = {source: str(elsewhere.kubeconfig)}
    variables, environment = (given, {}) if source.islower() else ({}, given)
    run = play("remediate", environment=credential(plane, **environment), **FIX | variables)
    assert (run.code, plane.writes(), elsewhere.asked) == (2, [], [])
    assert "Two different clusters are named" in run.cluster["errors"][0]
    assert "by K8S_AUTH_HOST" in run.cluster["errors"][0]


def test_a_kubeconfig_and_a_context_from_the_environment(plane, play, elsewhere, tmp_path):
    config = json.loads(elsewhere.kubeconfig.read_text())
    config["clusters"].append({**json.loads(plane.kubeconfig.read_text())["clusters"][0], "name": "prod"})
    config["contexts"].append({"name": "prod", "context": {"cluster": "prod", "user": "admin"}})
    (tmp_path / "both").write_text(json.dumps(config))
    run = play("remediate", environment={"K8S_AUTH_KUBECONFIG": "both", "K8S_AUTH_CONTEXT": "prod"}, **FIX)
    assert (run.code, run.cluster["findings"][0]["status"], elsewhere.asked) == (0, "fixed", [])


@pytest.mark.parametrize(("verify", "verdict"), [("True", "unknown"), ("False", "blocked")])
def test_an_unknown_certificate_is_accepted_only_on_request(plane, play, verify, verdict):
    environment = credential(plane, K8S_AUTH_SSL_CA_CERT="", K8S_AUTH_VERIFY_SSL=verify)
    run = play("assess", environment=environment, **FIX | {"remediation_approve": None})
    assert (run.cluster["verdict"], "certificate" in " ".join(run.cluster["errors"])) == (verdict, verify == "True")


def test_a_server_behind_a_path_is_read_written_and_restored(plane, api, play, tmp_path, request):
    gateway = Gateway(plane, "/k8s/clusters/c-m-4x7", tmp_path / "gateway")
    request.addfinalizer(gateway.stop)
    before = api.get(gates.VERSION)["spec"]
    behind = FIX | {"remediation_kubeconfig": gateway.kubeconfig}
    assert play("remediate", **behind).cluster["findings"][0]["status"] == "fixed"
    assert api.get(gates.VERSION)["spec"] != before
    run = play("restore", remediation_restore_now="true", **behind | {"remediation_approve": None})
    assert (run.code, api.get(gates.VERSION)["spec"], gateway.strays) == (0, before, [])
