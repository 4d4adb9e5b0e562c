"""Each mistake gives one message that names its cause, a report, and no write."""

import re
import socket

import pytest

from lab import faults
from lab.processes import reserved_port
from lab.standins import crds

RELEASE = "4.21"
INVENTORY = "[clusters]\r\nprod ansible_connection=local\r\n"


@pytest.fixture(autouse=True)
def something_to_fix(api):
    faults.acm_hub(api)


@pytest.fixture
def refused(plane, play):
    def check(expected, *options, **keywords):
        run = play("remediate", *options, remediation_fail_on_blockers="false", **keywords)
        assert (run.code, run.cluster["verdict"], plane.writes()) == (2, "unknown", [])
        (error,) = run.cluster["errors"]
        assert expected in error
        assert run.output.count("fatal:") == run.output.count("PLAY RECAP")

    return check


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"remediation_oc": "/nonexistent/oc"}, "remediation_oc: /nonexistent/oc is not an executable"),
        ({"remediation_kubeconfig": "absent"}, "/absent is missing or unreadable"),
        ({"remediation_kubeconfig": None}, "/.kube/config is missing or unreadable"),
        ({"remediation_context": "prod"}, "cannot be used: cannot locate context prod"),
        ({"remediation_only": "cluster_roles"}, "unknown rule id, 'cluster_roles'. Did you mean cluster_role?"),
        ({"remediation_target_version": "four"}, "remediation_target_version: 'four' is not a version"),
        ({"remediation_target_version": 4.20}, "may be 4.2 or 4.20"),
        ({"remediation_target_version": "4.20"}, "older than the cluster's 4.21.3"),
        ({"remediation_cluster_version": "3.7"}, "but this is OpenShift 4"),
        ({"Remediation_Only": "pool_paused"}, "name it remediation_only"),
        ({"remediation_waivers": "absent.yml"}, "names absent.yml, which cannot be read"),
        ({"remediation_plan": "absent.json"}, "names absent.json, which cannot be read"),
        ({"remediation_skip": "{{undefined_thing}}"}, "undefined_thing"),
        ({"flexvolume_plugin_dirs": "relative"}, "flexvolume_plugin_dirs: 'relative' needs absolute paths"),
        ({"cluster_role_grants": [{"subject": "me"}]}, "entry 1: it lacks rules"),
    ],
)
@pytest.mark.in_process
def test_a_wrong_variable(refused, variables, expected):
    refused(expected, **variables)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (INVENTORY.encode("utf-8-sig"), "Save it as UTF-8 with no byte order mark"),
        (INVENTORY.encode("utf-16"), "Save it as UTF-8 with no byte order mark"),
        (INVENTORY.replace("clusters", "Clusters").encode(), "name it clusters"),
        (f"{INVENTORY[:-2]} remediation_target_version=4.20".encode(), "may be 4.2 or 4.20"),
    ],
    ids=["BOM", "UTF-16", "case", "number"],
)
def test_an_inventory_that_ansible_would_misread(refused, tmp_path, content, expected):
    (tmp_path / "fleet.ini").write_bytes(content)
    refused(expected, "-i", "fleet.ini")


def test_an_inventory_with_crlf_or_as_yaml_with_a_bom(play, tmp_path):
    (tmp_path / "a.ini").write_bytes(INVENTORY.encode())
    (tmp_path / "b.yml").write_bytes(
        "clusters:\r\n  hosts:\r\n    test: {ansible_connection: local}\r\n".encode("utf-8-sig")
    )
    clusters = play("assess", "-i", "a.ini", "-i", "b.yml").report["clusters"]
    assert {cluster["name"]: cluster["verdict"] for cluster in clusters} == {"prod": "blocked", "test": "blocked"}


@pytest.mark.in_process
def test_no_client_on_the_path(refused, tmp_path):
    (tmp_path / "empty").mkdir()
    refused("No oc or kubectl is on the PATH", environment={"PATH": str(tmp_path / "empty")})


@pytest.mark.in_process
def test_an_expired_token(plane, refused, tmp_path):
    refused(
        "they are expired or wrong", remediation_kubeconfig=plane.write_kubeconfig(tmp_path / "old", token="expired")
    )


@pytest.mark.parametrize("content", ["", "{not: [yaml"])
@pytest.mark.in_process
def test_a_kubeconfig_that_names_no_server(refused, tmp_path, content):
    (tmp_path / "config").write_text(content)
    refused("config cannot be used", remediation_kubeconfig="config")


def test_a_server_that_is_down(plane, refused, tmp_path):
    refused(
        "connection refused", remediation_kubeconfig=plane.write_kubeconfig(tmp_path / "down", port=reserved_port())
    )


@pytest.mark.in_process
def test_a_server_that_never_answers(plane, refused, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kubeconfig = plane.write_kubeconfig(tmp_path / "hung", port=silent.getsockname()[1])
        refused("no reply within 1 s", remediation_kubeconfig=kubeconfig, remediation_request_timeout="1")


@pytest.mark.parametrize(
    ("pattern", "replacement", "expected"),
    [
        ('"certificate-authority"', '"extensions": [], "unused"', "certificate signed by unknown authority"),
        (r"(127.0.0.1:\d+)", r"\1/clusters/prod", "/clusters/prod: 404"),
        (r'"token": "\w+"', "", 'User "system:anonymous" cannot get'),
    ],
)
@pytest.mark.in_process
def test_a_kubeconfig_that_is_wrong_for_its_server(plane, refused, tmp_path, pattern, replacement, expected):
    (tmp_path / "config").write_text(re.sub(pattern, replacement, plane.kubeconfig.read_text()))
    refused(expected, remediation_kubeconfig="config")


@pytest.mark.in_process
def test_a_server_that_is_not_openshift(api, refused):
    api.delete(f"{crds.CLUSTER_VERSIONS}/version")
    refused("Set remediation_cluster_version")


def test_the_clients_current_cluster_is_read_but_not_written(plane, play, refused, tmp_path):
    (tmp_path / ".kube").mkdir()
    plane.write_kubeconfig(tmp_path / ".kube" / "config")
    assert play("assess", remediation_kubeconfig=None).cluster["verdict"] == "blocked"
    refused("if you do mean this cluster, add -e remediation_context=lab", remediation_kubeconfig=None)
    assert play("remediate", remediation_kubeconfig=None, environment={"KUBECONFIG": str(plane.kubeconfig)}).code == 0


def test_a_report_that_cannot_be_written_stops_the_run_before_any_write(plane, play):
    run = play("remediate", remediation_report_dir=plane.kubeconfig / "below-a-file")
    assert (run.code, plane.writes()) == (2, [])
    assert "remediation_report_dir" in run.output


@pytest.mark.in_process
def test_what_cannot_be_read_is_unknown(plane, play, tmp_path):
    guest = plane.write_kubeconfig(tmp_path / "guest", user="guest")
    run = play("remediate", remediation_kubeconfig=guest, remediation_cluster_version="4.21")
    assert (run.code, run.cluster["verdict"], run.cluster["rules"]["cluster_role"], plane.writes()) == (
        2,
        "unknown",
        "unknown",
        [],
    )
    assert "cannot list" in run.findings("cluster_role")["cluster"]["summary"]
