from functools import partial

import pytest
import yaml

from lab.cases.troubles import ago
from lab.operators import csv
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.permissions import cluster_role, csvs, evidence, risky_permissions
from plugins.plugin_utils.checks.permissions.permissions import Permission
from plugins.plugin_utils.checks.permissions.roles import Subject
from plugins.plugin_utils.inputs.option_files import value_of

AGENT = "system:serviceaccount:tools:agent"
ACCOUNT = {"kind": "ServiceAccount", "namespace": "tools", "name": "agent"}
ADDED = "ocp-upgrade:serviceaccount:tools:agent"
HEAD = "cluster_role:tools/agent:"
NODES = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get"]}
CRASHED = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}


def denied(verb, resource, namespace="", name="", user=AGENT, group=""):
    prefix = f'{resource.partition("/")[0]} "{name}" is forbidden: ' if name else ""
    scope = f'in the namespace "{namespace}"' if namespace else "at the cluster scope"
    return f'{prefix}User "{user}" cannot {verb} resource "{resource}" in API group "{group}" {scope}\n'


def escalation(kind, verb="get", resource="pods"):
    rule = f'{{Verbs:["{verb}"], Resources:["{resource}"]}}'
    return f'{kind} "x" is forbidden: user "{AGENT}" cannot grant extra privileges:{rule}'


def pod(name="agent-1", status=CRASHED, namespace="tools", **metadata):
    return {
        "metadata": {"name": name, "namespace": namespace, **metadata},
        "spec": {"serviceAccountName": "agent", "nodeName": "n"},
        "status": {"containerStatuses": [{"name": "c", **status}]},
    }


def local_binding(namespace, role, kind="ClusterRole", subject=ACCOUNT):
    return {
        "metadata": {"name": "b", "namespace": namespace},
        "roleRef": {"kind": kind, "name": role},
        "subjects": [subject],
    }


@pytest.fixture
def decide(ask, tmp_path):
    def run(log="", file=None, options=None, version="4.21.3", **objects):
        options = dict(options or {})
        if file is not None:
            (tmp_path / "log").write_text(file)
            options[evidence.FILES] = value_of(evidence.OPTIONS[evidence.FILES], str(tmp_path / "log"))
        namespaces = [{"metadata": {"name": name}} for name in ("tools", "shop", "web")]
        objects = {"namespaces": namespaces, "pods": [pod()], "logs": {"agent-1": log}, **objects}
        return ask("cluster_role", [version, version], options, **objects)

    return run


def entries(answer):
    return [a["entry"].removeprefix(HEAD) for finding in answer["findings"] for a in finding["approvals"]]


def created(changes):
    return [(c["after"]["kind"], c["after"]["metadata"].get("namespace")) for c in changes if c["action"] == "create"]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (denied("list", "pods", "shop"), ["list:pods@shop"]),
        ("failed to list *v1.Pod: " + denied("list", "pods", "shop"), ["list+watch:pods@shop"]),
        (denied("create", "pods", "shop", "x"), ["create:pods@shop"]),
        (denied("create", "pods/eviction", "shop", "x"), ["create:pods/eviction=x@shop"]),
        (denied("get", "namespaces", "shop"), ["get:namespaces=shop"]),
        (denied("get", "pods", "shop", "x") + denied("get", "pods", "shop") + denied("get", "pods"), ["get:pods"]),
        (denied("get", "oauthaccesstokens", name="a-live-token"), ["get:oauthaccesstokens"]),
        (denied("get", "configmaps", "shop", "{{ a }},b:c@d"), ["get:configmaps=%7B%7B%20a%20%7D%7D%2Cb%3Ac%40d@shop"]),
        (escalation("clusterroles"), ["get:pods"]),
        (denied("get", "pods", "gone"), []),
        (denied("get", "Pods; rm", "shop") + denied("get", "pods", "../x"), []),
        (denied("get", "pods", user="system:serviceaccount:tools:other"), []),
        (denied("get", "pods", user="system:anonymous"), []),
    ],
)
def test_the_least_is_proposed_and_nothing_is_planned(decide, log, expected):
    answer = decide(log)
    assert (entries(answer), answer["state"]) == (expected, "found" if expected else "clear")
    assert not any(finding["changes"] for finding in answer["findings"])
    assert "a-live-token" not in str(answer)


@pytest.mark.parametrize("log", [denied("*", "pods"), denied("get", "*"), escalation("clusterroles", "*", "*")])
def test_a_wildcard_is_never_granted_even_if_spelled_out(decide, log):
    approved = {"remediation_approve": [f"{HEAD}*:pods", f"{HEAD}get:%2A", f"{HEAD}*:%2A"]}
    (finding,) = decide(log, options=approved)["findings"]
    assert (finding["changes"], finding["proposed"], finding["manifest"]) == ([], [], None)
    assert "as a wildcard" in finding["evidence"][-1]


def test_a_stale_list_takes_its_watch_with_it(decide):
    assert decide("reflector: " + denied("list", "pods"), allowed=["pods"])["state"] == "clear"


def test_an_approved_rule_is_granted_even_after_a_wider_one_turns_up(decide):
    log = denied("get", "secrets", "shop", "tls") + denied("get", "secrets")
    (finding,) = decide(log, options={"remediation_approve": [f"{HEAD}get:secrets=tls@shop"]})["findings"]
    assert finding["changes"][0]["after"]["rules"] == [
        {"apiGroups": [""], "resources": ["secrets"], "resourceNames": ["tls"], "verbs": ["get"]}
    ]
    assert created(finding["changes"]) == [("Role", "shop"), ("RoleBinding", "shop")]
    assert [approval["entry"] for approval in finding["approvals"]] == [f"{HEAD}get:secrets"]


def test_an_entry_approves_its_own_subject_and_permission_alone():
    subjects = [
        Subject("ServiceAccount", "b", "a"),
        Subject("User", "a/b"),
        Subject("User", "a/b:get"),
        Subject("User", "a"),
    ]
    permissions = [
        Permission(verb, group, resource, name, namespace=namespace)
        for verb in ("get", "list")
        for group, resource in (("", "a/b.c"), ("c", "a/b"), ("", "a"))
        for name in ("", "x", "x@n")
        for namespace in ("", "n")
    ]
    for subject in subjects:
        for permission in permissions:
            given = [approval.entry for approval in cluster_role.approvals_for(subject, [permission])]
            assert [(s, p) for s in subjects for p in cluster_role.approved_among(given, s, permissions)] == [
                (subject, permission)
            ]


def test_up_to_3_6_a_project_binds_a_cluster_role(decide):
    (finding,) = decide(denied("get", "pods", "shop"), version="3.5.5")["findings"]
    assert created(finding["proposed"]) == [("ClusterRole", None), ("RoleBinding", "shop")]


def test_a_tenant_who_binds_our_roles_name_first_gains_nothing(decide):
    waiting = local_binding("shop", ADDED, "Role", {"kind": "User", "name": "tenant"})
    options = {"remediation_approve": [f"{HEAD}get:pods@shop"]}
    (finding,) = decide(denied("get", "pods", "shop"), options=options, rolebindings=[waiting])["findings"]
    assert (finding["changes"], "gives it to others" in finding["evidence"][-1]) == ([], True)


def test_a_local_role_counts_in_its_own_namespace_alone(decide):
    role = {"metadata": {"name": "r", "namespace": "shop"}, "rules": [{**NODES, "resources": ["pods"]}]}
    log = denied("get", "pods", "shop") + denied("get", "pods", "web")
    assert entries(decide(log, roles=[role], rolebindings=[local_binding("shop", "r", "Role")])) == ["get:pods@web"]


def test_a_roles_unknown_namespace_is_never_guessed(decide):
    writer = {"metadata": {"name": "w"}, "rules": [{"apiGroups": ["*"], "resources": ["roles"], "verbs": ["create"]}]}
    bindings = [local_binding("shop", "w"), local_binding("web", "w")]
    answer = decide(escalation("roles"), clusterroles=[writer], rolebindings=bindings)
    assert (answer["state"], entries(answer)) == ("found", [])
    assert (
        decide(escalation("roles", "create", "roles"), clusterroles=[writer], rolebindings=bindings)["state"] == "clear"
    )


@pytest.mark.parametrize(
    ("where", "namespace", "user", "counts"),
    [
        ("tools", "", AGENT, True),
        ("shop", "shop", AGENT, True),
        ("default", "", AGENT, True),
        ("shop", "", AGENT, False),
        ("shop", "web", AGENT, False),
        ("shop", "shop", "jo", False),
    ],
)
def test_an_event_counts_for_its_own_namespace(decide, where, namespace, user, counts):
    event = {"metadata": {"name": "e", "namespace": where}, "message": denied("get", "pods", namespace, user=user)}
    assert bool(entries(decide(events=[event]))) is counts


def test_a_file_speaks_for_anyone_but_nodes_and_the_anonymous(decide):
    users = (AGENT, "jo", "system:node:a", "system:anonymous", "", "system:serviceaccount:gone:agent")
    answer = decide(file="".join(denied("get", "pods", user=user) for user in users))
    assert [(f["object"], f["effect"]) for f in answer["findings"]] == [
        ("tools/agent", "stalls_update"),
        ("jo", "advice"),
    ]


@pytest.mark.parametrize(
    ("ready", "ended", "code", "read"),
    [
        (True, None, 1, True),
        (False, "2020-01-01T00:00:00Z", 1, True),
        (True, "2020-01-01T00:00:00Z", 1, False),
        (True, None, 0, False),
    ],
)
def test_which_containers_count_as_crash_looping(decide, ready, ended, code, read):
    ended = ended or ago(0)
    status = {"ready": ready, "restartCount": 3, "lastState": {"terminated": {"exitCode": code, "finishedAt": ended}}}
    assert bool(entries(decide(denied("get", "pods"), pods=[pod(status=status)]))) is read


def test_what_was_not_read_is_unknown_and_the_rest_still_counts(decide):
    log = denied("get", "pods")
    for objects in ({"events": ApiError(403, "no")}, {"clusterserviceversions": ApiError(403, "no")}):
        assert [finding["status"] for finding in decide(log, **objects)["findings"]] == ["open", "unknown"]
    assert decide(pods=ApiError(403, "no"))["state"] == decide(ApiError(403, "no"))["state"] == "unknown"
    assert entries(decide((ApiError(400, "no previous container"), log))) == ["get:pods"]


def test_one_namespace_cannot_use_up_the_log_limit(decide):
    crowd = [pod(f"p{n}", namespace="shop") for n in range(5)]
    logs = {"agent-1": denied("get", "pods"), "p0": ""}
    answer = decide(pods=[*crowd, pod()], logs=logs, options={"cluster_role_log_limit": 2})
    assert (entries(answer), answer["findings"][1]["status"]) == (["get:pods"], "unknown")
    assert decide(pods=crowd, logs={}, options={"cluster_role_log_limit": 0})["state"] == "clear"


@pytest.mark.parametrize(("lines", "state"), [(501, "found"), (2001, "unknown")])
def test_a_flood_of_denials_is_neither_reviewed_nor_proposed(decide, lines, state):
    answer = decide("".join(denied("get", "pods", "shop", f"p{n}") for n in range(lines)), allowed=["pods"])
    assert (answer["state"], entries(answer)) == (state, [])


@pytest.mark.parametrize(
    ("metadata", "status", "expected"),
    [
        ({}, {}, ["get:nodes", "get:pods@tools"]),
        ({"annotations": {"olm.targetNamespaces": ""}}, {}, ["get:nodes", "get:pods"]),
        ({"annotations": {"olm.targetNamespaces": "shop,gone"}}, {}, ["get:nodes", "get:pods@tools", "get:pods@shop"]),
        ({}, {"reason": "Copied"}, []),
        ({}, {"phase": "Replacing"}, []),
    ],
)
def test_installed_csvs(decide, metadata, status, expected):
    rules = [
        {**NODES, "resources": ["pods"]},
        {**NODES, "resourceNames": [""]},
        {"nonResourceURLs": ["/x"], "verbs": ["get"]},
    ]
    installed = csv("a.v1", "agent", [NODES], rules, namespace="tools", **metadata) | {"status": status}
    assert entries(decide(clusterserviceversions=[installed])) == expected


def test_a_csv_file_needs_a_namespace_from_somewhere(decide, tmp_path):
    path = tmp_path / "csv.yaml"
    path.write_text(yaml.safe_dump_all([{"kind": "Service"}, csv("a.v2", "agent", [NODES], namespace="placeholder")]))
    parse = partial(value_of, csvs.OPTIONS[csvs.FILES])
    assert decide(options={csvs.FILES: parse(str(path))})["state"] == "unknown"
    assert entries(decide(options={csvs.FILES: parse([{"path": str(path), "namespace": "tools"}])})) == ["get:nodes"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: [", "is not valid YAML: .*line 1"),
        ("kind: ClusterServiceVersion", "spec.install.spec is missing"),
        ("kind: Deployment", "holds no ClusterServiceVersion"),
        (yaml.safe_dump(csv("a", "b", [{"verbs": "get"}])), "its verbs is not a list of text"),
        (yaml.safe_dump(csv("a", None)), "no serviceAccountName"),
        (yaml.safe_dump(csv("a", "b", [{"verbs": ["get"] * 300}] * 300)), "more than 50000 entries"),
    ],
    ids=range(6),
)
def test_a_bad_csv_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "csv").write_text(content)
    with pytest.raises(ValueError, match=message):
        value_of(csvs.OPTIONS[csvs.FILES], [str(tmp_path / "csv")])


@pytest.mark.parametrize(
    ("permission", "secrets", "admin"),
    [
        (Permission("list", "", "secrets"), True, True),
        (Permission("patch", "", "secrets", namespace="shop"), True, False),
        (Permission("get", "", "secrets", namespace="kube-system"), True, True),
        (Permission("create", "apps", "deployments", namespace="shop"), True, False),
        (Permission("create", "", "pods/exec"), True, True),
        (Permission("escalate", "rbac.authorization.k8s.io", "clusterroles"), False, True),
        (Permission("impersonate", "", "groups"), False, True),
        (Permission("use", "security.openshift.io", "securitycontextconstraints", namespace="shop"), False, True),
        (Permission("*", "*", "*"), True, True),
        (Permission("list", "rbac.authorization.k8s.io", "clusterrolebindings"), False, False),
        (Permission("get", "example.com", "secrets"), False, False),
        (Permission("get", url="/metrics"), False, False),
    ],
)
def test_cautions(permission, secrets, admin):
    caution = risky_permissions.caution(permission)
    assert ("Secrets" in caution, "cluster-admin" in caution) == (secrets, admin)


def test_the_manifest_keeps_text_as_text_and_its_name_to_its_content(decide):
    names = ["y", "1e3", "#a: b"]
    log = "".join(denied("get", "secrets", "shop", name) for name in names)
    manifest = decide(log)["findings"][0]["manifest"]
    role, binding = yaml.safe_load_all(manifest["text"])
    assert sorted(rule["resourceNames"][0] for rule in role["rules"]) == sorted(names)
    assert ('"y"' in manifest["text"], "# Caution" in manifest["text"], binding["subjects"]) == (True, True, [ACCOUNT])
    assert decide(log + denied("get", "pods"))["findings"][0]["manifest"]["path"] != manifest["path"]


def test_no_name_is_a_template_in_a_manifest_or_an_approval(decide):
    name = "a{{ 7*6 }}{# b #}"
    (finding,) = decide(denied("get", "secrets", "shop", name))["findings"]
    role, _ = yaml.safe_load_all(finding["manifest"]["text"])
    assert role["rules"][0]["resourceNames"] == [name]
    assert not any(sign in finding["manifest"]["text"] + finding["approvals"][0]["entry"] for sign in ("{{", "{#"))


@pytest.mark.parametrize(
    ("namespace", "version", "has_operator", "effect"),
    [
        ("tools", "4.21.3", False, "advice"),
        ("tools", "4.21.3", True, "stalls_update"),
        ("openshift-dns", "4.21.3", False, "stalls_update"),
        ("tools", "3.11.1", False, "stalls_update"),
    ],
)
def test_a_tenants_crash_looping_pod_is_only_advice(decide, namespace, version, has_operator, effect):
    objects = {
        "pods": [pod(namespace=namespace)],
        "namespaces": [{"metadata": {"name": namespace}}],
        "clusterserviceversions": [{"metadata": {"name": "a.v1", "namespace": namespace}}] * has_operator,
    }
    for log in (denied("get", "nodes", user=f"system:serviceaccount:{namespace}:agent"), ApiError(403, "no log")):
        assert [finding["effect"] for finding in decide(log, version=version, **objects)["findings"]] == [effect]


def test_a_tenants_crash_loops_come_last_and_leave_the_verdict_alone(decide):
    crowd = pod("crowd", namespace="shop")
    crowd["status"]["containerStatuses"] = [{"name": f"c{number}", **CRASHED} for number in range(101)]
    ours = pod(namespace="openshift-dns")
    (found,) = decide(pods=[crowd, ours], options={"cluster_role_log_limit": 1})["findings"]
    assert (found["object"], found["effect"], found["waivable"], found["is_unread"]) == ("shop", "advice", True, True)
    assert "101 more" in found["summary"]
