"""Certificates and trusted authorities."""

import pytest

from lab.cases import configuration as objects
from lab.cases.objects import ADVICE, PATH, STALL, item, version
from lab.certificates import pem
from lab.gates import condition


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (None, [STALL]),
        ("TUlJQ2R6Q0NB", [STALL]),
        (pem(days=10), [ADVICE]),
        (pem(days=-10) + pem("Another"), [ADVICE]),
        (pem().replace("MII", "AAA", 1), [ADVICE]),
        (pem(days=-10) + pem(), []),
        (f"# A comment.\n{pem()}".replace("\n", "\r\n"), []),
    ],
    ids=["missing", "no PEM", "expiring", "expired", "unparsed", "renewed", "sound"],
)
def test_the_proxys_authorities(ask, text, expected):
    proxies = [item("cluster", spec={"trustedCA": {"name": "ours"}})]
    bundle = objects.bundle("openshift-config/ours", text) if text else {}
    assert [one["effect"] for one in ask("trusted_ca", PATH, proxies=proxies, **bundle)["findings"]] == expected


def test_a_login_certificate_that_is_about_to_expire_is_advice(one):
    assert one("oauth_certificate", objects.bundle(objects.OAUTH, pem(days=3)))["effect"] == ADVICE


@pytest.mark.parametrize(
    ("chain", "versions", "expected"),
    [
        (pem() + pem("Example CA", "Root", sha1=True), objects.TO_4_16, [True]),
        (pem(sha1=True), ["4.14.9", "4.15"], [False]),
        (pem() + pem("Example CA", sha1=True), objects.TO_4_16, []),
    ],
    ids=["intermediate", "later", "root"],
)
def test_the_default_chain_is_judged_before_its_operator_does(ask, chain, versions, expected):
    published = objects.bundle("openshift-config-managed/default-ingress-cert", chain)
    assert [one["blocking"] for one in ask("ingress_certificate", versions, **published)["findings"]] == expected


def test_a_routes_key_is_not_kept_and_its_gate_is_told_under_it(filled, diagnose):
    warned = {"ingress": [{"conditions": [condition("UnservableInFutureVersions", True)]}]}
    routes = [item("shop/web", spec={"tls": {"key": "hunter2"}}, status=warned)]
    assert "hunter2" not in filled("route_certificate", objects.TO_4_16, routes=routes).dumps()
    gate = {"ack-4.15-route-config-not-supported-in-4.16": "A route is not supported."}
    gates = [objects.config_map("openshift-config-managed/admin-gates", **gate)]
    found = diagnose(objects.TO_4_16, **version(), routes=routes, configmaps=gates)
    assert [one.rule for one in found if one.blocking] == ["route_certificate"]
