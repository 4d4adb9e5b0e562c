"""An alert that a tenant wrote is told apart from the platform's."""

import pytest

from lab.cases.monitoring import ROUTE, alert, alerts
from lab.cases.objects import PATH


def test_a_tenants_precheck_alert_blocks_and_says_whose_it_is(ask):
    firing = [alert("Hold", namespace=name, openShiftUpdatePrecheck="true") for name in ("shop", "openshift-dns")]
    theirs, ours = ask("alert_firing", PATH, **alerts(*firing))["findings"]
    assert [(found["blocking"], found["namespaces"]) for found in (theirs, ours)] == [(True, ["shop"]), (True, [])]
    assert "for an application, in the namespace shop" in theirs["summary"]
    assert "application" not in ours["summary"]


def test_a_tenant_cannot_speak_for_the_platform_by_an_alerts_name(ask, one):
    assert one("alert_firing", alerts(alert("etcdMembersDown", namespace="shop")))["symptom_of"] == []
    found = ask("alert_firing", PATH, routes=[ROUTE], alerts=[alert("Watchdog", "none", namespace="shop")])["findings"]
    assert [finding["object"] for finding in found if finding["status"] == "unknown"] == ["cluster"]


@pytest.mark.parametrize(
    ("link", "is_shown"),
    [
        ("https://github.com/openshift/runbooks/blob/master/alerts/etcd/Down.md#diagnosis", True),
        ("http://wiki.example.com:8080/page?id=1&lang=en", True),
        ("oc delete namespace bank", False),
        ("https://a.example.com: oc whoami", False),
        ("https://a.example.com/;reboot", False),
        ("https://a.example.com/$(reboot)", False),
        ("https://a.example.com/\nreboot", False),
        ("https://docs.redhat.com@a.example.com/", False),
        ("javascript:alert(1)", False),
        ("file:///etc/passwd", False),
    ],
)
def test_a_runbook_is_shown_only_if_it_is_a_web_address(one, link, is_shown):
    remedy = one("alert_firing", alerts(alert("Hold") | {"annotations": {"runbook_url": link}}))["remedy"]
    assert (remedy.endswith(link), "runbook" in remedy) == (is_shown, is_shown)
