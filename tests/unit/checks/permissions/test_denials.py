import html
import json
import textwrap

import pytest
import yaml
from ansible.errors import AnsibleFilterError
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from lab.playbooks import ROOT
from plugins.filter.denials import rbac_denials
from plugins.plugin_utils.checks.permissions.denials.parser import parse

SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "inputs").is_dir(), reason="the public samples are not beside the checkout"
)
USER = "system:serviceaccount:tools:agent"
WHO = f'User "{USER}" cannot'
LIST_PODS = f'{WHO} list resource "pods" in API group "" at the cluster scope'


def denial(verb, group=None, resource=None, name=None, namespace=None, path=None, user=USER):
    keys = ("user", "verb", "group", "resource", "name", "namespace", "path")
    return dict(zip(keys, (user, verb, group, resource, name, namespace, path), strict=True))


def audit_event(decision="forbid", reason="", **fields):
    annotations = {"authorization.k8s.io/decision": decision, "authorization.k8s.io/reason": reason}
    event = {"kind": "Event", "verb": "list", "user": {"username": USER}, "objectRef": {"resource": "pods"}}
    return {**event, "responseStatus": {"metadata": {}, "code": 403}, **fields, "annotations": annotations}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{WHO} list all extensions.daemonsets in the cluster", [denial("list", "extensions", "daemonsets")]),
        (
            f"{WHO} get storage.k8s.io.storageclasses at the cluster scope",
            [denial("get", "storage.k8s.io", "storageclasses")],
        ),
        (f"{WHO} get apps.kapp.example.com at the cluster scope", [denial("get", "kapp.example.com", "apps")]),
        (
            f'{WHO} update apps.statefulsets/scale in project "a"',
            [denial("update", "apps", "statefulsets/scale", None, "a")],
        ),
        (f'{WHO} get project "a"', [denial("get", "", "projects", "a", "a")]),
        (f'{WHO} "patch" "pods" with name "" in project ""', [denial("patch", "", "pods")]),
        (
            f'pods "x" is forbidden: {WHO} get pods in the namespace "a": {WHO} get pods in project "a"',
            [denial("get", "", "pods", "x", "a")],
        ),
        (
            f'pods "x" is forbidden: {WHO} get secrets in project "a"',
            [denial("get", "", "secrets", None, "a")],
        ),
        (f"{LIST_PODS}: pods is forbidden: {LIST_PODS}", [denial("list", "", "pods")]),
        (LIST_PODS.replace(" ", "\N{NO-BREAK SPACE}"), [denial("list", "", "pods")]),
        (f'{LIST_PODS}.: ""', [denial("list", "", "pods")]),
        (f'{LIST_PODS}: [role.rbac.authorization.k8s.io "x" not found, ...]', [denial("list", "", "pods")]),
        ('User "" cannot get path "/a&amp;b&lt;"', [denial("get", path="/a&b<", user="")]),
        (r'User "CORP\\nick" cannot get path "/"', [denial("get", path="/", user="CORP\\nick")]),
        (
            f'RBAC: no rules authorize user "{USER}" with groups ["a" "b"] to "get" resource "jobs.batch/status" '
            'named "x" in namespace "a"',
            [denial("get", "batch", "jobs/status", "x", "a")],
        ),
        (
            f'RBAC DENY: user "{USER}" groups [] cannot "get" nonResourceURL "/x" cluster-wide',
            [denial("get", path="/x")],
        ),
        (
            f"Forbidden (user={USER}, verb=get, resource=nodes, subresource(s)=[pods proxy])",
            [denial("get", "", "nodes/pods")],
        ),
        (
            f'user "{USER}" cannot grant extra privileges:\n'
            '{Verbs:["create" "get"], APIGroups:[""], Resources:["a/b"]}',
            [denial("create", "", "a/b"), denial("get", "", "a/b")],
        ),
        (
            "attempt to grant extra privileges: [{[list] [] [nodes] [] []} {[get] [ apps] [jobs] [x] []} "
            "{[get] [] [] [] [/m]}] user=&{Jo Ng 12 [g] map[]} ownerrules=[{[get] [] [secrets] [] []}]",
            [
                denial("list", "", "nodes", user="Jo Ng"),
                denial("get", "", "jobs", "x", user="Jo Ng"),
                denial("get", "apps", "jobs", "x", user="Jo Ng"),
                denial("get", path="/m", user="Jo Ng"),
            ],
        ),
        (json.dumps(audit_event(impersonatedUser={"username": "jo"})), [denial("list", "", "pods", user="jo")]),
        (json.dumps(audit_event(objectRef=None, verb="get", requestURI="/a%20b?c=d")), [denial("get", path="/a b")]),
        (
            repr(audit_event(reason='RBAC: clusterrole.rbac.authorization.k8s.io "x" not found')),
            [denial("list", "", "pods")],
        ),
        (
            json.dumps(
                {"items": [audit_event(), audit_event("allow", verb="get"), audit_event(verb="watch")]}, indent=2
            ),
            [denial("list", "", "pods"), denial("watch", "", "pods")],
        ),
        (
            yaml.safe_dump({"message": f'pods "x" is forbidden: {LIST_PODS}'}, width=20),
            [denial("list", "", "pods", "x")],
        ),
    ],
)
def test_wordings(text, expected):
    assert rbac_denials(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        'pods "x" is forbidden: unable to validate against any security context constraint: []',
        'pods "x" is forbidden: exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1',
        'pods "x" is forbidden: violates PodSecurity "baseline:latest": host namespaces',
        f'admission webhook "a.b" denied the request: {LIST_PODS}',
        f'admission webhook "a.b" denied the request: pods is forbidden: {LIST_PODS}',
        f"scopes [user:info] prevent this action; {LIST_PODS}",
        f"{LIST_PODS}: scopes [user:info] prevent this action; {LIST_PODS}",
        f"{LIST_PODS}: workspace access not permitted",
        f'{LIST_PODS}.: "no path found to object"',
        'User "system:node:a" cannot list resource "pods" in API group "" at the cluster scope',
        "cannot set an ownerRef on a resource you can't delete: , <nil>",
        json.dumps(audit_event("allow")),
        json.dumps(audit_event(reason="scopes [user:info] prevent this action")),
        json.dumps(audit_event(user={"username": "system:node:a"})),
        json.dumps(audit_event(verb=["list"])),
        'user "a" cannot grant extra privileges:{Verbs:[' + '"v" ' * 99 + "], Resources:[" + '"r" ' * 99 + "]}",
    ],
)
def test_what_no_grant_would_cure_gives_nothing(text):
    assert rbac_denials(text) == rbac_denials(json.dumps(text)) == []


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (f"reflector.go:1] failed to list *v1.Pod: pods is forbidden: {LIST_PODS}", "informer"),
        (f"reflector.go:1] started\ncleanup: pods is forbidden: {LIST_PODS}", "request"),
        (json.dumps(audit_event(requestURI="/api/v1/pods?limit=500&resourceVersion=0")), "informer"),
        *(
            (
                f'{kind} is forbidden: user "a" cannot grant extra privileges:{{Verbs:["get"], Resources:["pods"]}}',
                origin,
            )
            for kind, origin in (
                ('clusterrolebindings.rbac.authorization.k8s.io "clusterrole-x"', "cluster role"),
                ('clusterroles "y" saved, roles.rbac.authorization.k8s.io "clusterrole-x"', "role"),
            )
        ),
    ],
)
def test_what_was_being_done(text, origin):
    assert [found.origin for found in parse(text)] == [origin]


def test_input_is_text_lines_or_bytes():
    assert rbac_denials(["a", LIST_PODS]) == rbac_denials(LIST_PODS.encode()) == [denial("list", "", "pods")]
    with pytest.raises(AnsibleFilterError, match="takes text or a list of lines, not dict"):
        rbac_denials({"stdout": LIST_PODS})


@needs_shared
def test_the_public_samples():
    samples = [json.loads(line) for line in (SHARED / "inputs" / "denials.jsonl").read_text().splitlines()]
    assert {s["form"]: rbac_denials(s["line"]) for s in samples} == {s["form"]: s["expect"] for s in samples}


@needs_shared
def test_the_acm_report_gives_exactly_its_two_denials():
    user = "system:serviceaccount:ocm:assisted-service"
    assert rbac_denials((SHARED / "bugs" / "acm-operator-rbac.txt").read_text()) == [
        denial("list", "rbac.authorization.k8s.io", "clusterrolebindings", user=user),
        denial("list", "apiregistration.k8s.io", "apiservices", user=user),
    ]


LABELS = st.from_regex(r"[a-z][a-z0-9-]{0,8}[a-z0-9]", fullmatch=True)
REQUESTS = st.builds(
    denial,
    st.sampled_from(["get", "list", "watch", "create", "patch", "deletecollection", "use"]),
    st.sampled_from(["", "apps", "extensions", "rbac.authorization.k8s.io", "widgets.example.com"]),
    st.sampled_from(["pods", "pods/log", "widgets", "deployments/finalizers"]),
    st.none() | LABELS | st.just("system:a.b"),
    st.none() | LABELS,
    user=st.sampled_from([USER, "jo@example.com", "o'neil", "CORP\\nick", "Zoë 李", "cn=a,dc=b", "r&d <ops>"]),
)


def worded(form, request):
    """Returns the message, and what it tells of the request."""
    user, verb, group, resource, name, namespace, _ = request.values()
    plural, slash, subresource = resource.partition("/")
    dot = f".{group}" if group else ""
    go_user = json.dumps(user, ensure_ascii=False)
    who = f"User {html.escape(go_user, quote=False)} cannot"
    prefix = f'{plural}{dot} "{name}" is forbidden: ' if name else f"{plural}{dot} is forbidden: "
    scope = f'in the namespace "{namespace}"' if namespace else "at the cluster scope"
    project = f'in project "{namespace}"' if namespace else "at the cluster scope"
    upstream, origin = f"{plural}{dot}{slash}{subresource}", f"{resource}{dot}"
    named = f', ResourceNames:["{name}"]' if name else ""
    rule = f'{{APIGroups:["{group}"], Resources:["{resource}"]{named}, Verbs:["{verb}"]}}'
    reference = {
        "apiGroup": group,
        "resource": plural,
        "subresource": subresource,
        "name": name,
        "namespace": namespace,
    }
    event = audit_event(verb=verb, user={"username": user}, objectRef=reference, userAgent='a "quoted" {agent')
    text, untold = {
        "1.6": (f"{who} {verb} {upstream} {scope}.", ["name"]),
        "1.8": (f"{prefix}{who} {verb} {upstream} {scope}", []),
        "1.12": (f'{prefix}{who} {verb} resource "{resource}" in API group "{group}" {scope}', []),
        "3.5": (f"{who} {verb} {origin} {project}", ["name"]),
        "3.5 other": (f'{who} "{verb}" "{origin}" with name "{name or ""}" in project "{namespace or ""}"', []),
        "3.9": (f"{prefix}{who} {verb} {upstream} {scope}: {who} {verb} {origin} {project}", []),
        "escalation": (
            f'user {go_user} (groups=["a"]) is attempting to grant RBAC permissions not currently held:\n{rule}',
            ["namespace"],
        ),
        "old escalation": (
            f"attempt to grant extra privileges: [PolicyRule{rule}] user=&{{{user}  [a] map[]}} ownerrules=[]",
            ["namespace"],
        ),
        "audit": (json.dumps(event, separators=(",", ":")), []),
        "sorted audit": (json.dumps(event, sort_keys=True, indent=1), []),
    }[form]
    return text, {**request, **dict.fromkeys(untold)}


FORMS = ["1.6", "1.8", "1.12", "3.5", "3.5 other", "3.9", "escalation", "old escalation", "audit", "sorted audit"]
LAYERS = {
    "json": lambda text: json.dumps({"level": "error", "msg": text}),
    "go json": lambda text: json.dumps(text, ensure_ascii=False).replace("&", "\\u0026").replace("<", "\\u003c"),
    "php json": lambda text: json.dumps(text).replace("/", "\\/"),
    "repr": repr,
    "bytes": lambda text: repr(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "colour": lambda text: f"\x1b[31m{text}\x1b[0m".replace("cannot", "\x1b[01;31m\x1b[Kcannot\x1b[m\x1b[K"),
}
MESSAGES = st.builds(worded, st.sampled_from(FORMS), REQUESTS)


def as_set(denials):
    return {tuple(found.items()) for found in denials}


@seed(1303871)
@settings(max_examples=600, deadline=None, database=None)
@given(
    st.lists(MESSAGES, min_size=1, max_size=4),
    st.sampled_from(["\n", " ", ", ", "\nI0101 nothing is wrong\n"]),
    st.lists(st.sampled_from(sorted(LAYERS)), max_size=5),
)
def test_any_wordings_in_any_layers_come_back_once_each(messages, separator, layers):
    text = separator.join(message for message, _ in messages * 2)
    for layer in layers:
        text = LAYERS[layer](text)
    found = rbac_denials(text)
    assert as_set(found) == as_set(expected for _, expected in messages)
    assert len(found) == len(as_set(found))


@seed(1303871)
@settings(max_examples=300, deadline=None, database=None)
@given(MESSAGES, st.data())
def test_a_message_that_is_cut_short_never_becomes_another_denial(message, data):
    text, expected = message
    assert rbac_denials(text[: data.draw(st.integers(0, len(text)))]) in ([], [expected])


@seed(1303871)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.text(max_size=8) | MESSAGES.flatmap(lambda m: st.sampled_from(textwrap.wrap(m[0], 25)))), MESSAGES)
def test_wreckage_on_other_lines_hides_nothing(pieces, message):
    assert message[1] in rbac_denials(f"{' '.join(pieces)}\n{message[0]}\n")
