"""A user's own rules: their files, and what they find and offer."""

import json
import re

import pytest
import yaml

from lab.playbooks import ROOT, VALIDATOR
from plugins.plugin_utils.access.live.client import Access
from plugins.plugin_utils.base.codec import encode
from plugins.plugin_utils.base.errors import ApiError, InputError
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import DECLARED
from plugins.plugin_utils.declared import parser
from plugins.plugin_utils.inputs import own_rules
from plugins.plugin_utils.inputs.settings import Settings
from plugins.plugin_utils.journal.events import Decided, Opened
from plugins.plugin_utils.journal.session import Session
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.playbooks import ASSESS
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.model.variables import Variables
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import full_summary, junit, markdown, page
from plugins.plugin_utils.verdict import assessment

PAGE = (ROOT / "docs" / "own-rules.md").read_text()
EXAMPLE = re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1]
(RULE,) = yaml.safe_load(EXAMPLE)
VERSION = {"metadata": {"name": "version"}, "status": {"history": [{"state": "Completed", "version": "4.16.9"}]}}


def settings(undoes=False, **given):
    return Settings.read(Variables(given.get), on_master=False, undoes=undoes)


def exporter(name="exporter", metadata=None, **spec):
    return {"metadata": {"name": name, "namespace": "acme", **(metadata or {})}, "spec": spec}


def changed(**keys):
    """None takes a key out."""
    return {key: value for key, value in (RULE | keys).items() if value is not None}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="acme.yml"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        content = yaml.safe_dump(content) if isinstance(content, list | dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


@pytest.fixture
def assess(saved, canned):
    """From the file to the report. It keeps the report, the snapshot's text and what was asked of the server."""

    def cluster(rule=RULE, versions=("4.16.9", "4.17"), variables=None, time="2026-01-01T00:00:00Z", **objects):
        given = {"remediation_rules": saved([rule]), "remediation_only": rule["id"]} | (variables or {})
        read, upgrade = settings(**given), Upgrade.from_json(list(versions))
        access = Access("oc", "", "", named=True, timeout=1)
        session = Session("c", access, "https://lab.invalid", "id", upgrade, read.selected, [], [], read.options)
        api = canned(clusterversions=[VERSION], **objects)
        cluster.stored = reader.fill(Snapshot(upgrade, session.applicable, read.options, time=time), api).dumps()
        answers = [decision(session.rules[name], Snapshot.loads(cluster.stored)) for name in session.applicable]
        events = [Opened("c", "", session, dict.fromkeys(read.selected, "not_applicable")), Decided(answers)]
        cluster.report, cluster.asked = assessment.report([events], ASSESS, check_mode=False), api.asked
        VALIDATOR.validate(encode(cluster.report))
        return cluster.report.clusters[0]

    return cluster


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE.encode("utf-16"),
        f"# Gr\xfc\xdfe\n{EXAMPLE}".encode("latin-1"),
        f"---\n{EXAMPLE}---\n",
        json.dumps([RULE], indent="\t"),
        {"format": 1, "rules": [RULE]},
        EXAMPLE.replace("true", "yes").replace("stalls_update", "Stalls_Update"),
    ],
)
def test_a_file_is_read_however_it_was_saved(saved, content):
    assert own_rules.load(saved(content)) == own_rules.load(saved(EXAMPLE))


def test_a_directory_gives_each_rule_once_and_leaves_other_files_alone(saved, tmp_path):
    first = saved([changed(id="a")], "rules/a.yml")
    saved(yaml.safe_dump_all([[changed(id="b")], [changed(id="c")]]), "rules/team one/B.YAML")
    for name in ("README.md", "a.yml~", ".#a.yml", "..data/a.yml"):
        saved("{", f"rules/{name}")
    (tmp_path / "rules" / "loop").symlink_to(tmp_path / "rules")
    assert [rule["id"] for rule in own_rules.load(f"{tmp_path}/rules, {first}")] == ["a", "b", "c"]


@pytest.mark.parametrize("file", DECLARED, ids=lambda file: file.parent.name)
def test_the_built_in_examples_work_as_a_users_own(saved, file):
    text, count = re.subn(r"(?m)^([ -]+id: )", r"\1acme_", file.read_text())
    assert len(own_rules.load(saved(text))) == count > 0


def test_the_docs_have_every_key():
    assert [key for key in (*parser.RULE_KEYS, *parser.FIX_KEYS) if f"`{key}`" not in PAGE] == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"when": None}, "when is missing"),
        ({"effect": None}, "effect is missing"),
        ({"effect": "stalls"}, "effect is stalls, which is not one of"),
        ({"namspace": "a"}, "namspace is unknown (did you mean namespace?)"),
        ({"kind": "Deployment"}, "kind is unknown (did you mean resource?)"),
        ({"resource": "Deployment"}, "resource is Deployment, which is not a plural"),
        ({"resource": "pods/exec"}, "resource is pods/exec"),
        ({"resource": "secrets"}, "resource is secrets. They hold credentials"),
        ({"api_version": "../v1"}, "api_version is ../v1"),
        ({"namespace": "a/secrets?"}, "namespace is a/secrets?"),
        ({"label_selector": "a in (b"}, "label_selector"),
        ({"since": 4.2}, "since was typed as a number"),
        ({"since": "4.18", "until": "4.16"}, "until is earlier than since"),
        ({"when": "item.spec.replicas >"}, "when is not valid Jinja"),
        ({"when": "{{ true }}"}, "when is an expression already"),
        ({"when": "lookup('env', 'HOME') == ''"}, "when uses lookup"),
        ({"when": "item | defualt(1)"}, "when uses the unknown filter defualt (did you mean default?)"),
        ({"when": "version > 4.20"}, "when compares a version with a number"),
        ({"summary": "{% include 'a' %}"}, "summary has a {% statement %}"),
        ({"source": "javascript:a"}, "source is javascript:a"),
        ({"symptom_of": "pool_pased"}, "symptom_of names the unknown rule pool_pased (did you mean pool_paused?)"),
        ({"fix": {"temporary": True}}, "fix has none of set"),
        ({"fix": {"set": {"spec.replicas": 0}}}, "fix.set.spec.replicas is a path"),
        ({"fix": {"set": {"status": {"a": 0}}}}, "fix.set.status cannot be written"),
        ({"fix": {"set": {"metadata": {"finalizers": None}}}}, "fix.set.metadata.finalizers cannot be written"),
        ({"fix": {"set": {"spec": {"a": 0}}, "temporary": "maybe"}}, "fix.temporary is neither true nor false"),
    ],
)
def test_a_mistake_names_its_file_its_rule_and_its_key(saved, keys, message):
    path = saved([changed(id="acme_first"), changed(**keys)])
    with pytest.raises(InputError) as error:
        settings(remediation_rules=path)
    assert f"names {path}, in which the rule acme_exporter has a mistake: the key {message}" in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Nothing yet.\n", "there is no list of rules"),
        ({"format": 2, "rules": []}, "is 2, and this release reads format 1"),
        ([changed(id="pool_paused")], "is taken by a built-in rule"),
        ([RULE, changed()], "is taken by another rule, in"),
        (["acme"], "the rule number 1 has a mistake: it is not a mapping"),
        (EXAMPLE + EXAMPLE.replace("- id", "  id"), "the key id is there a second time, on line 14"),
        (json.dumps([RULE]).replace('"when"', '"when": false, "when"'), "the key when is there a second time"),
        (EXAMPLE.replace("item.spec.replicas > 0", "{{ item.a }}"), "the key when starts with {{, on line 7"),
        (EXAMPLE.replace("  effect", "\teffect"), "is not valid YAML"),
        (EXAMPLE.replace("lock", "l\xf6ck").encode("latin-1"), "line 9 is not UTF-8"),
        ("- !!python/object/apply:builtins.len [[]]", "is not valid YAML"),
        ("- &a [*a]", "more than 100000 values"),
        ("- &a0 [x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)), "more than 100000 values"),
        ("- " * 100_000, "is nested too deeply"),
        ("[" * 100_000, "nest"),  # A new libyaml refuses this itself.
        ("#" * 1_000_001, "is larger than 1 MB"),
        ([changed(id=f"acme_{number}") for number in range(501)], "more than 500 rules"),
    ],
    ids=lambda value: "" if not isinstance(value, str) else value[:30],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(saved, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        settings(remediation_rules=saved(content))


def test_a_value_that_leads_to_no_rule_is_refused(tmp_path):
    for value, message in ((tmp_path / "gone", "No such file"), (tmp_path, "has no file"), ([RULE], "the paths")):
        with pytest.raises(InputError, match=message):
            settings(remediation_rules=value if isinstance(value, list) else str(value))


def test_only_restore_takes_the_id_of_a_rule_that_it_does_not_have(saved):
    waiver = {"rule": "acme_exporter", "object": "*", "reason": "Agreed", "expiry": "2999-01-01"}
    for given in ({"remediation_skip": "acme_exporter"}, {"remediation_waivers": [waiver]}):
        with pytest.raises(InputError, match="name its file in remediation_rules"):
            settings(**given)
        assert "acme_exporter" not in settings(undoes=True, **given).selected
    path = saved(EXAMPLE)
    assert "acme_exporter" in settings(remediation_rules=path).selected
    assert "acme_exporter" not in settings(remediation_rules=path, remediation_skip="acme_exporter").selected


def test_a_condition_that_fails_is_unknown_for_that_object_alone_and_can_be_waived(assess):
    objects = [exporter("idle", replicas=0), exporter("odd"), exporter("busy", replicas=1)]
    cluster = assess(changed(name=None), deployments=objects)
    assert {f.object: f.status for f in cluster.findings} == {"acme/odd": "unknown", "acme/busy": "open"}
    assert assess(changed(name=None), deployments=objects[:2]).verdict == "unknown"
    waiver = {"rule": "acme_exporter", "object": "acme/odd", "reason": "Agreed", "expiry": "2999-01-01"}
    waived = assess(changed(name=None), variables={"remediation_waivers": [waiver]}, deployments=objects[:2])
    assert waived.verdict == "ready"


def test_a_resource_that_the_cluster_lacks_is_unknown_unless_it_is_optional(assess):
    assert assess(deployments=ApiError(404, "not found")).verdict == "unknown"
    assert assess(changed(optional=True), deployments=ApiError(404, "not found")).verdict == "ready"
    assert "had nothing to check" in assess(deployments=[exporter("other", replicas=1)]).notes[0]


def test_a_forbidden_read_is_not_said_to_be_cured_by_the_shipped_role(assess):
    cluster = assess(deployments=ApiError(403, "forbidden"))
    (entry,) = cluster.not_checked
    assert (cluster.verdict, entry.command, "list deployments.apps" in entry.remedy) == ("unknown", None, True)


@pytest.mark.parametrize(
    "keys",
    [
        {"since": "4.17"},
        {"until": "4.15"},
        {"target_since": "4.18"},
        {"gate": "4.15"},
        {"product": "okd"},
        {"targets": [{"from": "4.19.12", "fixed_in": "4.19.14"}]},
    ],
    ids=str,
)
def test_a_rule_that_does_not_apply_reads_nothing(assess, keys):
    cluster = assess(changed(**keys), deployments=[exporter(replicas=1)])
    assert (cluster.rules["acme_exporter"], assess.asked) == ("not_applicable", set())


def test_a_rule_for_another_platform_does_not_read_its_resource(assess):
    infrastructure = {"metadata": {"name": "cluster"}, "status": {"platformStatus": {"type": "GCP"}}}
    for platform, is_read in (("aws", False), ("gcp", True)):
        cluster = assess(
            changed(platforms=platform), deployments=[exporter(replicas=1)], infrastructures=[infrastructure]
        )
        assert (bool(cluster.findings), any(p.resource == "deployments" for p in assess.asked)) == (is_read, is_read)


def test_a_fault_of_a_later_hop_is_listed_once_and_neither_blocks_nor_is_fixed(assess):
    objects = [exporter(name, replicas=1) for name in "ab"]
    cluster = assess(changed(name=None, gate="4.19"), variables={"remediation_approve": "*"}, deployments=objects)
    assert (cluster.verdict, [(f.later, f.changes) for f in cluster.findings]) == ("ready", [(True, [])] * 2)
    text = full_summary.render(cluster, ASSESS)
    assert (text.count("holds a lock"), text.count("Later:")) == (1, 1)


@pytest.mark.parametrize(
    ("fix", "before", "after"),
    [
        ({"set": {"spec": {"replicas": None}}}, {"spec.replicas": 1}, {}),
        ({"set": {"spec": {"replicas": 1, "a": {"b": 1, "c": None}}}}, {}, {"spec.a": {"b": 1}}),
        ({"set": {"spec": {"list": ["z"]}}}, {"spec.list": ["x", "y"]}, {"spec.list": ["z"]}),
        ({"set": {"spec": {"list": ["y", "x"]}}}, {"spec.list": ["x", "y"]}, {"spec.list": ["y", "x"]}),
        ({"set": {"spec": {"emptyDir": {}}}}, {}, {"spec.emptyDir": {}}),
        ({"set": {"spec": {"replicas": 0, "a": {"b": None}}}}, {"spec.replicas": 1}, {"spec.replicas": 0}),
        ({"remove": {"spec": {"list": ["x"]}}}, {"spec.list": ["x", "y"]}, {"spec.list": ["y"]}),
        ({"set": {"metadata": {"labels": {"a": "{{ 1 }}"}}}}, {}, {"metadata.labels.a": "{{ 1 }}"}),
    ],
)
def test_a_fix_is_a_merge_patch_of_just_the_fields_that_differ(assess, fix, before, after):
    (finding,) = assess(changed(fix=fix), deployments=[exporter(replicas=1, list=["x", "y"])]).findings
    assert [(change.status, change.before, change.after) for change in finding.changes] == [("proposed", before, after)]


def test_an_object_that_argo_cd_owns_is_changed_only_if_the_rule_says_so(assess):
    owned = [exporter(metadata={"labels": {"argocd.argoproj.io/instance": "a"}}, replicas=1)]
    (finding,) = assess(deployments=owned).findings
    assert (finding.changes, finding.component.startswith("gitops/deployment-")) == ([], True)
    assert assess(changed(fix=RULE["fix"] | {"despite_owner": True}), deployments=owned).findings[0].changes


def test_no_environment_value_reaches_a_snapshot_or_a_report(assess):
    containers = [{"name": "a", "env": [{"name": "MODE", "value": "swordfish"}]}]
    keys = {"when": "item.spec.containers[0].env[0].value is search('fish')", "evidence": "{{ item.spec }}"}
    rule = changed(**keys, fix={"set": {"spec": {"containers": []}}})
    (finding,) = assess(rule, deployments=[exporter(containers=containers)]).findings
    assert ("[hidden]" in finding.evidence[0], finding.changes) == (True, [])
    assert "swordfish" not in assess.stored + json.dumps(encode(assess.report))


def test_no_report_points_to_a_source_that_the_rule_does_not_have(assess):
    text = full_summary.render(assess(deployments=[exporter(replicas=1)]), ASSESS)
    for rendered in (text, *(form.render(assess.report) for form in (junit, markdown, page))):
        assert ("holds a lock" in rendered, re.findall(r"Source|\bSee\b", rendered)) == (True, [])


def test_a_health_check_is_advice_until_approved_and_its_pause_outlasts_the_upgrade(assess):
    from_catalogue = {"remediation_only": "machine_health_check"}
    metadata = {"name": "workers", "namespace": "openshift-machine-api"}
    checks = [{"metadata": metadata, "spec": {"unhealthyConditions": [{"type": "Ready"}]}}]
    for approve, status in (("", "proposed"), ("machine_health_check:openshift-machine-api/workers", "planned")):
        cluster = assess(variables=from_catalogue | {"remediation_approve": approve}, machinehealthchecks=checks)
        (finding,) = cluster.findings
        changes = [(change.status, change.temporary) for change in finding.changes]
        assert (cluster.verdict, finding.effect, changes) == ("ready", "advice", [(status, True)])


@pytest.mark.parametrize(("effect", "verdict"), [("advice", "ready"), ("stalls_update", "unknown")])
def test_a_condition_that_fails_on_an_object_matters_only_as_much_as_its_rule(assess, effect, verdict):
    rule = changed(effect=effect, when="item.spec.size > 3", fix=None)
    cluster = assess(rule, **{RULE["resource"]: [exporter(size="big")]})
    assert (cluster.verdict, [finding.status for finding in cluster.findings]) == (verdict, ["unknown"])


@pytest.mark.parametrize(
    ("status", "verdict"),
    [
        ({"lastSuccessfulTime": "2020-01-01T13:00:00Z"}, "ready"),
        ({"lastSuccessfulTime": "2020-01-01T11:00:00Z"}, "blocked"),
        ({}, "blocked"),
        (None, "blocked"),
        ({"lastSuccessfulTime": "last night"}, "unknown"),
    ],
)
def test_the_documented_backup_goes_by_the_time_of_the_read_and_not_by_the_controllers(assess, status, verdict):
    (rule,) = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", PAGE, re.S)[1])
    jobs = [] if status is None else [exporter("etcd-backup") | {"status": status}]
    cluster = assess(rule | {"evidence": "Read at {{ now }}."}, time="2020-01-02T12:00:00Z", cronjobs=jobs)
    assert cluster.verdict == verdict
    if verdict == "blocked":
        assert cluster.findings[0].evidence == ["Read at 2020-01-02T12:00:00Z."]
