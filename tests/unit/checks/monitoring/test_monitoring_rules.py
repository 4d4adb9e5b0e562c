import json
import random

import pytest
import yaml

from lab.cases.configuration import CLUSTER_CONFIG, USER_CONFIG, monitoring
from lab.cases.explained import cron_jobs
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.model.details import Splice

TO_4_19 = ["4.18.9", "4.19"]
V1 = "prometheusK8s:\n  additionalAlertmanagerConfigs:\n  - apiVersion: {}\n    scheme: https\n"


@pytest.fixture
def fixed(one):
    def text_after(text, versions=TO_4_19):
        (change,) = one("monitoring_config", monitoring(text), versions)["proposed"]
        for splice in change["details"]["splices"]:
            text = Splice(**splice).of(text)
        return text

    return text_after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours.\ngrafana:\n  a: [1]\n# Kept.\nhttp: {}\n", "# Ours.\n# Kept.\nhttp: {}\n"),
        ("http: {}\ngrafana: |\n  é\n\n# Kept.", "http: {}\n\n# Kept."),
        ("http: {}\r\ngrafana:\r\nthanosQuerier: {}\r\n", "http: {}\r\nthanosQuerier: {}\r\n"),
        ("grafana:\n  a: b\n", "{}\n"),
        ("prometheusK8s:\n  baseImage: a\n", "prometheusK8s:\n  {}\n"),
        ('{"grafana": {}, "http": {}, "etcd": 1}', '{"http": {}}'),
        ("http: {noProxy: a}\nhttp: {noProxy: b}\n", "http: {noProxy: b}\n"),
        ("PrometheusK8S:\n  'Retention': 1d\n", "prometheusK8s:\n  'retention': 1d\n"),
        (V1.format('"v1" # Old.'), V1.format('"v2" # Old.')),
        (V1.format("v2").replace("- ", "- old: 1\n    "), V1.format("v2")),
    ],
)
def test_only_the_fault_is_edited(fixed, before, after):
    assert fixed(before) == after


def test_the_settings_that_count_survive_in_any_layout(fixed):
    valid = {
        "enableUserWorkload": False,
        "prometheusK8s": {
            "retention": "a\nb\n",
            "tolerations": [{"key": "a", "effect": "b"}, {}],
            "remoteWrite": [{"url": "https://a", "headers": {"any": "#: é"}}],
        },
        "nodeExporter": {"collectors": {"systemd": {"units": ["a", "b"]}, "ksmd": {}}},
    }
    chance = random.Random(1)

    def spoiled(value):
        if isinstance(value, list):
            return list(map(spoiled, value))
        if not isinstance(value, dict) or "any" in value:
            return value
        pairs = [(key.upper() if chance.random() < 0.2 else key, spoiled(part)) for key, part in value.items()]
        for number in range(chance.randrange(1, 3)):
            junk = chance.choice([None, "a\nb\n", [], [{"a": [1, 2]}], {"a": {"b": None}}])
            pairs.insert(chance.randint(0, len(pairs)), (f"junk{number}", junk))
        return dict(pairs)

    for _ in range(15):
        layout = {"default_flow_style": chance.choice([True, False, None]), "width": chance.choice([20, 200])}
        layout |= {"default_style": chance.choice([None, None, '"', "|"]), "indent": chance.choice([2, 4])}
        text = yaml.safe_dump(spoiled(valid), sort_keys=False, allow_unicode=True, **layout)
        assert yaml.safe_load(fixed(text)) == valid, text


@pytest.mark.parametrize(
    ("text", "versions", "expected"),
    [
        ("grafana: {}", ["4.16.9", "4.17"], ("4.17 to 4.18", False)),
        ("grafana: {}", ["4.17.9", "4.18"], ("4.17 to 4.18", True)),
        ("grafana: {}", ["4.18.9", "4.18.20"], (None, True)),
        ("HTTP: {}", ["4.17.9", "4.18"], ("4.18 to 4.19", False)),
        ("HTTP: {}", TO_4_19, ("4.18 to 4.19", True)),
        ("userWorkload: {}", ["4.17.9", "4.18"], ("4.17 to 4.18", True)),
        (V1.format("v1"), ["4.18.9", "4.18.20"], ("4.18 to 4.19", False)),
        ("grafana: {}", ["5.0.3", "5.0.4"], (None, True)),
        ("nodeExporter: {collectors: {softirqs: {}}}", ["4.22.9", "5.0"], (None, True)),
        ("nodeExporter: {collectors: {interrupts: {enabled: true}}}", ["5.0.3", ""], (None, True)),
    ],
)
def test_a_fault_blocks_from_the_release_that_rejects_it(one, text, versions, expected):
    found = one("monitoring_config", monitoring(text), versions)
    assert (found["hop"], found["blocking"]) == expected


@pytest.mark.parametrize("text", ["", "# Nothing.", "userWorkload: {}", "prometheusK8s: {nodeSelector: {A: a, a: b}}"])
def test_a_valid_text_is_clear(ask, text):
    assert ask("monitoring_config", TO_4_19, **monitoring(text))["state"] == "clear"


@pytest.mark.parametrize("version", ["4.23.1", "5.0.3"])
def test_the_keys_that_are_new_after_4_22_are_valid(ask, version):
    write = "{remoteWrite: [{url: u, messageVersion: V2.0}]}"
    text = f"""
        enableUserWorkload: true
        prometheusK8s: {write}
        kubeStateMetrics:
          additionalResourceLabels: [{{resource: jobs, labels: [team]}}]
        nodeExporter:
          collectors:
            {{interrupts: {{include: [LOC]}}, softirqs: {{}}, zoneinfo: {{}}, dmMultipath: {{}}, nvmeSubsystem: {{}}}}
    """
    assert ask("monitoring_config", [version, ""], **monitoring(text, f"prometheus: {write}"))["state"] == "clear"


def test_a_release_that_was_not_studied_may_have_any_key_but_not_twice(ask, one):
    assert ask("monitoring_config", ["5.9.1", ""], **monitoring("invented: {}"))["state"] == "clear"
    assert one("monitoring_config", monitoring("http: {}\nhttp: {}"), ["5.9.1", ""])["blocking"]


@pytest.mark.parametrize(("target", "blocks"), [("5.1", True), ("5.0.4", False)])
def test_the_adapter_still_blocks_only_a_minor_update_on_5_0(one, target, blocks):
    found = one("monitoring_prometheus_adapter", monitoring("k8sPrometheusAdapter: {}"), ["5.0.3", target])
    assert (found["effect"], found["hop"], found["blocking"]) == ("blocks_minor_update", "5.0 to 5.1", blocks)


def test_the_fix_is_offered_to_an_update_that_is_stuck_on_it(one):
    found = one("monitoring_config", monitoring(V1.format("v1")), ["4.18.17", "4.19.1", "4.19.1"])
    assert (found["effect"], len(found["proposed"])) == ("stalls_update", 1)
    assert "0.16" in found["approvals"][0]["caution"]


@pytest.mark.parametrize(
    "text",
    [
        "common: &all {a: b}\nprometheusK8s: {nodeSelector: *all}",
        "http: {noProxy: a}\nHTTP: {httpProxy: b}",
        '{"http": {"noProxy": "a"}, "http": {"httpProxy": "b"}}',
    ],
)
def test_an_edit_that_could_change_the_meaning_is_left_to_the_user(one, text):
    found = one("monitoring_config", monitoring(text), TO_4_19)
    assert (found["proposed"], found["blocking"]) == ([], True)
    assert "oc edit configmap cluster-monitoring-config -n openshift-monitoring" in found["remedy"]


def test_a_config_map_that_argo_cd_writes_is_left_alone(one):
    objects = monitoring("grafana: {}")
    objects["configmaps"][0]["metadata"]["annotations"] = {"argocd.argoproj.io/tracking-id": "a"}
    found = one("monitoring_config", objects, TO_4_19)
    assert found["proposed"] == []
    assert found["remedy"].startswith("Argo CD is taken to own data.config.yaml, because ")
    assert found["remedy"].endswith("in the object's manifest in Git: In config.yaml, remove grafana.")
    assert found["handover"]["patches"] == []


def test_a_misspelt_key_is_removed_and_never_corrected(one, fixed):
    text = "prometheusK8s: {retension: 1d}"
    assert "If you meant retention" in one("monitoring_config", monitoring(text), TO_4_19)["evidence"][0]
    assert fixed(text) == "prometheusK8s: {}"


@pytest.mark.parametrize(("switch", "expected"), [("true", [USER_CONFIG]), ("false", [])])
def test_the_user_workload_configuration_counts_only_when_enabled(ask, switch, expected):
    objects = monitoring(f"enableUserWorkload: {switch}", "prometheusK8s: {}")
    assert [found["object"] for found in ask("monitoring_config", TO_4_19, **objects)["findings"]] == expected


@pytest.mark.parametrize(
    ("text", "status"),
    [("grafana: {admin: hunter2}\ntelemeterClient: {Token: hunter2}", "open"), ("a: b\nc: [hunter2: : d", "unknown")],
)
def test_no_value_reaches_a_snapshot_or_a_finding(filled, one, text, status):
    found = one("monitoring_config", monitoring(text), TO_4_19)
    assert (found["object"], found["status"]) == (CLUSTER_CONFIG, status)
    assert "hunter2" not in json.dumps(found) + filled("monitoring_config", TO_4_19, **monitoring(text)).dumps()


@pytest.mark.parametrize(("versions", "only_advises"), [(["4.16.9", "4.17"], True), (["4.16.9", "4.18"], False)])
def test_an_unread_configuration_matters_only_on_the_way_to_a_strict_release(ask, versions, only_advises):
    assert ask("monitoring_config", versions, configmaps=ApiError(403, "no"))["only_advises"] == only_advises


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
