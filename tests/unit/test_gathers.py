"""The layouts of a gather, what counts as whole, and hostile archives."""

import io
import json
import tarfile
import zipfile

import pytest

from plugins.plugin_utils.access.offline import gather
from plugins.plugin_utils.access.offline.gather_api import GatherApi
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.rules import RULES

BUDGETS = "/apis/policy/v1/poddisruptionbudgets"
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
        ({"all-poddisruptionbudgets.policy/timestamp": STAMPS}, True),
        ({"all-pods/timestamp": STAMPS}, False),
    ],
)
def test_a_kind_is_whole_only_on_evidence(tmp_path, files, is_whole):
    assert (write(tmp_path, files).gap(BUDGETS) == "") == is_whole


def ask(api, rule):
    snapshot = Snapshot(Upgrade.from_json(["4.16.1", "4.17"]), [rule], time=api.gather.time)
    return encode(decision(RULES[rule], reader.fill(snapshot, api)).findings)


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
            gather.directory_of(path, tmp_path / "scratch", 1)
    assert not (tmp_path / "out.yaml").exists()


def test_links_and_secrets_are_not_unpacked(tmp_path):
    entries = [("namespaces", str(tmp_path)), ("namespaces/out.yaml", ""), ("namespaces/a/core/secrets.yaml", "")]
    gather.directory_of(tar_of(tmp_path / "a.tar", *entries), tmp_path / "scratch", 1)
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
            gather.directory_of(str(tmp_path / "archive"), tmp_path / "scratch", 1)


def test_logs_are_found_in_a_gather_that_is_named_through_a_parent_directory(tmp_path):
    (tmp_path / "beside").mkdir()
    api = write(tmp_path / "beside" / ".." / "gather", {"namespaces/shop/pods/web/app/app/logs/current.log": "a line"})
    assert api.gather.log("shop", "web", "app", "current").read_text() == "a line"
    assert api.gather.log("shop", "../pods/web", "app", "current") is None
