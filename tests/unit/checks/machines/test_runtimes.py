"""The container runtime's configuration, and the pods that depend on it."""

import base64
import gzip
import json
import shlex

import pytest

from lab.cases import CASES, policy, troubles
from lab.cases import configuration as objects
from lab.cases.objects import ADVICE, BLOCKS, LATER, MACHINE, item, pool
from lab.cases.policy import OKD_4_19, OKD_4_20, runtime
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError


def printed_patch(found):
    return json.loads(shlex.split(found["remedy"][found["remedy"].index("oc patch") :])[-1])


def test_the_command_for_stale_finalizers_spares_the_others(one):
    fault = objects.finalizers("gone", "99-worker-generated-containerruntime", "lost")
    steps = printed_patch(one("runtime_config_finalizer", fault, ["4.16.9", "4.17.20"]))
    assert [(step["op"], step["path"][-1], step.get("value")) for step in steps] == [
        ("test", "2", "lost"),
        ("remove", "2", None),
        ("test", "0", "gone"),
        ("remove", "0", None),
    ]


PIN = item("00-override-worker-generated-crio-default-container-runtime", metadata={"labels": {f"{MACHINE}/role": "w"}})


@pytest.mark.parametrize(
    ("pins", "chosen", "effects"),
    [([], "", []), ([PIN], "", ["stalls_update"]), ([], "runc", ["stalls_update"]), ([PIN], "crun", ["advice"])],
)
def test_from_4_18_a_shared_process_namespace_matters_only_on_runc(ask, pins, chosen, effects):
    objects = {
        **CASES["shared_process_namespace"][1],
        "machineconfigs": pins,
        "containerruntimeconfigs": [item("runtime", spec={"containerRuntimeConfig": {"defaultRuntime": chosen}})],
    }
    found = ask("shared_process_namespace", ["4.18.9", "4.19.20"], **objects)["findings"]
    assert [finding["effect"] for finding in found] == effects


MARK = {"configmaps": [item("openshift-machine-config-operator/crio-default-container-runtime")]}


ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "a"}}


@pytest.mark.parametrize(
    ("target", "config", "objects", "blocks"),
    [
        ("4.20.0-okd-scos.17", policy.runtime(), MARK, False),
        ("4.20.0-okd-scos.18", policy.runtime(role="master"), MARK, False),
        ("4.20.0-okd-scos.2", policy.runtime(), MARK, True),
        ("4.20.0-okd-scos.ec.18", policy.runtime(), MARK, True),
        ("4.20", policy.runtime(), MARK, True),
        ("4.21.0-okd-scos.18", policy.runtime(), MARK, True),
        ("4.20.0-okd-scos.17", policy.runtime(), {}, True),
        ("4.20.0-okd-scos.17", policy.runtime(), {"configmaps": ApiError(403, "no")}, True),
        ("4.20.0-okd-scos.17", policy.runtime(name="50-ours"), MARK, True),
        ("4.20.0-okd-scos.17", policy.runtime(role="infra"), MARK, True),
        ("4.20.0-okd-scos.17", policy.runtime(**ARGO), MARK, True),
    ],
)
def test_a_runc_pin_that_the_update_deletes_does_not_block(one, target, config, objects, blocks):
    found = one("runc_pinned", {"machineconfigs": [config], **objects}, [policy.OKD_4_19, target], ["*"])
    assert found["blocking"] == blocks
    assert blocks or (found["effect"], found["changes"]) == ("advice", [])


def pinned(*configs, **more):
    return {"machineconfigs": list(configs or [runtime()]), **more}


def rolling():
    return {"machineconfigpools": [troubles.rolling_pool()]}


@pytest.mark.parametrize(
    ("versions", "objects", "expected"),
    [
        ([OKD_4_19, "4.20"], {}, BLOCKS),
        (["4.18.0-okd-scos.9", OKD_4_20], {}, BLOCKS),
        (["4.18.0-okd-scos.9", OKD_4_19], {}, LATER),
        ([OKD_4_20, "4.21"], rolling(), BLOCKS),
        ([OKD_4_20, "4.21"], pool("worker"), ADVICE),
        (["4.19.19", "4.20.4"], {}, ADVICE),
        (["4.16.9", "4.17"], {}, "not_applicable"),
    ],
)
def test_runc_blocks_only_nodes_that_are_to_boot_okd_4_20(outcome, versions, objects, expected):
    assert outcome("runc_pinned", versions, **pinned(**objects)) == expected


PLAIN = 'default_runtime = "runc"\n'


@pytest.mark.parametrize(
    ("configs", "expected"),
    [
        ([runtime(contents={"source": "data:,default_runtime%20%3D%20%22runc%22"})], BLOCKS),
        (
            [
                runtime(
                    contents={
                        "source": f"data:;base64,{base64.b64encode(gzip.compress(PLAIN.encode())).decode()}",
                        "compression": "gzip",
                    }
                )
            ],
            BLOCKS,
        ),
        ([runtime(contents={"source": "data:,%23 default_runtime = 'runc'"})], "clear"),
        ([runtime(path="/etc/notes")], "clear"),
        ([runtime(), runtime("crun", "00-a", path="/etc/crio/crio.conf.d/99-crun")], "clear"),
        ([runtime(), runtime("crun", "99-z", path="/etc/crio/crio.conf.d/00-crun")], BLOCKS),
        ([runtime(), runtime("crun", "99-master", role="master")], BLOCKS),
        ([runtime(name="50-infra", role="infra"), runtime("crun", "99-worker")], BLOCKS),
    ],
)
def test_the_runtime_is_the_one_that_crio_would_end_up_with(outcome, configs, expected):
    assert outcome("runc_pinned", [OKD_4_19, OKD_4_20], **pinned(*configs)) == expected


def test_a_request_for_runc_is_one_finding_with_or_without_its_machine_config(one, outcome):
    def request(*conditions):
        return [item("keep", *conditions, spec={"containerRuntimeConfig": {"defaultRuntime": "runc"}})]

    versions, owners = [OKD_4_19, OKD_4_20], [{"kind": "ContainerRuntimeConfig", "name": "keep"}]
    for configs in ([], [runtime(name="99-worker-generated-containerruntime", ownerReferences=owners)]):
        found = one("runc_pinned", {"machineconfigs": configs, "containerruntimeconfigs": request()}, versions, ["*"])
        assert (found["blocking"], found["changes"]) == (True, [])
        assert "oc patch containerruntimeconfig keep" in found["remedy"]
    assert outcome("runc_pinned", versions, containerruntimeconfigs=request(condition("Failure", False))) == "clear"


@pytest.mark.parametrize(
    ("versions", "objects", "words"),
    [
        ([OKD_4_19, OKD_4_20], pinned(runtime(name="50-ours")), "oc edit machineconfig 50-ours"),
        ([OKD_4_19, OKD_4_20], pinned(runtime(**ARGO)), "Argo CD would create the object again"),
        ([OKD_4_19, OKD_4_20], pinned(**rolling()), "wait until the pools have finished"),
        ([OKD_4_19, OKD_4_20, OKD_4_20], pinned(), "open its console"),
        (["4.17.0-okd-scos.2", OKD_4_20], pinned(), "once the cluster runs 4.18"),
        (["4.19.19", "4.20.4"], pinned(), "A glob does not approve this fix"),
    ],
)
def test_a_broad_approval_reboots_no_node_where_that_is_not_the_cure(one, versions, objects, words):
    found = one("runc_pinned", objects, versions, ["*"])
    assert (found["changes"], words in found["remedy"]) == ([], True)


def lost_node():
    silent = troubles.since(120, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")
    return pinned(api_nodes=[troubles.node("n1", silent, state="Working", desiredConfig="new")], **rolling())


def test_a_pin_for_a_later_hop_is_not_blamed_for_a_lost_node(diagnose):
    findings = diagnose(["4.18.0-okd-scos.9", OKD_4_20, OKD_4_19], **lost_node())
    assert {"node_not_ready", "runc_pinned"} <= {finding.rule for finding in findings}
