"""Messages and logs keep their cause, and lose their secrets."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab.cases.troubles import AT_REST, crashing, degraded, event, pod
from plugins.plugin_utils.base import excerpts
from plugins.plugin_utils.base.redaction import env_values

SECRET = "s3cr3tv4lue"


@pytest.mark.parametrize(
    "text",
    [
        f"Authorization: Bearer {SECRET}",
        f"login with sha256~{SECRET} failed",
        f"got eyJhbGciOi.{SECRET}.abc",
        f"dial postgres://app:{SECRET}@db:5432/shop",
        f"+ export DATABASE={SECRET}",
        f"dbPassword: {SECRET}",
        f'{{"client_secret": "a b {SECRET}"}}',
        f'{{\\"auth\\":\\"{SECRET}\\"}}',
        f"--api-key {SECRET} --verbose",
        f"GET /v2/blob?sig={SECRET}&se=1",
        f"using token {SECRET} for the call",
        f'Env:[]core.EnvVar{{{{Name:"A", Value:"{SECRET}"}}}}',
        f'{{"name":"A","value":"{SECRET}"}}',
        f"source: data:text/plain;base64,{SECRET}",
        f"-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----",
    ],
)
def test_a_secret_is_known_by_its_place_or_its_prefix(text):
    for lines in (excerpts.of_message(text), excerpts.of_log(text, [])):
        assert SECRET not in "".join(lines)
        assert "[hidden]" in "".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        'secret "router-certs" not found',
        'failed to merge global pull secret:  json: unknown field "helpers"',
        "could not get a token: connection refused",
        "invalid credentials: 401 Unauthorized",
        "OAuthServerRouteEndpointAccessibleControllerDegraded: x509: certificate has expired",
        f"pull lab.invalid/release@sha256:{'ab12' * 16}: manifest unknown",
        f'machineconfig "rendered-worker-{"ab12" * 8}" not found',
        'spec.desiredUpdate.version: Invalid value: "4.20.9"',
        "open /etc/NetworkManager/dispatcher.d/30-resolv-prepender: permission denied",
    ],
)
def test_an_ordinary_message_is_left_as_it_is(text):
    assert excerpts.of_message(text) == [text]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(categories=("L", "N", "P", "S")), min_size=8, max_size=60), st.integers(0, 4000))
def test_a_pods_environment_value_is_found_whatever_it_is(value, offset):
    (line,) = excerpts.of_log(f"{'. ' * offset}<{value}> was refused\n", list(env_values("SETTING", value)))
    assert f"<{value}>" not in line


def test_nothing_that_a_pod_reports_shows_its_environment(diagnose):
    plain = "correct horse"
    containers = [{"name": "main", "env": [{"name": "PHRASE", "value": plain}]}]
    (found,) = diagnose(
        AT_REST,
        clusteroperators=[degraded()],
        pods=[pod(container=crashing(f"one {plain}"), containers=containers)],
        events=[event("Unhealthy", f"two {plain}")],
        logs={"dns-5d8f-a": f"three {plain}\n"},
    )
    text = "\n".join(found.evidence)
    assert (plain in text, text.count("[$PHRASE]")) == (False, 3)


def test_the_end_of_a_long_message_and_an_error_in_its_middle_are_kept():
    assert excerpts.as_one_line(f"could not apply: {'wrapped: ' * 2000}disk full").endswith("wrapped: disk full")
    lines = [f"step {number}" for number in range(50)]
    lines[25] = "error: disk full"
    assert {"step 0", "error: disk full", "step 49"} <= {*excerpts.of_message("\n".join(lines))}


def test_a_panic_is_found_above_its_stack():
    stack = "goroutine 1 [running]:\n" + "main.run(0x1)\n\t/src/main.go:9 +0x1\n" * 400
    assert "panic: no such host" in excerpts.of_log(f"starting\npanic: no such host\n\n{stack}", [])


@pytest.mark.parametrize("unit", ["a", "A", "password", "-----BEGIN A-----", "://", "a(", "\\", "content mismatch "])
def test_a_huge_hostile_text_takes_little_time(unit):
    started = time.process_time()
    excerpts.of_message(text := unit * (2_000_000 // len(unit)))
    excerpts.of_log(text, list(env_values("A", "abcdefgh")))
    assert time.process_time() - started < 5
