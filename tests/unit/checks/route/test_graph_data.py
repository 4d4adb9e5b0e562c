import json
import os
import shutil
from collections import Counter

import pytest

from lab import upstream
from plugins.plugin_utils.checks.route.graph_data import GRAPH_DATA
from plugins.plugin_utils.inputs import graph_data

ALWAYS = [{"type": "Always"}]
QUERY = [{"type": "Future"}, {"type": "PromQL", "promql": {"promql": "group(a)\nor\n0 * group(b)\n"}}]
RISKS = [
    {"to": "4.17.2", "from": "4[.]16[.].*", "name": "Slow", "message": "It is slow.", "matchingRules": ALWAYS},
    {"to": "4.17.3", "from": "4[.]16[.].*", "name": "Slow", "fixedIn": "4.17.10", "matchingRules": ALWAYS},
    {"to": "4.17.2", "from": "16[.]9", "name": "Metal", "matchingRules": QUERY},
    {"to": "4.17.2", "from": "^16[.]9", "name": "Anchored", "matchingRules": ALWAYS},
    {"to": "4.17.2", "from": ".*[+]arm64", "name": "Arm", "matchingRules": ALWAYS},
    {"to": "4.17.2+s390x", "from": ".*"},
    {"to": "4.17.20", "from": ".*", "name": "Other", "matchingRules": ALWAYS},
]


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data" / "blocked-edges"
    folder.mkdir(parents=True)
    for number, risk in enumerate(RISKS):
        (folder / f"{number}.yaml").write_text(json.dumps(risk))
        os.utime(folder / f"{number}.yaml", (1714564800, 1714564800))
    return folder.parent


@pytest.fixture
def risks(ask):
    def decide(data, versions, architecture="amd64", **status):
        accepted = {"type": "ReleaseAccepted", "message": f'Payload loaded architecture="{architecture}"'}
        version = {"metadata": {"name": "version"}, "status": {"conditions": [accepted], **status}}
        answer = ask("known_risk", versions, {GRAPH_DATA: graph_data.located(str(data))}, clusterversions=[version])
        return {finding["object"]: finding for finding in answer["findings"]}, answer["notes"]

    return decide


@pytest.mark.parametrize("form", ["directory", "gztar", "zip"])
def test_the_risks_of_this_source_target_and_architecture(risks, data, tmp_path, form):
    source = data if form == "directory" else shutil.make_archive(tmp_path / "copy", form, tmp_path, "data")
    found, (age,) = risks(source, ["4.16.9", "4.17.2"])
    assert {key: finding["status"] for key, finding in found.items()} == {
        "4.17.2/Slow": "open",
        "4.17.2/Metal": "unknown",
    }
    assert found["4.17.2/Slow"]["remedy"].startswith("The risk is first fixed in 4.17.10.")
    assert "may apply" in found["4.17.2/Metal"]["summary"]
    assert found["4.17.2/Metal"]["evidence"][1].endswith("group(a) or 0 * group(b)")
    assert age.endswith("days old: its files last changed on 2024-05-01.")


def kinds_in(data):
    return Counter(next((matcher.type for matcher in entry.risk.matchers), "Dropped") for entry in data.risks)


def test_near_misses_and_dropped_edges(risks, data):
    assert risks(data, ["4.16.9", "4.17.10"])[0] == risks(data, ["4.17.1", "4.17.2"])[0] == {}
    assert list(risks(data, ["4.17.1", "4.17.2"], "arm64")[0]) == ["4.17.2/Arm"]
    assert "withdrawn from the update graph" in risks(data, ["4.17.1", "4.17.2"], "s390x")[0]["4.17.2"]["summary"]


def test_a_vague_target_or_one_that_the_data_does_not_know_is_unknown(risks, data):
    assert risks(data, ["4.16.9", "4.17"])[0]["4.17"]["evidence"] == ["4.17.20, 4.17.3, 4.17.2"]
    assert risks(data, ["4.17.9", "4.18.1"])[0]["4.18"]["status"] == "unknown"


def test_a_query_that_the_cluster_has_evaluated_is_not_asked_again(risks, data):
    update = {"release": {"version": "4.17.2"}, "risks": [{"name": "Metal"}]}
    update["conditions"] = [{"type": "Recommended", "status": "True"}]
    assert list(risks(data, ["4.16.9", "4.17.2"], conditionalUpdates=[update])[0]) == ["4.17.2/Slow"]


def test_openshifts_risks_are_not_okds(risks, data):
    found, (note,) = risks(data, ["4.16.0-okd-scos.1", "4.17"])
    assert (found, "OKD" in note) == ({}, True)


def test_a_damaged_file_is_named(risks, data):
    (data / "blocked-edges" / "bad.yaml").write_text("to: 4.17.2\nfrom: '('\n")
    assert "has bad.yaml, which lacks a valid" in risks(data, ["4.16.9", "4.17.2"])[0]["cluster"]["summary"]


def test_an_archive_laid_out_and_written_as_the_repository_is(risks, tmp_path):
    head = "# Added by the release team.\nto: {to}\nfrom: ^4[.]15[.].*\nurl: https://tracker.lab.invalid/{n}\n"
    told = (
        "name: Risk{n}\nmessage: |-\n  Nodes can stall: see the link.\n\n  Only caf\u00e9s are hit.\nmatchingRules:\n"
    )
    query = '- type: PromQL\n  promql:\n    promql: |\n      group(up{{job=~"a|b"}})\n      or\n      0 * group(up)\n'
    shapes = [head + told + query, head + told + query + "- type: Always\n", head + told + "- type: Always\n", head]
    files = {f"blocked-edges/4.16.{n}-Risk{n}.yaml": shapes[n % 4].format(to=f"4.16.{n}", n=n) for n in range(200)}
    files |= {
        "blocked-edges/4.3.7.yaml": "to: 4.3.7\nfrom: .*\\+ppc64le\n# The other architectures are not affected.\n",
        "blocked-edges/4.17.0-rc.1.yaml": "to: 4.17.0-rc.1\nfrom: .*\n",
        "blocked-edges/OWNERS": "approvers: []\n",
        "channels/stable-4.16.yaml": "name: stable-4.16\nversions:\n- 4.16.0\n",
    }
    for name, text in files.items():
        (path := tmp_path / "graph-data-main" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    archive = shutil.make_archive(tmp_path / "copy", "gztar", tmp_path, "graph-data-main")
    data = graph_data.load(archive)
    assert data.releases == ["4.16.0"]
    assert kinds_in(data) == {"PromQL": 100, "Always": 50, "Dropped": 52}
    assert list(risks(archive, ["4.15.3", "4.16.10"])[0]) == ["4.16.10/Risk10"]
    assert "4.3.7" in risks(archive, ["4.3.6", "4.3.7"], "ppc64le")[0]
    assert "4.3.7" not in risks(archive, ["4.3.6", "4.3.7"])[0]


@upstream.needed
def test_all_the_real_files_load(risks):
    archive = upstream.DIRECTORY / "cincinnati-graph-data.tar.gz"
    data = graph_data.load(str(archive))
    assert kinds_in(data) == {"PromQL": 1023, "Always": 578, "Dropped": 116}
    assert "4.3.29" in risks(archive, ["4.3.28", "4.3.29"], "s390x")[0]
    assert "4.3.29" not in risks(archive, ["4.3.28", "4.3.29"])[0]
