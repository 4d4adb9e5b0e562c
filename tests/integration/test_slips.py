"""Slips of the hand that Ansible passes over. oc is logged in to the lab, which must then not be judged."""

import contextlib
import json
import resource
import signal
import subprocess
import tarfile

import pytest

from lab import gates, playbooks
from lab.processes import wait_for

RELEASE = "4.21"
RULE = "cluster_version_overrides"
OLDEST = playbooks.ROOT / ".venv" / "ansible-oldest" / "bin"
HOST = "ansible_connection=local remediation_kubeconfig=.kube/config"
BROKEN_YAML = "clusters:\n  hosts:\n    west:\n   remediation_context: [\n"
INVENTORIES = {
    "a space": (
        {"hosts": f"[clusters]\neast {HOST}\nwest remediation_context=my lab\n"},
        "hosts",
        "a value with a space needs quotes",
    ),
    "undefined group": ({"hosts": f"[clusters]\neast {HOST}\n[all:children]\nprod\n"}, "hosts", "undefined group"),
    "variables of no group": ({"hosts": f"[clusters]\neast {HOST}\n[prod:vars]\na=b\n"}, "hosts", "undefined group"),
    "absent": ({}, "hosts", "does not exist"),
    "empty": ({"hosts": "\n"}, "hosts", "is empty"),
    "broken": ({"d/a": f"[clusters]\neast {HOST}\n", "d/b.yml": BROKEN_YAML}, "d", "d/b.yml"),
    "singular": ({"hosts": f"[cluster]\neast {HOST}\n"}, "hosts", "Did you mean clusters?"),
    "no host": ({"hosts": "[clusters]\n[web]\nw\n"}, "hosts", "no host in the group clusters"),
    "another group": ({"hosts": f"[prod]\neast {HOST}\n"}, "hosts", "Put the host in that group"),
}


@pytest.fixture
def ambient(plane, api, play, tmp_path):
    gates.overrides(api)
    (tmp_path / ".kube").mkdir()
    plane.write_kubeconfig(tmp_path / ".kube" / "config")
    return lambda *options, **keywords: play(
        "assess", *options, **{"remediation_kubeconfig": None, "remediation_only": RULE, **keywords}
    )


def write(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text)


@pytest.mark.parametrize("ansible", [{}, {"ansible": OLDEST}], ids=["", "oldest"])
@pytest.mark.parametrize("slip", INVENTORIES)
def test_an_inventory_that_is_not_read_whole_is_an_error(plane, ambient, tmp_path, slip, ansible):
    files, source, cause = INVENTORIES[slip]
    write(tmp_path, files)
    run = ambient("-i", source, **ansible)
    (error,) = run.cluster["errors"]
    assert (run.code, cause in error, str(tmp_path / source) in error, plane.requests()) == (2, True, True, []), error
    assert ("needs quotes" in error) == (slip == "a space")


@pytest.mark.parametrize("source", ["d", "localhost,", "/dev/null"])
def test_other_files_in_a_directory_and_the_usual_idioms_are_no_slip(ambient, tmp_path, source):
    write(tmp_path, {"d/a": f"[clusters]\neast {HOST}\n", "d/NOTES": "Ask before you edit this.\n", "d/empty.yml": ""})
    run = ambient("-i", source)
    assert (run.cluster["errors"], run.statuses(RULE) != {}) == ([], True)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("remediation_kube_config=x", "Did you mean remediation_kubeconfig?"),
        ("remediation_kubeconfig=", "is set, but empty"),
    ],
)
def test_a_variable_that_would_leave_the_default_in_force(plane, ambient, extra, cause):
    run = ambient("-e", extra)
    assert (run.code, cause in run.cluster["errors"][0], plane.requests()) == (2, True, [])


@pytest.mark.parametrize("ansible", [{}, {"ansible": OLDEST}], ids=["", "oldest"])
def test_a_forgotten_dash_among_the_waivers_of_a_variable_file(ambient, tmp_path, ansible):
    waiver = "rule: admin_ack\n    object: a\n    reason: r\n    expiry: 2099-01-01\n"
    write(tmp_path, {"vars.yml": f"remediation_waivers:\n  - {waiver}    {waiver}"})
    (error,) = ambient("-e", "@vars.yml", **ansible).cluster["errors"]
    assert ("vars.yml has a fault" in error, "the key rule twice" in error, "line 6" in error) == (True, True, True)


@pytest.mark.in_process
def test_a_variable_that_asks_for_a_dry_run_stops_a_run_that_would_write(api, play):
    gates.overrides(api)
    asked = {"remediation_only": RULE, "remediation_approve": f"{RULE}:version", "remediation_dry_run": "true"}
    run = play("remediate", **asked)
    assert (run.code, "Add --check" in run.cluster["errors"][0]) == (2, True)
    assert play("remediate", "--check", **asked).cluster["errors"] == []
    assert api.get(gates.VERSION)["spec"]["overrides"]


@pytest.mark.in_process
def test_an_unknown_variable_is_a_warning_and_a_block_of_approvals_works(ambient):
    run = ambient(remediation_ticket="CHG1", remediation_approve=f"{RULE}:*\nadmin_ack:ack-1 # gone\n")
    assert "no variable named remediation_ticket" in run.cluster["notes"][0]
    assert run.cluster["approved"] == [f"{RULE}:*", "admin_ack:ack-1"]
    assert run.cluster["findings"][0]["changes"][0]["status"] == "planned"


@pytest.mark.parametrize("ansible", [{}, {"ansible": OLDEST}], ids=["", "oldest"])
@pytest.mark.parametrize("options", [("--tags", RULE), ("--tags", "prechecks"), ("--skip-tags", RULE)])
def test_tags_choose_no_rule(plane, ambient, options, ansible):
    run = ambient(*options, **ansible)
    assert (run.code, "remediation_only" in run.output, plane.requests()) == (2, True, [])


@pytest.mark.parametrize(("tag", "is_assessed"), [("upgrade", True), ("other", False)])
def test_a_users_own_tags_keep_working(api, play, tmp_path, tag, is_assessed):
    write(tmp_path, {"own.yml": "- import_playbook: ocp_upgrade.remediation.assess\n  tags: upgrade\n"})
    run = play("own.yml", "--tags", tag, "--skip-tags", "notest", remediation_only="admin_ack")
    assert (run.code, bool(run.report)) == (0, is_assessed)


def test_values_from_a_vault_work_and_are_never_printed_on_the_oldest_ansible(plane, api, play, tmp_path):
    def run_with(**secrets):
        encrypt = [OLDEST / "ansible-vault", "encrypt_string", "--vault-password-file=password", *secrets.values()]
        arguments = playbooks.command("assess", tmp_path) | {"args": [*encrypt, *(f"--name={n}" for n in secrets)]}
        write(tmp_path, {"vault.yml": subprocess.check_output(**arguments, text=True).replace("remed", "\nremed")})
        options = ("--vault-password-file=password", "-e", "@vault.yml")
        run = play("assess", *options, ansible=OLDEST, remediation_kubeconfig=None, remediation_only=RULE)
        assert "hush" not in run.output + str(run.report)
        return run

    gates.overrides(api)
    write(tmp_path, {"password": "lab"})
    kubeconfig = plane.write_kubeconfig(tmp_path / "hush-config")
    assert run_with(remediation_kubeconfig=str(kubeconfig)).cluster["verdict"] == "blocked"
    assert "(the vaulted remediation_kubeconfig)" in run_with(remediation_kubeconfig="hush-absent").cluster["errors"][0]


def test_a_fleets_summary_names_twins_unused_approvals_and_clusters_past_the_target(plane, api, play, tmp_path):
    gates.overrides(api)
    hosts = playbooks.local(east={"remediation_target_version": "4.22"}, west={"remediation_target_version": "4.20.9"})
    thrice = {"remediation_approve": f"{RULE}:versoin,{RULE}:versoin", "remediation_approve_also": f"{RULE}:versoin"}
    run = play("assess", hosts={"clusters": hosts}, remediation_only=RULE, **thrice)
    east, west = run.report["clusters"]
    assert [approval["nearest"] for approval in east["unused_approvals"]] == [f"{RULE}:version"]
    assert west["errors"] == []
    for text in (" ".join(run.output.split()), (tmp_path / "upgrade-report" / "report.html").read_text()):
        said = ("The hosts east, west reach the same cluster", f"Did you mean {RULE}:version?", "1 already there")
        assert [words for words in said if words not in text] == []


@pytest.mark.in_process
def test_a_kubeconfig_with_a_colon_in_its_path(plane, play, tmp_path):
    run = play("assess", remediation_kubeconfig=plane.write_kubeconfig(tmp_path / "api:6443"))
    assert "has a colon" in run.cluster["errors"][0]


@pytest.mark.in_process
def test_a_login_plugins_own_words_are_shown(plane, play, tmp_path):
    config = json.loads(plane.kubeconfig.read_text())
    plugin = {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "/bin/sh"}
    config["users"][0]["user"] = {"exec": {**plugin, "args": ["-c", "echo Your session has expired. >&2; exit 1"]}}
    (tmp_path / "config").write_text(json.dumps(config))
    (error,) = play("assess", remediation_kubeconfig="config").cluster["errors"]
    assert ("Your session has expired." in error, "Cannot reach" in error) == (True, False)


@pytest.fixture
def archive(tmp_path):
    """Its one large file takes a while to unpack and to read."""
    write(tmp_path, {"namespaces/large.yaml": "#" * 3_000_000})
    with tarfile.open(tmp_path / "gather.tar.gz", "w:gz") as tar:
        for number in range(30):
            tar.add(tmp_path / "namespaces" / "large.yaml", f"gather/namespaces/n{number}/core/pods.yaml")
    return playbooks.command("assess", tmp_path, remediation_must_gather="gather.tar.gz")


def test_a_run_that_is_terminated_leaves_no_unpacked_gather(archive, tmp_path):
    def unpacked():
        with contextlib.suppress(FileNotFoundError):
            return list((tmp_path / ".ansible").rglob("pods.yaml"))
        return None

    with subprocess.Popen(**archive, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while not unpacked():
            assert run.poll() is None
        run.terminate()
    assert run.returncode == -signal.SIGTERM
    wait_for(lambda: unpacked() == [], "the gather to go")


def test_a_disk_with_no_room_is_named(archive):
    """A limit on the size of files stands in for the disk."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    done = subprocess.run(**archive, capture_output=True, text=True, check=False, preexec_fn=limit)
    assert (done.returncode, "has no room left" in done.stdout, "ANSIBLE_LOCAL_TEMP" in done.stdout) == (2, True, True)
