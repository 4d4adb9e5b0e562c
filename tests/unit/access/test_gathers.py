"""The layouts of a gather, what counts as whole, and hostile archives."""

import io
import json
import tarfile
import zipfile

import pytest

from plugins.plugin_utils.access.offline import opening
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.base.paths import Collection
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader

BUDGETS = "/apis/policy/v1/poddisruptionbudgets"
KIND = "poddisruptionbudgets.policy"
MACHINES = "/apis/kubevirt.io/v1/virtualmachineinstances"
CONFIG = "cluster-scoped-resources/config.openshift.io"
STAMPS = "2024-05-01 11:59:00.5 +0200 CEST m=+0.1\n2024-05-01 12:01:00.5 +0200 CEST m=+120.1\n"


def named(name, **fields):
    return {"metadata": {"name": name}, **fields}


def write(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return GatherApi(directory)


def inspected(*namespaces):
    own = {f"namespaces/{name}/{name}.yaml": named(name) for name in namespaces}
    return own | {f"namespaces/{name}/policy/poddisruptionbudgets.yaml": {"items": None} for name in namespaces}


def inspection(kind, stamps=STAMPS, parent=""):
    return {f"{parent}all-{kind}/timestamp": stamps, f"{parent}all-{kind}/event-filter.html": "<html>"}


def cluster_scoped(group, plural, *names):
    return {f"a/cluster-scoped-resources/{group}/{plural}/{name}.yaml": named(name) for name in names}


def singles(*namespaces):
    return {f"namespaces/{name}/policy/poddisruptionbudgets/a.yaml": named("a") for name in namespaces}


@pytest.mark.parametrize(
    ("files", "is_whole"),
    [
        ({**inspected("default", "kube-system", "openshift-etcd"), "version": "openshift/must-gather\n"}, False),
        (inspected("kube-public", "kube-node-lease", "shop"), True),
        ({**inspected("kube-public", "kube-node-lease"), "timestamp": STAMPS.split("\n")[0]}, False),
        (singles("shop"), False),
        (singles("openshift-etcd", "openshift-console"), False),
        (singles("openshift-etcd", "shop"), True),
        (inspection(KIND), True),
        (inspection("pods"), False),
        ({f"all-{KIND}/timestamp": STAMPS}, False),
        (inspection(KIND, STAMPS + STAMPS.split("\n")[0]), False),
        (inspection(KIND, STAMPS * 2), True),
        (inspection(KIND, ""), False),
        (inspection(KIND) | {"failures.txt": f"{KIND} ended with status 1\n"}, False),
        (inspection(KIND) | {"failures.txt": "pods ended with status 1\n"}, True),
    ],
)
def test_a_kind_is_whole_only_on_evidence(tmp_path, files, is_whole):
    assert (write(tmp_path, files).gap(BUDGETS) == "") == is_whole


def ask(api, rule, options=None):
    snapshot = Snapshot(Upgrade.from_json(["4.16.1", "4.17"]), [rule], options or {}, time=api.gather.time)
    return encode(decision(RULES[rule], reader.fill(snapshot, api)).findings)


def test_an_inspection_that_was_cut_short_is_cured_by_the_printed_command(tmp_path):
    files = {"all-nodes/timestamp": STAMPS, "all-nodes/cluster-scoped-resources/core/nodes/a.yaml": named("a")}
    assert write(tmp_path, files).gap("/api/v1/nodes")
    assert write(tmp_path, inspection("nodes", parent="added-2030-01-01T000000Z/")).gap("/api/v1/nodes") == ""


def test_an_error_about_a_related_object_does_not_cost_the_kind(tmp_path):
    kind = "clusteroperators.config.openshift.io"
    files = {f"all-{kind}/{CONFIG}/clusteroperators/dns.yaml": named("dns"), "failures.txt": f"{kind} ended"}
    assert write(tmp_path, files | inspection(kind)).gap("/apis/config.openshift.io/v1/clusteroperators") == ""


API_SERVICES = ("apiregistration.k8s.io", "apiservices")
DEFINITIONS = ("apiextensions.k8s.io", "customresourcedefinitions", "clusterversions.config.openshift.io")


@pytest.mark.parametrize(
    ("files", "is_served"),
    [
        (inspection("nodes"), True),
        (inspection("nodes") | {"api-resources.txt": f"nodes\n{KIND}\n"}, False),
        (inspection("nodes") | {"api-resources.txt": f"nodes\n{KIND}\nvirtualmachineinstances.kubevirt.io\n"}, True),
        (inspection("nodes") | {"api-resources.txt": ""}, True),
        (cluster_scoped(*API_SERVICES, "v1.apps", "v1.policy"), False),
        (cluster_scoped(*API_SERVICES, "v1.apps", "v1.policy", "v1.kubevirt.io"), True),
        (cluster_scoped(*API_SERVICES, "v1.apps.openshift.io"), True),
        (cluster_scoped(*DEFINITIONS), False),
        (
            cluster_scoped(*DEFINITIONS) | {"b/namespaces/a/kubevirt.io/virtualmachineinstances/a.yaml": named("a")},
            True,
        ),
        (cluster_scoped(*DEFINITIONS, "virtualmachineinstances.kubevirt.io"), True),
    ],
)
def test_without_a_discovery_file_other_lists_show_that_a_kind_is_absent(tmp_path, files, is_served):
    found = write(tmp_path, files).gather
    assert [found.serves(Collection.at(path)) for path in (MACHINES, BUDGETS)] == [is_served, True]


@pytest.mark.parametrize(("labels", "statuses"), [({}, []), ({"kubevirt.io/schedulable": "true"}, ["unknown"])])
def test_a_gather_needs_virtual_machines_only_if_a_node_can_run_them(tmp_path, labels, statuses):
    api = write(tmp_path, {"cluster-scoped-resources/core/nodes/a.yaml": {"metadata": {"name": "a", "labels": labels}}})
    assert [finding["status"] for finding in ask(api, "vm_blocks_drain")] == statuses


def test_a_newer_copy_that_has_lost_its_sign_still_replaces_the_older_one(tmp_path):
    path, text = "cluster-scoped-resources/core/nodes/a.yaml", "apiVersion: v1\nmetadata:\n  name: a\nnote: {}\n"
    api = write(tmp_path, {f"1/{path}": text.format("sign"), f"2/{path}": text.format("none")})
    assert [item["note"] for item in api.items("/api/v1/nodes", signs=("sign",))] == ["none"]


def test_an_older_must_gather_lists_its_webhooks_in_a_folder_of_their_own(tmp_path):
    lists = {f"web_hooks/{kind}webhookconfigurations.yaml": {"items": []} for kind in ("mutating", "validating")}
    assert ask(write(tmp_path, inspected("default") | lists), "webhook_unreachable") == []


def test_daemon_sets_are_judged_in_a_gather_that_has_no_roles_or_accounts(tmp_path):
    def listed(path, *items):
        return {f"namespaces/{path}.yaml": {"items": list(items)}}

    files = inspected("openshift-dns") | cluster_scoped("core", "nodes", "a") | cluster_scoped(*DEFINITIONS)
    files |= listed("openshift-dns/apps/daemonsets", {"metadata": {"name": "dns", "namespace": "openshift-dns"}})
    files |= listed("openshift-dns/core/pods") | listed("kube-system/core/configmaps")
    options = {name: option.default for name, option in RULES["daemonset_pods"].options.items()}
    findings = ask(write(tmp_path, files), "daemonset_pods", options)
    assert [finding["object"] for finding in findings if finding["status"] == "open"] == ["openshift-dns/dns"]
    assert any("clusterroles" in finding["summary"] for finding in findings if finding["status"] == "unknown")


def test_a_log_that_was_fetched_without_verifying_the_kubelet_is_found(tmp_path):
    logs = "namespaces/shop/pods/web/app/app/logs"
    api = write(tmp_path, {f"{logs}/current.log": "", f"{logs}/current.insecure.log": "a line"})
    assert api.gather.log("shop", "web", "app", "current").read_text() == "a line"


def test_lists_singles_and_images_are_merged_and_judged_at_the_gathers_own_time(tmp_path):
    def operator(name, since):
        return named(
            name, status={"conditions": [{"type": "Available", "status": "False", "lastTransitionTime": since}]}
        )

    old, blip = (operator("dns", f"2024-05-01T{time}:00Z") for time in ("08:00", "09:59"))
    api = write(
        tmp_path,
        {
            "z-older/timestamp": STAMPS.replace("05-01", "04-01"),
            f"z-older/{CONFIG}/clusteroperators/dns.yaml": old,
            "newer/timestamp": STAMPS,
            f"newer/{CONFIG}/clusteroperators.yaml": {"items": [blip, operator("etcd", "2024-05-01T08:00:00Z")]},
            f"newer/{CONFIG}/clusteroperators/dns.yaml": blip,
            f"newer/{CONFIG}/clusteroperators/empty.yaml": "---\n",
            f"newer/{CONFIG}/clusterversions.yaml": "\ufeffitems:\r\n- metadata: {name: version}\r\n",
        },
    )
    assert api.gather.time == "2024-05-01T10:01:00Z"
    assert [(f["object"], f["status"]) for f in ask(api, "operator_degraded")] == [("dns", "unknown"), ("etcd", "open")]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("items: [", "is not valid YAML"),
        ("a: &a [x]\nitems: [*a]", "has YAML aliases"),
        ("[" * 100_000, "nest"),
        ("just text", "holds no API objects"),
        ({"items": [named("a", spec=[], status={"conditions": [1]})]}, "Could not read nodes: a is malformed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_file_makes_its_rule_unknown(tmp_path, content, told):
    (finding,) = ask(write(tmp_path, {"cluster-scoped-resources/core/nodes.yaml": content}), "node_not_ready")
    assert (finding["status"], told in finding["summary"]) == ("unknown", True)


def test_the_gathers_of_two_clusters_are_not_mixed(tmp_path):
    api = write(
        tmp_path, {f"{c}/{CONFIG}/clusterversions/version.yaml": named("version", spec={"clusterID": c}) for c in "ab"}
    )
    with pytest.raises(InputError, match="several clusters"):
        api.get("/apis/config.openshift.io/v1/clusterversions/version")


def tar_of(path, *entries):
    with tarfile.open(path, "w") as archive:
        for name, link in entries:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname, entry.size = (tarfile.SYMTYPE, link, 0) if link else (tarfile.REGTYPE, "", 2)
            archive.addfile(entry, None if link else io.BytesIO(b"{}"))
    return str(path)


@pytest.mark.parametrize("name", ["../out.yaml", "a/../../out.yaml", "ROOT/out.yaml", "..\\out.yaml"])
def test_an_archive_cannot_write_outside_its_scratch_folder(tmp_path, name):
    name = name.replace("ROOT", str(tmp_path))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, "{}")
    for path in (tar_of(tmp_path / "a.tar", (name, "")), str(tmp_path / "a.zip")):
        with pytest.raises(ValueError, match="leads outside it"):
            opening.opened(path, tmp_path / "scratch", 1)
    assert not (tmp_path / "out.yaml").exists()


def test_links_and_secrets_are_not_unpacked(tmp_path):
    entries = [("namespaces", str(tmp_path)), ("namespaces/out.yaml", ""), ("namespaces/a/core/secrets.yaml", "")]
    opening.opened(tar_of(tmp_path / "a.tar", *entries), tmp_path / "scratch", 1)
    assert [str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.yaml")] == ["scratch/namespaces/out.yaml"]


def test_an_archive_that_is_too_large_or_cut_short_is_refused(tmp_path):
    bomb = tarfile.TarInfo("namespaces/a.yaml")
    bomb.size = 10**12
    whole = tar_of(tmp_path / "whole", ("namespaces/a.yaml", ""), ("namespaces/b.yaml", ""))
    with open(whole, "rb") as file:
        contents = {
            "unpacks to more than 1 MB": bomb.tobuf() + bytes(2048),
            "is larger than 1 MB": bytes(1_000_001),
            "is cut short": file.read(1024),
            "neither a directory nor": b"text",
        }
    for message, content in contents.items():
        (tmp_path / "archive").write_bytes(content)
        with pytest.raises(ValueError, match=message):
            opening.opened(str(tmp_path / "archive"), tmp_path / "scratch", 1)


def test_logs_are_found_in_a_gather_that_is_named_through_a_parent_directory(tmp_path):
    (tmp_path / "beside").mkdir()
    api = write(tmp_path / "beside" / ".." / "gather", {"namespaces/shop/pods/web/app/app/logs/current.log": "a line"})
    assert api.gather.log("shop", "web", "app", "current").read_text() == "a line"
    assert api.gather.log("shop", "../pods/web", "app", "current") is None
