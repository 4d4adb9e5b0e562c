"""How long `rbac_denials` takes for each kind of log."""

import json
import time

from plugins.filter.denials import rbac_denials

from .measuring import ratio

MEGABYTES = 20
NAMESPACES = 500
USER = "system:serviceaccount:tools:agent"
DENIAL = f'pods is forbidden: User "{USER}" cannot list resource "pods" in API group "" in the namespace "team-N"'
KLOG = f"E0126 22:56:46.210237 1 reflector.go:138] Failed to watch *v1.Pod: failed to list *v1.Pod: {DENIAL}\n"
CHATTER = (
    json.dumps({"level": "info", "ts": 1643237806.19, "logger": "manager", "msg": 'Reconciled "team-N/web"'}) + "\n"
)
EVENT = {
    "kind": "Event",
    "apiVersion": "audit.k8s.io/v1",
    "level": "Metadata",
    "auditID": "5e0c7a1e-0000-4000-8000-000000000000",
    "stage": "ResponseComplete",
    "requestURI": "/api/v1/namespaces/team-N/pods?limit=500&resourceVersion=0",
    "verb": "list",
    "user": {"username": USER, "groups": ["system:serviceaccounts", "system:authenticated"]},
    "sourceIPs": ["192.0.2.10"],
    "userAgent": "agent/v0.0.0 (linux/amd64) kubernetes/$Format",
    "objectRef": {"resource": "pods", "namespace": "team-N", "apiVersion": "v1"},
    "responseStatus": {"metadata": {}, "status": "Failure", "message": DENIAL, "reason": "Forbidden", "code": 403},
    "requestReceivedTimestamp": "2026-01-02T03:04:05.000000Z",
    "stageTimestamp": "2026-01-02T03:04:05.000100Z",
    "annotations": {"authorization.k8s.io/decision": "forbid", "authorization.k8s.io/reason": ""},
}
AUDIT = json.dumps(EVENT, separators=(",", ":")) + "\n"
# Each is written once for every namespace, and then repeated.
LOGS = {
    "one line in 20 is a denial": CHATTER * 19 + KLOG,
    "every line is a denial": KLOG,
    "the same, with no line ends": KLOG.replace("\n", " "),
    "the same, in colour and three layers of JSON": json.dumps(json.dumps(json.dumps(f"\x1b[31m{KLOG}\x1b[0m"))) + "\n",
    "an audit log, one event in 20 refused": AUDIT.replace("forbid", "allow").replace("cannot", "may") * 19 + AUDIT,
    "an audit log, every event refused": AUDIT,
}
# Each starts a wording and never finishes it.
HOSTILE = {
    "backslashes": "\\",
    "open quotes": 'User "',
    "open group lists": 'user "a" (groups=[RBAC DENY: user "a" groups [',
    "open rules": "attempt to grant extra privileges: [{",
    "open audit events": '{"a":' * 40 + '{"authorization.k8s.io/decision":"forbid"',
    "real audit events, each cut short": AUDIT.rstrip("}\n") + "\n",
}


def seconds(block, expected):
    size = MEGABYTES * 1_000_000
    text = (block * (size // len(block) + 1))[:size]
    started = time.process_time()
    found = rbac_denials(text)
    assert len(found) == expected
    return time.process_time() - started


def rows():
    blocks = ("".join(log.replace("team-N", f"team-{n}") for n in range(NAMESPACES)) for log in LOGS.values())
    ordinary, *others = (seconds(block, NAMESPACES) for block in blocks)
    # The sentence in a cut event's status is still whole.
    others += [seconds(block, int("team-N" in block)) for block in HOSTILE.values()]
    name = f"`rbac_denials` on {MEGABYTES} MB of the slowest kind of log, against an ordinary log"
    yield ratio(name, max(others), ordinary, 3)
