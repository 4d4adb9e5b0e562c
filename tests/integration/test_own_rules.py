"""A user's own rules on the real server, starting with the very file and commands of docs/own-rules.md."""

import json
import re
import shlex
import subprocess
import time

import pytest
import yaml

from lab import binaries, faults, gates, playbooks
from lab.standins import crds, legacy_paths

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
PAGE = (playbooks.ROOT / "docs" / "own-rules.md").read_text()
EXAMPLE, COMMANDS = (re.search(rf"```{language}\n(.*?)```", PAGE, re.S)[1] for language in ("yaml", "sh"))
DEPLOYMENTS = "/apis/apps/v1/namespaces/acme/deployments"
EXPORTER = f"{DEPLOYMENTS}/exporter"
SWITCHES = "/api/v1/namespaces/acme/configmaps"
SWITCH = {
    "id": "acme_switch",
    "api_version": "v1",
    "resource": "configmaps",
    "namespace": "acme",
    "name": "switch",
    "when": "item.data.mode != 'off'",
    "effect": "stalls_update",
    "summary": "The mode is {{ item.data.mode }}.",
    "fix": {"set": {"data": {"mode": "off"}}},
}
TEMPLATE = "{{ 6 * 7 }} {% raw %}"


@pytest.fixture
def exporter(api, temporary, tmp_path):
    (tmp_path / "acme.yml").write_text(EXAMPLE)
    api.namespace("acme")
    labels, containers = {"app": "exporter"}, [{"name": "exporter", "image": "lab.invalid/exporter"}]
    template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    temporary(DEPLOYMENTS, {"metadata": {"name": "exporter"}, "spec": spec})
    return lambda: api.get(EXPORTER)["spec"]["replicas"]


@pytest.fixture
def switch(api, temporary, tmp_path):
    (tmp_path / "switch.yml").write_text(yaml.safe_dump([SWITCH]))
    api.namespace("acme")
    temporary(SWITCHES, {"metadata": {"name": "switch"}, "data": {"mode": TEMPLATE}})
    return lambda: api.get(f"{SWITCHES}/switch")["data"]["mode"]


def test_the_example_in_the_docs(plane, api, play, exporter, tmp_path):
    lines = [shlex.split(line)[1:] for line in COMMANDS.splitlines() if line.startswith("ansible-playbook")]
    assess, remediate, restore = ([name.rpartition(".")[2], *options] for name, *options in lines)
    gates.pool(api)

    run = play(*assess)
    (finding,) = run.findings("acme_exporter").values()
    assert (run.code, run.cluster["verdict"], plane.writes()) == (2, "blocked", [])
    assert shlex.split(finding["command"])[-2:] == remediate[-2:]
    assert "remediation_rules=acme.yml" in finding["command"]

    run = play(*remediate)
    assert (run.code, run.statuses("acme_exporter"), exporter()) == (0, {"acme/exporter": "fixed"}, 0)

    (tmp_path / "acme.yml").unlink()
    assert "The upgrade has not happened" in play(*restore).cluster["errors"][0]
    crds.set_cluster_version(api, "4.22.1")
    gates.pool(api, updated=1)
    with playbooks.start(restore[0], tmp_path, remediation_kubeconfig=plane.kubeconfig) as waiting:
        try:
            playbooks.await_line(waiting, tmp_path, "1 of 3")
            time.sleep(1)
            assert (waiting.poll(), exporter()) == (None, 0)
        finally:
            gates.pool(api)
    assert (waiting.returncode, exporter(), faults.records(api)) == (0, 2, [])


@pytest.mark.by_ansible
def test_a_plan_needs_the_file_and_restore_does_not(plane, api, play, switch, tmp_path):
    own = {"remediation_rules": "switch.yml", "remediation_only": "acme_switch"}
    run = play("assess", remediation_approve="acme_switch:*,acme_swich:*", **own)
    assert run.findings("acme_switch")["acme/switch"]["summary"] == f"The mode is {TEMPLATE}."
    assert "no rule acme_swich (did you mean acme_switch?)" in run.cluster["notes"][0]
    plan = run.report["plan"]["path"]

    run = play("remediate", remediation_plan=plan)
    assert ("of the rule acme_switch, which this run lacks" in run.cluster["errors"][0], plane.writes()) == (True, [])
    run = play("remediate", "--diff", remediation_plan=plan, **own)
    assert (run.code, switch(), TEMPLATE in run.output) == (0, "off", True)

    (tmp_path / "switch.yml").unlink()
    run = play("restore", remediation_only="acme_swich")
    assert ("Did you mean acme_switch?" in run.cluster["errors"][0], plane.writes()) == (True, [])
    run = play("restore", **own)
    assert (run.code, switch(), faults.records(api)) == (0, TEMPLATE, [])
    assert "Changes are undone without it" in run.cluster["notes"][0]
    run = play("restore", remediation_only="acme_switch")
    assert (run.code, plane.writes(), "has nothing to undo" in run.cluster["notes"][0]) == (0, [], True)


def test_what_the_server_fills_in_is_undone_too_and_what_it_refuses_leaves_no_record(api, play, exporter, tmp_path):
    (example,), original = yaml.safe_load(EXAMPLE), api.get(EXPORTER)["spec"]
    containers = {"spec": {"template": {"spec": {"containers": [{"name": "idle", "image": "lab.invalid/idle"}]}}}}
    policy = {"api_version": "networking.k8s.io/v1", "resource": "networkpolicies", "must_exist": True, "when": False}
    policy["fix"] = {"create": {"kind": "NetworkPolicy", "spec": {"ingress": [{"ports": [{"port": 80}]}]}}}
    changes = {
        "acme_refused": {"fix": {"set": {"spec": {"replicas": -1}}}},
        "acme_default": {"when": "item.spec.replicas > 1", "fix": {"set": {"spec": {"replicas": None}}}},
        "acme_list": {"when": "item.spec.template.spec.containers[0].name != 'idle'", "fix": {"set": containers}},
        "acme_policy": policy,
    }
    (tmp_path / "acme.json").write_text(json.dumps([example | keys | {"id": id_} for id_, keys in changes.items()]))
    run = play("remediate", remediation_rules="acme.json", remediation_only=list(changes), remediation_approve="*")
    (error,) = run.cluster["errors"]
    assert re.match(r"acme_refused .* must be greater than or equal to 0", error)
    fixed = sorted(finding["rule"] for finding in run.cluster["findings"] if finding["status"] == "fixed")
    assert fixed == sorted(record["rule"] for record in run.cluster["lasting"]) == list(changes)[1:]
    assert play("restore", remediation_only=fixed).cluster["errors"] == []
    policies = api.items("/apis/networking.k8s.io/v1/networkpolicies")
    assert (api.get(EXPORTER)["spec"], policies, faults.records(api)) == (original, [], [])


def test_each_cluster_of_a_fleet_has_its_own_rules_and_its_own_mistakes(plane, play, exporter, switch, tmp_path):
    (tmp_path / "wrong.yml").write_text(EXAMPLE.replace("temporary", "temporery"))
    waiver = {"rule": "acme_switch", "object": "acme/*", "reason": "Agreed", "expiry": "2999-01-01"}
    hosts = playbooks.local(
        a={"remediation_rules": "wrong.yml"},
        b={"remediation_rules": ["acme.yml"], "remediation_only": "acme_exporter"},
        c={"remediation_rules": "switch.yml", "remediation_only": "acme_switch", "remediation_waivers": [waiver]},
    )
    run = play("remediate", hosts={"clusters": hosts}, remediation_approve="*")
    a, b, c = run.report["clusters"]
    assert (run.code, plane.writes()) == (2, [])
    assert "wrong.yml, in which the rule acme_exporter has a mistake: the key fix.temporery is" in a["errors"][0]
    found = [[(f["rule"], f["status"]) for f in cluster["findings"]] for cluster in (b, c)]
    assert found == [[("acme_exporter", "open")], [("acme_switch", "waived")]]
    pages = [(tmp_path / "upgrade-report" / "clusters" / f"{cluster['name']}.md").read_text() for cluster in (a, b, c)]
    assert ["**Waived:** acme_switch" in page.replace("\\", "") for page in pages] == [False, False, True]


def test_a_gather_that_lacks_the_kind_is_unknown_until_the_script_has_collected_it(plane, api, play, tmp_path):
    rule = {"api_version": "scheduling.k8s.io/v1", "resource": "priorityclasses", "when": "item.value > 2000000000"}
    rule |= {"id": "acme_priority", "effect": "blocks_update", "summary": "It is too high."}
    (tmp_path / "rules.json").write_text(json.dumps([rule]))
    for what in ("clusterversions", "ns/kube-system"):
        plane.oc("adm", "inspect", what, f"--dest-dir={tmp_path}/part")
    own = {"remediation_rules": "rules.json", "remediation_only": "acme_priority"}

    cluster = play("assess", remediation_must_gather="part", **own).cluster
    (entry,) = cluster["not_checked"]
    assert cluster["verdict"] == "unknown"
    # Only these inspections are let through, to save the time that the others take.
    skipping = 'case "$1 $3" in "adm namespaces" | "adm clusterversions"* | "adm priority"*) ;; adm*) exit 0 ;; esac'
    (tmp_path / "oc").write_text(f'#!/bin/sh\n{skipping}\nexec {binaries.oc()} "$@"\n')
    (tmp_path / "oc").chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "KUBECONFIG": str(plane.kubeconfig), "HOME": str(tmp_path)}
    subprocess.run(shlex.split(entry["command"]), env=environment, capture_output=True, check=True)
    run = play("assess", remediation_must_gather=entry["gather"], **own)
    assert run.statuses("acme_priority") == {"system-node-critical": "open"}


def test_the_shared_role_takes_an_own_rule_and_refuses_an_unknown_one(play, switch, tmp_path):
    roles = [{"role": "ocp_upgrade.remediation.workaround", "workaround_rule": r} for r in ("acme_switch", "acme_x")]
    (tmp_path / "site.yml").write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "roles": roles}]))
    run = play("site.yml", remediation_rules="switch.yml", remediation_approve="acme_switch:acme/switch")
    assert (run.code, switch(), "unknown rule id, 'acme_x'" in run.output) == (2, "off", True)


@pytest.mark.parametrize("plane", ["3.6"], indirect=True)
def test_on_openshift_3_a_temporary_change_stays_until_the_version_has_changed(plane, play, switch, tmp_path):
    (tmp_path / "switch.yml").write_text(yaml.safe_dump([SWITCH | {"fix": SWITCH["fix"] | {"temporary": True}}]))
    own = {"remediation_rules": "switch.yml", "remediation_only": "acme_switch", "remediation_approve": "*"}
    assert (play("remediate", **own).code, switch()) == (0, "off")
    assert (play("remediate", **own).code, plane.writes()) == (0, [])
    assert "The upgrade has not happened" in play("restore").cluster["errors"][0]
    legacy_paths.set_release(plane, "v3.7.23")
    assert (play("restore").cluster["errors"], switch()) == ([], TEMPLATE)
