"""Each format, read by a real reader of it, from a fleet whose cluster says hostile things."""

import base64
import io
import unicodedata
from dataclasses import replace
from xml.etree import ElementTree

import pypdf
import pytest
from markdown_it import MarkdownIt

from lab import browser, drains, faults, gates, playbooks
from lab.processes import reserved_port
from lab.standins import crds
from plugins.plugin_utils.base.codec import decode
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.report import files
from plugins.plugin_utils.verdict.entries import Report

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
    down = plane.write_kubeconfig(directory / "down", port=reserved_port())
    hosts = playbooks.local(prod={"remediation_kubeconfig": plane.kubeconfig}, spare={"remediation_kubeconfig": down})
    waiver = {"rule": "pool_paused", "object": "*", "reason": "<b>x|y</b>", "expiry": "2020-01-01"}
    hosts["prod"] |= {"remediation_waivers": [waiver], "remediation_approve": "webhook_unreachable:policy"}
    run = playbooks.run("remediate", directory, "-v", hosts={"clusters": hosts})
    drains.clear(api)
    gates.clear(api)
    return run, directory / "upgrade-report"


def test_on_the_terminal_and_in_json(reported):
    run, _ = reported
    assert SHOWN in " ".join(run.output.split())
    assert not set("\x1b\x00\u202e") & set(run.output)
    assert any(HOSTILE in line for finding in run.report["clusters"][0]["findings"] for line in finding["evidence"])


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with browser.firefox(tmp_path_factory.mktemp("browser")) as firefox:
        yield firefox


def texts(page, selector):
    return [element.text for element in page.find_elements("css selector", selector)]


def sheets(page):
    """The text of each printed page, with no spaces and no ligatures."""
    printed = pypdf.PdfReader(io.BytesIO(base64.b64decode(page.print_page()))).pages
    return ["".join(unicodedata.normalize("NFKC", sheet.extract_text()).split()) for sheet in printed]


def require_plain_and_narrow(page):
    assert texts(page, "script, img, b, iframe, [src], link[rel=stylesheet]") == []
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    page.set_window_size(500, 800)
    assert page.execute_script("const e = document.documentElement; return e.scrollWidth <= e.clientWidth")
    page.set_window_size(1200, 800)


def test_the_fleets_page_leads_to_a_change_request(reported, page):
    page.get((reported[1] / "report.html").as_uri())
    assert page.title == "Fleet: 1 blocked, 1 unknown"
    assert texts(page, "#clusters tbody th") == ["prod", "spare"]
    require_plain_and_narrow(page)

    page.find_element("link text", "prod").click()
    assert texts(page, "h1") == ["prod: BLOCKED"]
    assert texts(page, "h3") == ["Blocks a minor update", "Stalls the update", "Fixed"]
    assert any(SHOWN in line for line in texts(page, "dd"))
    assert texts(page, "[data-sign='+']")[0] == f'+data.{gates.GATE}: "true"'
    assert any("--limit prod" in command and gates.GATE in command for command in texts(page, "article pre"))
    assert texts(page, "#rules:not([open]) summary") == [f"All {len(RULES)} rules, by outcome"]
    require_plain_and_narrow(page)
    first, *others = sheets(page)
    asked = ("prod:BLOCKED", "Route", "Verdict", "Reboots", "Duration", "Affected", "Notchecked", "Howtobackitout")
    assert [part for part in (*asked, "failurePolicy") if part not in first] == []
    assert "Evidence" not in first
    assert any("dns(operator_degraded)" in sheet and "END" in sheet for sheet in others)


@pytest.mark.parametrize(("size", "most_sheets"), [(30, 4), (300, 30)])
def test_a_large_fleet_has_one_row_for_each_cluster(reported, page, tmp_path, size, most_sheets):
    report = decode(Report, reported[0].report)
    names = [f"site-{number:03}" for number in range(size)]
    clusters = [replace(report.clusters[n % 2], name=name, host=name, id=name) for n, name in enumerate(names)]
    files.save(replace(report, clusters=clusters), [], names, tmp_path, None)
    page.get((tmp_path / "report.html").as_uri())
    links = page.execute_script("return [...document.querySelectorAll('#clusters a')].map(a => a.getAttribute('href'))")
    assert links == [f"clusters/{name}.html" for name in (*names[::2], *names[1::2])]
    assert all((tmp_path / link).is_file() for link in links)
    assert texts(page, "#commonest td:nth-child(2)") == [str(size // 2)] * 2
    require_plain_and_narrow(page)
    assert len(sheets(page)) <= most_sheets


@pytest.mark.parametrize(
    ("name", "title", "columns"),
    [("report.md", "Fleet: 1 blocked, 1 unknown", 8), ("clusters/prod.md", "prod: BLOCKED", 3)],
)
def test_markdown(reported, name, title, columns):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse((reported[1] / name).read_text())
    inline = [child for token in tokens for child in token.children or ()]
    assert (tokens[0].tag, tokens[1].content) == ("h1", title)
    lines = ["".join(child.content for child in token.children or ()) for token in tokens]
    assert any(SHOWN in line for line in lines) == (name != "report.md")
    assert any("<b>x|y</b>" in child.content for child in inline)
    kinds = {child.type for child in inline} - {"code_inline"}
    assert kinds == {"text", "strong_open", "strong_close", "link_open", "link_close"}
    assert {child.attrs["href"][:8] for child in inline if child.type == "link_open"} <= {"https://", "clusters"}
    assert [token.type for token in tokens].count("th_open") == columns


def test_junit(reported):
    root = ElementTree.parse(reported[1] / "report.xml").getroot()
    failed = {case.get("name"): case[0].text for case in root[0] if case.find("failure") is not None}
    assert (set(failed), SHOWN in failed["operator_degraded"]) == ({"admin_ack", "operator_degraded"}, True)
    assert [(suite.get("name"), suite.get("failures")) for suite in root] == [("prod", "2"), ("spare", "0")]
    assert (root[0].get("errors"), root[1].get("errors")) == ("0", root[1].get("tests"))
    assert "connection refused" in root[1].find("testcase/error").text
