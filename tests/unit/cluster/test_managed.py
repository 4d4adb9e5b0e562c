"""Hosted clusters, ROSA, OSD and ARO: how they are told, and that their owners can follow every remedy."""

import re
from copy import deepcopy

import pytest

from lab.cases import CASES
from lab.cases.objects import PATH, item, version
from lab.gates import condition
from lab.playbooks import VALIDATOR
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.cluster import chores, managed
from plugins.plugin_utils.cluster.managed import Service
from plugins.plugin_utils.journal.events import Decided, Opened, Recognised
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import fleet, full_summary, markdown, short_summary
from plugins.plugin_utils.verdict import assessment

WEBHOOKS = "validatingwebhookconfigurations"
GUARD = {WEBHOOKS: [item("sre-regular-user-validation", webhooks=[])]}
ARO = {"clusteroperators": [item("aro", condition("Available", True))]}


def infrastructure(platform="AWS", topology="HighlyAvailable", **tags):
    listed = [{"key": f"red-hat-{key}", "value": value} for key, value in tags.items()]
    status = {"controlPlaneTopology": topology, "platformStatus": {"type": platform, "aws": {"resourceTags": listed}}}
    return {"infrastructures": [item("cluster", status=status)]}


HOSTED = infrastructure(topology="External")
SIGNS = {"hosted": HOSTED, "rosa": GUARD, "rosa_hosted": GUARD | HOSTED, "aro": ARO | infrastructure("Azure")}


@pytest.fixture
def reported(filled, canned):
    def report(rule, objects, signs, versions=None):
        objects = deepcopy(objects)
        for plural, items in signs.items():
            is_added = plural != "infrastructures" and isinstance(items, list)
            objects[plural] = [*objects.get(plural, ()), *items] if is_added else items
        snapshot = filled(rule, versions or (*CASES[rule][3:], PATH)[0], **objects)
        reader.fill(snapshot, canned(**objects), [*managed.READS, managed.OPERATORS])
        session = Session(
            "c", Access("oc", "", "", True, 1), "https://c.invalid", "id", snapshot.upgrade, [], [], [], {}
        )
        events = [Opened("c", "", session, {rule: "unknown"}), Decided([decision(RULES[rule], snapshot)])]
        made = assessment.report([[*events, Recognised(managed.service_of(snapshot))]], ASSESS, check_mode=False)
        VALIDATOR.validate(encode(made))
        return made

    return report


@pytest.mark.parametrize(
    ("signs", "words"),
    [
        (infrastructure(), ""),
        (infrastructure(clustertype="rosa"), ""),
        (infrastructure("Azure"), ""),
        ({WEBHOOKS: ApiError(403, "no"), "infrastructures": ApiError(403, "no")}, ""),
        (infrastructure(managed="true", clustertype="rosa"), " on ROSA"),
        (infrastructure(managed="true", clustertype="osd") | GUARD, " on OSD"),
        (infrastructure("GCP") | GUARD, " on OSD"),
        (infrastructure() | GUARD, " on ROSA or OSD"),
        (HOSTED, " with a hosted control plane"),
        (HOSTED | GUARD, " on ROSA with a hosted control plane"),
        (SIGNS["aro"], " on ARO"),
    ],
)
def test_the_headline_says_who_runs_the_cluster(reported, signs, words):
    report = reported("rhel_workers", {}, signs)
    assert f"4.16.9 to 4.20{words}: READY" in short_summary.render(report.clusters[0], ASSESS).splitlines()[0]
    assert f"OpenShift upgrade{words}. " in markdown.render(report)
    assert fleet.versions(report.clusters[0]).endswith(")") == bool(words)


def test_a_hosted_control_plane_is_not_checked_and_the_cluster_can_still_be_ready(reported):
    (cluster,) = reported("rhel_workers", {}, HOSTED).clusters
    assert (cluster.verdict, [entry.cause for entry in cluster.not_checked]) == ("ready", ["hosted"])
    assert "Not checked: The control plane is hosted" in short_summary.render(cluster, ASSESS)
    assert "[not checked] The control plane is hosted" in full_summary.render(cluster, ASSESS)
    assert "spec.release.image of the HostedCluster" in cluster.next[0].text
    assert reported("rhel_workers", {}, GUARD).clusters[0].not_checked == []


REFUSED_IF_HOSTED = r"adm upgrade (channel|--)|(edit|patch) (images|prox|machineconfig|containerruntime|nodes\.config)"
ON_A_NODE = r"oc debug|journalctl|adm drain"
RED_HATS = r"prox|kubeapi|.* -n openshift-(?!user-|ingress-operator)"
REFUSED_ON_ROSA = rf"adm upgrade (channel|--)|{ON_A_NODE}|(edit|patch|delete) ({RED_HATS})"
REFUSED = {
    "hosted": REFUSED_IF_HOSTED,
    "rosa": f"{REFUSED_ON_ROSA}|ccoctl",
    "rosa_hosted": f"{REFUSED_IF_HOSTED}|{REFUSED_ON_ROSA}|ccoctl|on the management cluster",
    "aro": f"{ON_A_NODE}|ccoctl",
}


@pytest.mark.parametrize("service", SIGNS)
def test_no_rule_sends_the_owner_where_the_provider_refuses(reported, service):
    def refused(signs):
        found = (f for rule, case in CASES.items() for f in reported(rule, case[1], signs).clusters[0].findings)
        return [f.remedy for f in found if re.search(REFUSED[service], f.remedy) or not (f.remedy or f.changes)]

    assert refused({}), "On an ordinary cluster, some rules do ask for that."
    assert refused(SIGNS[service]) == []


@pytest.mark.parametrize(
    ("line", "hosted", "rosa", "aro"),
    [
        ("oc adm upgrade", "", "", ""),
        ("oc adm upgrade channel stable-4.19", "spec.channel of the HostedCluster to stable-4.19", "Manager", ""),
        ("oc adm upgrade --clear", "put the present release back", "cancel the update", ""),
        ("oc adm upgrade --allow-explicit-upgrade --to-image=a", "spec.release.image", "Schedule", ""),
        ("oc edit proxies.config.openshift.io cluster", "spec.configuration.proxy", "the Proxy", ""),
        ("oc edit images.config.openshift.io cluster", "spec.configuration.image", "", ""),
        ("oc patch networks.operator.openshift.io/cluster -p {}", "", "", ""),
        ("oc delete machineconfig mine", "spec.config of their NodePool", "", ""),
        ("oc debug node/a --to-namespace=default -- chroot /host ls", "", "support case", "Azure portal"),
        ("oc adm uncordon a", "", "", ""),
        ("oc scale deployment dns-operator -n openshift-dns-operator --replicas=1", "", "the namespace", ""),
        ("oc logs deployment/a -n openshift-cluster-version", "management cluster", "", ""),
        ("oc edit configmap user-workload-monitoring-config -n openshift-user-workload-monitoring", "", "", ""),
        ("oc delete pod proxy -n default", "", "", ""),
        ("oc set data secret/pull-secret -n openshift-config --from-file=a", "spec.pullSecret", "the namespace", ""),
        ("oc delete pods -n openshift-operator-lifecycle-manager -l a=b", "management cluster", "the namespace", ""),
        ("oc edit ingresscontroller default -n openshift-ingress-operator", "", "", ""),
        ("virtctl stop a -n vms", "", "", ""),
    ],
)
def test_a_command_is_known_by_its_arguments(line, hosted, rosa, aro):
    for service, words in ((Service(None, True), hosted), (Service("ROSA"), rosa), (Service("ARO"), aro)):
        said = service.words_for(chores.of_command(line.split()))
        assert (words in said, bool(said)) == (True, bool(words))


def test_each_rule_that_a_chore_names_exists():
    assert [rule for chore in chores.CHORES for rule in chore.rules if rule not in RULES] == []


def test_a_hosted_cluster_gets_its_registries_changed_in_the_hosted_cluster(reported):
    (finding,) = reported("registry_policy", CASES["registry_policy"][1], HOSTED).clusters[0].findings
    assert (finding.blocking, finding.changes, finding.commands) == (True, [], [])
    assert finding.remedy.count("spec.configuration.image of the HostedCluster") == 1
    assert "ocp-v4.0-art-dev" in finding.remedy


@pytest.mark.parametrize(("service", "words"), [("aro", "--upgradeable-to"), ("rosa", "OpenShift Cluster Manager")])
def test_the_provider_writes_the_credentials_annotation(reported, service, words):
    operator = item("cloud-credential", condition("Upgradeable", False, "MissingUpgradeableAnnotation"))
    objects = CASES["cloud_credentials"][1] | {"clusteroperators": [operator]}
    (cluster,) = reported("cloud_credentials", objects, SIGNS[service]).clusters
    assert [(f.blocking, f.changes, f.remedy.count(words)) for f in cluster.findings] == [(True, [], 1)]
    assert cluster.notes == []


def test_a_hosted_cluster_needs_no_channel(reported):
    objects = version(condition("RetrievedUpdates", False, "NoChannel"))
    ordinary, hosted = (
        reported("target_not_offered", objects, s, ["4.18.9", "4.19.3"]).clusters[0] for s in ({}, HOSTED)
    )
    assert (ordinary.verdict, hosted.verdict) == ("unknown", "ready")
    assert "spec.channel of the HostedCluster" in hosted.notes[0]


def test_on_rosa_the_channel_is_chosen_in_cluster_manager_and_does_not_block(reported):
    (cluster,) = reported("target_not_offered", CASES["target_not_offered"][1], GUARD).clusters
    assert [(f.effect, f.commands, "Cluster Manager" in f.remedy) for f in cluster.findings] == [("advice", [], True)]
