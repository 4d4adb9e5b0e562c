"""Each format, read by a real reader of it, from a fleet whose cluster says hostile things."""

import base64
import io
from xml.etree import ElementTree

import pypdf
import pytest
from markdown_it import MarkdownIt

from lab import browser, drains, faults, gates, playbooks
from lab.processes import free_port
from lab.standins import crds

HOSTILE = (
    "</li></pre><script>document.title='run'</script><img src=//127.0.0.1:1/x> {{ 7*6 }} {% raw %} "
    "a|b ]]> &amp; `c` ``` **d** _e_ [f](//g) ![h](//i) @all #1 www.j.invalid :k: $l$ \\ \x1b[2J\x00\u202e END"
)
SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\x00", "\\x00").replace("\u202e", "\\u202e")


@pytest.fixture(scope="module")
def reported(planes, tmp_path_factory):
    plane, directory = planes("4.21"), tmp_path_factory.mktemp("reports")
    api = plane.api
    crds.set_cluster_version(api, "4.21.3")
    faults.forget_records(api)
    faults.remove_pods(api)
    conditions = [gates.condition("Available", True), gates.condition("Degraded", True, message=HOSTILE)]
    crds.replace(api, crds.CLUSTER_OPERATORS, "dns", status={"conditions": conditions})
    gates.gate(api)
    drains.dead_webhook(api)
    down = plane.write_kubeconfig(directory / "down", port=free_port())
    hosts = playbooks.local(prod={"remediation_kubeconfig": plane.kubeconfig}, spare={"remediation_kubeconfig": down})
    waiver = {"rule": "pool_paused", "object": "*", "reason": "<b>x|y</b>", "expiry": "2020-01-01"}
    hosts["prod"] |= {"remediation_waivers": [waiver], "remediation_approve": "webhook_unreachable:policy"}
    run = playbooks.run("remediate", directory, hosts={"clusters": hosts})
    drains.clear(api)
    gates.clear(api)
    return run, directory / "upgrade-report"


def test_on_the_terminal_and_in_json(reported):
    run, _ = reported
    assert SHOWN in " ".join(run.output.split())
    assert not set("\x1b\x00\u202e") & set(run.output)
    assert any(HOSTILE in line for finding in run.report["clusters"][0]["findings"] for line in finding["evidence"])


def test_the_page_in_a_browser_and_on_paper(reported, tmp_path):
    with browser.firefox(tmp_path) as page:
        page.get((reported[1] / "report.html").as_uri())

        def texts(selector):
            return [element.text for element in page.find_elements("css selector", selector)]

        assert (page.title, texts("body > :first-child h1")) == ("BLOCKED: OpenShift upgrade report", ["BLOCKED"])
        assert texts("thead th") == ["Rule", "prod: blocked", "spare: unknown"]
        assert {"admin_ack blocks unknown", "webhook_unreachable fixed unknown"} <= set(texts("tbody tr"))
        assert texts("#cluster-0 h3") == [
            "Unrestored",
            "Route",
            "Blocks a minor update",
            "Stalls the update",
            "Fixed",
            "Next",
        ]
        assert any(SHOWN in line for line in texts("li"))
        assert texts("[data-sign='+']")[0] == f'+data.{gates.GATE}: "true"'
        assert any("--limit prod" in command and gates.GATE in command for command in texts("article pre"))
        assert texts("script, img, b, iframe, [src], link[rel=stylesheet]") == []
        assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
        page.set_window_size(500, 800)
        assert page.execute_script("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")
        sheets = pypdf.PdfReader(io.BytesIO(base64.b64decode(page.print_page()))).pages
    printed = ["".join(sheet.extract_text().split()) for sheet in sheets]
    assert printed[0].startswith("BLOCKED")
    assert any("operator_degraded:dns" in sheet and "END" in sheet for sheet in printed)


def test_markdown(reported):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse((reported[1] / "report.md").read_text())
    inline = [child for token in tokens for child in token.children or ()]
    assert (tokens[0].tag, tokens[1].content) == ("h1", "BLOCKED")
    assert any(SHOWN in child.content for child in inline)
    assert any("<b>x|y</b>" in child.content for child in inline)
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close", "link_open", "link_close"}
    assert {child.attrs["href"][:8] for child in inline if child.type == "link_open"} == {"https://"}
    assert [token.type for token in tokens].count("th_open") == 3


def test_junit(reported):
    root = ElementTree.parse(reported[1] / "report.xml").getroot()
    failed = {case.get("name"): case[0].text for case in root[0] if case.find("failure") is not None}
    assert (set(failed), SHOWN in failed["operator_degraded"]) == ({"admin_ack", "operator_degraded"}, True)
    assert [(suite.get("name"), suite.get("failures")) for suite in root] == [("prod", "2"), ("spare", "0")]
    assert (root[0].get("errors"), root[1].get("errors")) == ("0", root[1].get("tests"))
    assert "connection refused" in root[1].find("testcase/error").text
