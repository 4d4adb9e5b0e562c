"""The hooks under docs/hooks, included as an update includes them."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from lab import playbooks
from lab.control_plane import RBAC
from lab.standins.alertmanager import SILENCES, Alertmanager
from lab.standins.https import HttpsServer
from lab.standins.monitoring import NAMESPACE

RELEASE = "4.21"
HOOKS = playbooks.ROOT / "docs" / "hooks"
DEPLOYMENTS = "/apis/apps/v1/namespaces/shop/deployments"
CREATOR = "ocp_upgrade.remediation"
HOSTILE = 'It waits for <!channel> & "{{ 6 * 7 }}".'


@pytest.fixture(scope="module")
def plane(planes):
    return planes(RELEASE)


@pytest.fixture
def hooks(plane, tmp_path):
    """Runs the steps in one play. Returns the output, and the message of each failure by its step's number."""

    def run(*steps):
        tasks = []
        for number, (name, event, variables) in enumerate(steps):
            told = {"name": event, "cluster": "prod", "from": "4.20.1", "to": "4.21.2", "pool": "", "message": HOSTILE}
            told["oc"] = ["env", f"KUBECONFIG={plane.kubeconfig}", "oc"]
            (tmp_path / f"{number}.json").write_text(json.dumps(told))
            given = {"remediation_event": f"{{{{ lookup('file', '{number}.json') | from_json }}}}", **variables}
            failed = {"debug": {"msg": f"step {number} failed: {{{{ ansible_failed_result.msg }}}}"}}
            tasks.append({"block": [{"include_tasks": str(HOOKS / f"{name}.yml"), "vars": given}], "rescue": [failed]})
        play = {"hosts": "localhost", "gather_facts": False, "tasks": tasks}
        # Each of Ansible's modules then takes its library as it is installed, and does not compile it from a zip file.
        (tmp_path / "sitecustomize.py").write_text("import ansible")
        play["environment"] = {"SSL_CERT_FILE": str(plane.ca_file), "PYTHONPATH": str(tmp_path)}
        (tmp_path / "hooks.yml").write_text(yaml.safe_dump([play]))
        done = playbooks.run("hooks.yml", tmp_path, "-vvv")
        print(done.output)
        assert done.code == 0
        failures = re.findall(r'"msg": "step (\d+) failed: (.*)"', done.output)
        return done.output, {int(number): message for number, message in failures}

    return run


def test_the_chat_message_is_plain_text_and_its_loss_stops_nothing(plane, hooks):
    posted = []

    def receive(_method, path, _headers, body):
        posted.append(json.loads(body)["text"])
        return (200 if path == "/secret-of-the-room" else 503), "text/plain", b"ok"

    address = f"https://127.0.0.1:{plane.own(HttpsServer(plane, receive)).port}"
    output, failures = hooks(
        ("chat", "on_stall", {"chat_webhook_url": f"{address}/secret-of-the-room"}),
        ("chat", "before_hop", {"chat_webhook_url": f"{address}/secret-of-no-room"}),
        ("chat", "before_update", {}),
    )
    assert posted == [
        'prod: It waits for &lt;!channel&gt; &amp; "{{ 6 * 7 }}".',
        "prod: The update from 4.20.1 to 4.21.2 is next.",
    ]
    assert failures == {2: "Set chat_webhook_url to the address of an incoming webhook."}
    assert (output.count('"The chat message was not delivered: HTTP status 503."'), "secret-of" in output) == (1, False)


def deploy(api, name, available):
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "app", "image": "lab.invalid/app"}]}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": pod}
    api.create(DEPLOYMENTS, {"metadata": {"name": name}, "spec": spec})
    counts = {"replicas": 2, "updatedReplicas": 2, "readyReplicas": available, "availableReplicas": available}
    api.patch(f"{DEPLOYMENTS}/{name}/status", {"status": {"observedGeneration": 1, **counts}})


def test_the_smoke_test_names_what_does_not_work(plane, hooks):
    plane.api.namespace("shop")
    deploy(plane.api, "web", 2)
    deploy(plane.api, "cart", 0)
    server = plane.own(HttpsServer(plane, lambda _, path, *__: (200 if path == "/up" else 503, "text/plain", b"")))
    up, down = (f"https://127.0.0.1:{server.port}/{path}" for path in ("up", "down"))
    _, failures = hooks(
        ("smoke_test", "after_hop", {"smoke_workloads": ["shop/deployment/web"], "smoke_urls": [up]}),
        (
            "smoke_test",
            "after_hop",
            {"smoke_workloads": ["shop/deployment/cart"], "smoke_urls": [down], "smoke_seconds": 1},
        ),
        ("smoke_test", "after_hop", {}),
        ("smoke_test", "after_hop", {"smoke_workloads": "shop/deployment/web"}),
    )
    assert sorted(failures) == [1, 2, 3]
    assert re.match(rf"shop/deployment/cart is not available \(.*timed out.*{down} does not work \(.*503", failures[1])
    assert failures[2] == failures[3]
    assert failures[2].startswith("Set smoke_workloads to a list")


def test_the_silence_survives_a_kill_as_one_and_ends_with_its_own_run(plane, hooks):
    api, alertmanager, now = plane.api, Alertmanager(plane), datetime.now(UTC)
    times = {"startsAt": now.isoformat(), "endsAt": (now + timedelta(hours=1)).isoformat()}
    theirs = {"matchers": [{"name": "team", "value": "shop", "isRegex": False}], "createdBy": "shop", "comment": "-"}
    assert alertmanager.exchange("POST", SILENCES, json.dumps({**theirs, **times}).encode())[0] == 200
    for name in ("silencer", "nobody"):
        api.create(f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts", {"metadata": {"name": name}})
    rule = {"verbs": ["*"], "apiGroups": ["monitoring.coreos.com"], "resources": ["alertmanagers/api"]}
    api.create(f"{RBAC}/namespaces/{NAMESPACE}/roles", {"metadata": {"name": "edit"}, "rules": [rule]})
    binding = {"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "edit"}}
    binding["subjects"] = [{"kind": "ServiceAccount", "name": "silencer", "namespace": NAMESPACE}]
    api.create(f"{RBAC}/namespaces/{NAMESPACE}/rolebindings", {"metadata": {"name": "edit"}, **binding})

    killed, failures = hooks(("silence", "before_update", {}))
    (first,) = (silence for silence in alertmanager.active() if silence["createdBy"] == CREATOR)
    assert (failures, round((datetime.fromisoformat(first["endsAt"]) - now) / timedelta(hours=1))) == ({}, 4)

    posts, exchange = [], alertmanager.exchange

    def watch(method, *request):
        reply = exchange(method, *request)
        if method != "GET":
            posts.append((method, {s["id"]: s["endsAt"] for s in alertmanager.active() if s["createdBy"] == CREATOR}))
        return reply

    alertmanager.exchange = watch
    again, failures = hooks(
        ("silence", "always", {}),
        ("silence", "before_update", {"silence_account": f"{NAMESPACE}/nobody"}),
        ("silence", "before_update", {"silence_account": f"{NAMESPACE}/silencer", "silence_hours": 6}),
        ("silence", "always", {}),
    )
    assert (list(failures), "could not be set" in failures[1], "403" in failures[1]) == ([1], True, True)
    assert [(method, list(ours)) for method, ours in posts] == [("POST", [first["id"]]), ("DELETE", [])]
    assert posts[0][1][first["id"]] > first["endsAt"]
    assert [silence["createdBy"] for silence in alertmanager.active()] == ["shop"]
    assert (len(alertmanager.tokens), any(token in killed + again for token in alertmanager.tokens)) == (3, False)
