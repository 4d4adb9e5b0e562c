"""Faults and fixes whose exact conditions depend on the release, the platform or the topology."""

import pytest

from lab.cases import CASES, configuration, graphs, platform, policy, supply
from lab.cases.explained import cron_jobs
from lab.cases.objects import PATH, item
from lab.cases.workloads import machine
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.model.details import FieldEdit, Patch
from plugins.plugin_utils.model.findings import Change
from plugins.plugin_utils.model.plans import PLAN, Allowance, PlannedChange

TO_4_19, TO_4_22 = ["4.18.30", "4.19.25"], ["4.21.28", "4.22.9"]
OPT_OUT, CONTROL_PLANE = platform.machine_manager(), platform.machine_manager("controlplanemachinesets", "All")
EVERYTHING = {"remediation_approve": ["*"]}


def boot_images(kind, managers=None, **status):
    cluster = platform.infrastructure(kind)
    cluster["status"]["platformStatus"] |= status
    spec = {} if managers is None else {"managedBootImages": {"machineManagers": managers}}
    return {"infrastructures": [cluster], "machineconfigurations": [platform.machine_configuration(**spec)]}


def written(answer):
    return [value for found in answer["findings"] for change in found["changes"] for value in change["after"].values()]


@pytest.mark.parametrize(
    ("versions", "objects", "expected"),
    [
        (TO_4_19, boot_images("AWS"), [{"machineManagers": []}]),
        (TO_4_19, boot_images("AWS", []), []),
        (TO_4_22, boot_images("VSphere"), [{"machineManagers": [OPT_OUT]}]),
        (TO_4_22, boot_images("VSphere", []), [[OPT_OUT]]),
        (TO_4_22, boot_images("Azure", [CONTROL_PLANE]), [[CONTROL_PLANE, OPT_OUT]]),
        (TO_4_22, boot_images("Azure", [platform.machine_manager(mode="All")]), []),
        (TO_4_22, boot_images("Azure", azure={"cloudName": "AzureStackCloud"}), []),
        (TO_4_22, boot_images("AWS"), []),
    ],
)
def test_each_boot_image_gate_is_lifted_in_its_own_way(ask, versions, objects, expected):
    rule = "boot_images_aws_gcp" if versions == TO_4_19 else "boot_images_azure_vsphere"
    answer = ask(rule, versions, EVERYTHING, **objects)
    assert (answer["state"], written(answer)) == ("found" if expected else "clear", expected)


def test_the_opt_out_of_4_21_is_not_written_earlier(one):
    found = one("boot_images_azure_vsphere", boot_images("Azure"), ["4.20.9", "4.22"], ["*"])
    assert (found["changes"], "once the cluster runs 4.21" in found["remedy"]) == ([], True)


@pytest.mark.parametrize(
    ("rule", "versions", "kind", "is_made"),
    [("boot_images_aws_gcp", TO_4_19, "AWS", False), ("boot_images_azure_vsphere", TO_4_22, "Azure", True)],
)
def test_a_plan_with_the_mode_none_holds_only_where_that_is_the_fix(ask, rule, versions, kind, is_made):
    edit = FieldEdit(("spec", "managedBootImages"), {}, {"value": {"machineManagers": [OPT_OUT]}})
    details = Patch(["/apis/operator.openshift.io/v1/machineconfigurations"], "cluster", "uid", [edit])
    plan = Allowance("id", {rule: {"cluster": [PlannedChange.of(rule, "cluster", Change("fix", "", details)).act]}})
    (found,) = ask(rule, versions, EVERYTHING | {PLAN: encode(plan)}, **boot_images(kind))["findings"]
    assert (bool(found["changes"]), "is not in the plan" in found["remedy"]) == (is_made, not is_made)


PACEMAKERS = {"useExternalEtcdSupport": True, "useUnsupportedUnsafeEtcdContainerRemoval": True}


def etcd(topology, **overrides):
    settings = configuration.settings("Etcd", unsupportedConfigOverrides=overrides)
    return {"etcds": [settings], "infrastructures": [platform.infrastructure("BareMetal", topology)]}


@pytest.mark.parametrize("target", ["4.20.33", "4.21"])
def test_two_nodes_keep_the_overrides_that_etcd_needs(ask, one, target):
    versions, approve = ["4.20.10", target], ["unsupported_overrides:etcd"]
    assert ask("unsupported_overrides", versions, **etcd("DualReplica", **PACEMAKERS))["state"] == "clear"
    found = one("unsupported_overrides", etcd("DualReplica", **PACEMAKERS, quota=1), versions, approve)
    assert (found["changes"], found["proposed"], found["evidence"][0].endswith(": quota.")) == ([], [], True)
    assert one("unsupported_overrides", etcd("HighlyAvailable", **PACEMAKERS), versions, approve)["changes"]
    unread = etcd("DualReplica", **PACEMAKERS) | {"infrastructures": ApiError(403, "no")}
    found = one("unsupported_overrides", unread, versions, approve)
    assert (found["status"], found["changes"]) == ("unknown", [])


@pytest.mark.parametrize(
    ("objects", "target", "is_made"),
    [
        (CASES["unsupported_overrides"][1], "4.21", True),
        (CASES["unsupported_overrides"][1], "4.20.33", False),
        (etcd("HighlyAvailable", quota=1), "4.21", False),
    ],
)
def test_a_glob_removes_only_overrides_that_block_and_never_those_of_etcd(one, objects, target, is_made):
    found = one("unsupported_overrides", objects, ["4.20.10", target], ["unsupported_overrides:*"])
    assert (bool(found["changes"]), bool(found["proposed"])) == (is_made, not is_made)


@pytest.mark.parametrize(
    ("limit", "is_parsed"), [("4.20", True), ("v4.20.0", True), ("4.20.5", False), ("4.20.0-a", False)]
)
def test_olm_takes_no_patch_number_in_a_limit(one, limit, is_parsed):
    found = one("olm_max_version", {"clusterserviceversions": [supply.csv("db", limit=limit)]}, ["4.18.9", "4.19"])
    assert (found["blocking"], "cannot parse" in found["summary"]) == (not is_parsed, not is_parsed)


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


@pytest.mark.parametrize(
    ("versions", "zone", "blocks"),
    [
        (["4.21.23", "4.22.7"], "Europe/Oslo", True),
        (["4.21.23", "4.22.7"], "Etc/UTC", True),
        (["4.20.28", "4.20.31"], "Europe/Oslo", True),
        (["4.20.32", "4.21.24"], "Europe/Oslo", True),
        (["4.21.23", "4.22.7"], "UTC", False),
        (["4.20.29", "4.20.31"], "Europe/Oslo", False),
        (["4.21.26", "4.22.7"], "Europe/Oslo", False),
        (["4.22.3", "4.22.7"], "Europe/Oslo", False),
    ],
)
def test_a_time_zone_blocks_only_an_update_that_brings_the_crash(ask, versions, zone, blocks):
    findings = ask("cronjob_time_zone", versions, **cron_jobs("report", timeZone=zone))["findings"]
    assert [found["blocking"] for found in findings] == [True] * blocks


def test_short_names_do_not_block_between_two_releases_that_refuse_them(ask):
    assert ask("short_image_names", ["4.21.0", "4.21.1"], **CASES["short_image_names"][1])["findings"] == []


@pytest.mark.parametrize(("owner", "state"), [("aro.openshift.io/v1alpha1", "clear"), ("acme.example/v1", "found")])
def test_aro_pauses_its_own_health_check(ask, owner, state):
    check = platform.health_check("Ready")
    check["metadata"]["ownerReferences"] = [{"apiVersion": owner, "kind": "Cluster", "name": "cluster"}]
    assert ask("machine_health_check", PATH, machinehealthchecks=[check])["state"] == state


@pytest.mark.parametrize("namespace", ["openshift-frr-k8s", "openshift-kuryr"])
def test_a_quota_is_found_where_only_some_clusters_run_the_platform(one, namespace):
    quota = policy.quota({"limits.memory": "8Gi"}, key=f"{namespace}/cap")
    objects = {"resourcequotas": [quota], "deployments": [policy.workload(f"{namespace}/main")]}
    assert one("platform_quota", objects)["blocking"]


@pytest.mark.parametrize(
    ("version", "is_checked"),
    [
        (graphs.cluster_version("4.16.9", "", unreachable="NoChannel"), False),
        (graphs.cluster_version("4.16.9", "stable-4.16", "4.16.10"), False),
        (graphs.cluster_version("4.16.9", "stable-4.17", "4.17.5"), True),
    ],
)
@pytest.mark.parametrize("target", ["4.17", "4.17.5", "4.18"])
def test_known_risks_are_clear_only_if_something_lists_the_update(ask, version, is_checked, target):
    answer = ask("known_risk", ["4.16.9", target], clusterversions=[version])
    assert (answer["state"] == "clear", "were not checked" in str(answer["notes"])) == (is_checked, not is_checked)


@pytest.mark.parametrize(("release", "after"), [("4.10", []), ("4.11", ["None"]), ("4.14", ["LiveMigrateIfPossible"])])
def test_a_virtual_machine_gets_only_a_strategy_that_its_release_knows(one, release, after):
    objects = machine() | configuration.definition(evictionStrategy="LiveMigrate")
    (change,) = one("vm_blocks_drain", objects, [f"{release}.9", "4.16"])["proposed"]
    assert (list(change["before"].values()), list(change["after"].values())) == (["LiveMigrate"], after)
