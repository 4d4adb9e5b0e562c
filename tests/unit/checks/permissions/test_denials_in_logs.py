"""Denials as whole lines of the logs that administrators paste, each inside its program's own framing."""

import json

import pytest

from plugins.filter.denials import rbac_denials

USER = "system:serviceaccount:billing:ledger"
WHO = f'User "{USER}" cannot'
KLOG = "E0307 21:05:09.114022       1"
RBAC = "rbac.authorization.k8s.io"


def denial(verb, group=None, resource=None, name=None, namespace=None, path=None, user=USER):
    return dict(user=user, verb=verb, group=group, resource=resource, name=name, namespace=namespace, path=path)  # noqa: C408


def modern(verb, resource, group="", namespace="", user=USER):
    scope = f'in the namespace "{namespace}"' if namespace else "at the cluster scope"
    return f'User "{user}" cannot {verb} resource "{resource}" in API group "{group}" {scope}'


def status(message):
    return json.dumps({"kind": "Status", "status": "Failure", "message": message, "reason": "Forbidden", "code": 403})


def audit(reason, **fields):
    event = {"kind": "Event", "apiVersion": "audit.k8s.io/v1", "stage": "ResponseComplete", "verb": "delete"}
    event |= {"user": {"username": USER, "groups": ["system:authenticated"]}, "responseStatus": {"code": 403}}
    annotations = {"authorization.k8s.io/decision": "forbid", "authorization.k8s.io/reason": reason}
    return json.dumps({**event, **fields, "annotations": annotations}, separators=(",", ":"))


CRON_JOBS = f"cronjobs.batch is forbidden: {modern('list', 'cronjobs', 'batch', 'invoices')}"
LIST_CRON_JOBS = [denial("list", "batch", "cronjobs", None, "invoices")]
CURED_BY_A_GRANT = {
    "a full stop and a quoted reason": (
        f'{WHO} watch services in the namespace "invoices".: ' + json.dumps(f'Unknown user "{USER}"'),
        [denial("watch", "", "services", None, "invoices")],
    ),
    "an old client": (
        f'Error from server (Forbidden): jobs.batch is forbidden: {WHO} create jobs.batch in the namespace "invoices"',
        [denial("create", "batch", "jobs", None, "invoices")],
    ),
    "a dotted group and a full stop": (
        f"storageclasses.storage.k8s.io is forbidden: {WHO} list storageclasses.storage.k8s.io at the cluster scope.",
        [denial("list", "storage.k8s.io", "storageclasses")],
    ),
    "a Status inside a Java exception": (
        f"WARN [pool-2] Sync - gave up: [Fault{{http=403, body='{status(CRON_JOBS)}'}}]",
        LIST_CRON_JOBS,
    ),
    "an informer": (
        f"{KLOG} reflector.go:147] cache/reflector.go:229: Failed to watch *v1.CronJob: "
        f"failed to list *v1.CronJob: {CRON_JOBS}",
        LIST_CRON_JOBS,
    ),
    "a named subresource": (
        f"{KLOG} scaler.go:88] resizing 'invoices/api': deployments.apps \"api\" is forbidden: "
        + modern("patch", "deployments/scale", "apps", "invoices"),
        [denial("patch", "apps", "deployments/scale", "api", "invoices")],
    ),
    "a namespace, which is in itself": (
        f'namespaces "invoices" is forbidden: {modern("patch", "namespaces", "", "invoices")}',
        [denial("patch", "", "namespaces", "invoices", "invoices")],
    ),
    "a binding to a missing role": (
        f'2024-03-07T21:05:09.2Z {KLOG} sync.go:4] {CRON_JOBS}: RBAC: clusterrole.{RBAC} "ledger" not found',
        LIST_CRON_JOBS,
    ),
    "logrus": (f'time="2024-03-07T21:05:09Z" level=warning msg={json.dumps(CRON_JOBS)} try=3', LIST_CRON_JOBS),
    "zap on a console": (
        "2024-03-07T21:05:09Z\tERROR\tsync failed\t" + json.dumps({"Ledger": {"name": "main"}, "error": CRON_JOBS}),
        LIST_CRON_JOBS,
    ),
    "the Python client with no login": (
        "HTTP response body: " + status(f"nodes is forbidden: {modern('list', 'nodes', user='system:anonymous')}"),
        [denial("list", "", "nodes", user="system:anonymous")],
    ),
    "a path with escaped quotes": (
        rf"probe: forbidden: User \"{USER}\" cannot get path \"/metrics\".",
        [denial("get", path="/metrics")],
    ),
    "a kubelet": (
        f'{KLOG} scrape.go:51] worker-3 said "Forbidden (user={USER}, verb=get, resource=nodes, subresource=metrics)"',
        [denial("get", "", "nodes/metrics")],
    ),
    "the API server's own log": (
        f'I0307 21:05:09.1 77 rbac.go:119] RBAC DENY: user "{USER}" groups ["system:authenticated"] '
        'cannot "watch" resource "persistentvolumes" cluster-wide',
        [denial("watch", "", "persistentvolumes")],
    ),
    "OpenShift 3, in a formatted Status": (
        f'  "message": {json.dumps(f"{WHO} list all services in the cluster")},',
        [denial("list", "", "services")],
    ),
    "OpenShift 3, which says it twice": (
        f"{KLOG} reflector.go:201] Failed to list *v1.Service: {WHO} list services at the cluster scope: "
        f"{WHO} list all services in the cluster (get services)",
        [denial("list", "", "services")],
    ),
    "OpenShift 3, for a path": (f'403: {WHO} "get" on "/healthz/ready"', [denial("get", path="/healthz/ready")]),
    "OpenShift 3, with the subresource before the group": (
        "KubernetesClientException: Failure executing: PUT at: https://master.lab.invalid/x. Message: "
        f'{WHO} update deployments/finalizers.apps in project "invoices". Received status: Status(code=403).',
        [denial("update", "apps", "deployments/finalizers", None, "invoices")],
    ),
    "an escalation over several lines": (
        f'{KLOG} roles.go:9] clusterroles.{RBAC} "reader" is forbidden: user "{USER}" (groups=["a" "b"]) '
        'is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["events"], '
        'Verbs:["get" "watch"]}\n{NonResourceURLs:["/logs"], Verbs:["get"]}',
        [denial("get", "", "events"), denial("watch", "", "events"), denial("get", path="/logs")],
    ),
    "an old escalation, which also lists what the user has": (
        f'clusterroles.{RBAC} "reader" is forbidden: attempt to grant extra privileges: '
        f'[PolicyRule{{Resources:["*"], APIGroups:["batch"], Verbs:["*"]}}] user=&{{{USER} 7 [a] map[]}} '
        'ownerrules=[PolicyRule{Resources:["pods"], APIGroups:[""], Verbs:["get"]}] ruleResolutionErrors=[]',
        [denial("*", "batch", "*")],
    ),
    "an audit event": (
        audit("", objectRef={"resource": "jobs", "apiGroup": "batch", "namespace": "invoices", "name": "close"}),
        [denial("delete", "batch", "jobs", "close", "invoices")],
    ),
}
NOT_CURED_OR_NOT_NAMED = {
    "another authorizer": audit("the tenant is suspended", requestURI="/apis?timeout=5s"),
    "an owner reference": json.dumps(
        {
            "error": 'jobs.batch "close" is forbidden: cannot set blockOwnerDeletion if an ownerReference refers to a '
            "resource you can't set finalizers on: , <nil>"
        }
    ),
    "a bare 403": "Failure executing: GET at: https://master.lab.invalid/api/v1/pods. Message: Forbidden! Log in.",
    "a token's scopes": f'scopes [user:check-access] prevent this action; {WHO} get routes in project "invoices"',
    "a node": 'secrets "tls" is forbidden: User "system:node:worker-3" cannot get secrets in the namespace "invoices"',
    "an SCC": 'pods "close-" is forbidden: unable to validate against any security context constraint: [hostPath]',
    "a namespace that is going": 'jobs.batch "close" is forbidden: unable to create new content in namespace invoices '
    "because it is being terminated",
    "a webhook": 'Error from server (Forbidden): admission webhook "rules.lab.invalid" denied the request: no owner',
}


@pytest.mark.parametrize("form", CURED_BY_A_GRANT)
def test_a_line_gives_its_denials(form):
    line, expected = CURED_BY_A_GRANT[form]
    assert rbac_denials(line) == expected


@pytest.mark.parametrize("form", NOT_CURED_OR_NOT_NAMED)
def test_a_refusal_that_names_no_missing_permission_gives_nothing(form):
    assert rbac_denials(NOT_CURED_OR_NOT_NAMED[form]) == []


def test_a_ticket_that_lost_its_line_ends_gives_each_denial_once():
    def failure(kind, resource, group):
        return f"{KLOG} reflector.go:138] Failed to watch *v1.{kind}: failed to list *v1.{kind}: " + (
            f"{resource}.{group} is forbidden: {modern('list', resource, group)}"
        )

    log = [failure("Role", "roles", RBAC), failure("Lease", "leases", "coordination.k8s.io")] * 3
    ticket = " ".join(
        ["The ledger pod restarts since Monday. $ oc logs ledger-0 -n billing", *log, "Expected: users cannot tell."]
    )
    assert rbac_denials(ticket) == [denial("list", RBAC, "roles"), denial("list", "coordination.k8s.io", "leases")]
