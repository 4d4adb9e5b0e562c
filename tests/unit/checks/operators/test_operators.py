"""Operators that are stuck, and the steps that take one past its limit."""

import gzip
import json
import tracemalloc

import pytest
import yaml

from lab.cases import configuration as objects
from lab.cases import supply
from lab.cases.objects import ADVICE, STALL, item
from lab.cases.supply import CATALOG, bundle, catalog_source, channel, csv, install_plan, subscription
from lab.cases.troubles import ago
from lab.cases.workloads import unpack
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.operators import semver
from plugins.plugin_utils.inputs import catalogs, option_files
from plugins.plugin_utils.model.variables import sequence

PATH, CATALOGS = ["4.16.9", "4.18"], "remediation_catalogs"
HEALTHY = {"catalogsources": [catalog_source()], "clusterserviceversions": [csv("db")]}


def failing(kind, message="It failed."):
    return {**condition(kind, True), "message": message}


@pytest.fixture
def stuck(diagnose):
    def findings(versions=PATH, **objects):
        return [found for found in diagnose(versions, **HEALTHY | objects) if found.rule == "olm_stuck"]

    return findings


@pytest.mark.parametrize(
    ("limit", "hop"), [(None, None), ("4.16", "4.16 to 4.17"), ("4.17", "4.17 to 4.18"), ("4.18", None)]
)
def test_a_waiting_plan_blocks_only_where_it_holds_a_capped_operator_back(stuck, limit, hop):
    (found,) = stuck(
        subscriptions=[
            subscription("db", wanted="1.1.0", plan="new"),
            subscription("mq", installPlanApproval="Manual"),
        ],
        installplans=[install_plan("new", "RequiresApproval", "db.v1.1.0"), install_plan("old", "RequiresApproval")],
        clusterserviceversions=[csv("db", limit=limit)],
    )
    assert (found.object, found.blocking, found.hop and str(found.hop)) == ("installplan/ops/new", bool(hop), hop)
    assert "The Subscription mq has manual approval, which applies to the whole namespace." in found.evidence
    assert "oc patch installplan new -n ops" in found.to_do


@pytest.mark.parametrize(("limit", "expected"), [(None, []), ("4.16", [True])])
def test_a_failed_unpack_is_told_here_only_where_it_blocks(stuck, limit, expected):
    objects = {"subscriptions": [subscription("db", failing("BundleUnpackFailed"))]}
    assert [found.blocking for found in stuck(**objects, clusterserviceversions=[csv("db", limit=limit)])] == expected


def test_a_dead_catalog_is_one_finding_with_all_that_it_stops(stuck):
    blame = failing("ResolutionFailed", "failed to populate resolver cache from source dead/openshift-marketplace: EOF")
    (found,) = stuck(
        catalogsources=[catalog_source(), catalog_source("openshift-marketplace/dead", "TRANSIENT_FAILURE")],
        subscriptions=[subscription("db", blame), subscription("mq", blame)],
        clusterserviceversions=[csv("db", limit="4.16")],
    )
    assert (found.object, found.blocking) == ("catalogsource/openshift-marketplace/dead", True)
    assert "The problem holds up these Subscriptions: ops/db, ops/mq." in found.evidence


UNRESOLVED = failing("ResolutionFailed", "constraints not satisfiable: no operators found in channel old of package db")


@pytest.mark.parametrize(
    ("objects", "subjects"),
    [
        ({"subscriptions": [subscription("db", UNRESOLVED), subscription("mq", UNRESOLVED)]}, ["namespace/ops"]),
        ({"subscriptions": [subscription("db", UNRESOLVED)], "catalogsources": []}, [f"catalogsource/{CATALOG}"]),
        (
            {"subscriptions": [subscription("db", failing("InstallPlanMissing"), wanted="2.0.0")]},
            ["subscription/ops/db"],
        ),
        ({"subscriptions": [subscription("db", failing("InstallPlanMissing"))]}, []),
        ({"subscriptions": [subscription("db", failing("Deprecated"))]}, []),
        (
            {
                "subscriptions": [subscription("db", failing("InstallPlanFailed"), plan="p")],
                "installplans": [install_plan("p", "Failed", "db.v1.1.0", approved=True)],
            },
            ["installplan/ops/p"],
        ),
        (
            {
                "clusterserviceversions": [
                    csv("db", phase="Replacing"),
                    csv("db", "2.0.0", None, "Pending", "db.v1.0.0"),
                ]
            },
            ["csv/ops/db.v2.0.0"],
        ),
        ({"clusterserviceversions": [csv("db", phase="Installing", since=ago(1))]}, []),
        ({"clusterserviceversions": [csv("db", phase="Failed", since=ago(1))]}, ["csv/ops/db.v1.0.0"]),
        ({"catalogsources": [catalog_source(state="CONNECTING", creationTimestamp=ago(1))]}, []),
        ({"catalogsources": [catalog_source(state="IDLE")]}, []),
    ],
)
def test_one_finding_for_each_cause(stuck, objects, subjects):
    assert [(found.object, found.blocking) for found in stuck(**objects)] == [(name, False) for name in subjects]


@pytest.mark.parametrize(
    ("image", "notes", "is_pinned"),
    [
        ("mirror.example.com:8443/redhat/redhat-operator-index:v4.12", {}, True),
        ("mirror.example.com/redhat/certified-operator-index@sha256:" + "0" * 64, {}, True),
        ("example.com/own/catalog:v4.16-20260101", {}, True),
        ("example.com/own/catalog:v4.18", {}, False),
        ("example.com/own/catalog:v4.6", {}, False),
        ("example.com/own/catalog:v4.16.3", {}, False),
        ("example.com/own/catalog:v4.16", {"olm.catalogImageTemplate": "example.com/c:v1.{kube_minor_version}"}, False),
        ("registry.redhat.io/redhat/redhat-operator-index:v4.16", {}, True),
    ],
)
def test_a_catalog_that_stays_behind(ask, image, notes, is_pinned):
    own = catalog_source("openshift-marketplace/own", image=image, annotations=notes)
    assert len(ask("olm_catalog_pinned", PATH, catalogsources=[own])["findings"]) == is_pinned
    assert ask("olm_catalog_pinned", ["4.16.9", "4.16.20"], catalogsources=[own])["state"] == "not_applicable"


def stream(*objects):
    return "".join(json.dumps(each, indent=2) for each in objects)


LINE = [
    bundle("db", "1.0.0", "4.16"),
    bundle("db", "1.1.0", "4.16"),
    bundle("db", "1.2.0", 4.17),
    bundle("db", "1.3.0"),
]
STABLE = channel("db", "stable", "1.0.0", "1.1.0", "1.2.0", "1.3.0")


@pytest.fixture
def steps(ask, tmp_path):
    def said(target, by_minor, **objects):
        for minor, content in by_minor.items():
            (tmp_path / minor).write_text(stream(*content))
        objects = {"subscriptions": [subscription("db")], "clusterserviceversions": [csv("db", limit="4.16")]} | objects
        options = {CATALOGS: {minor: [str(tmp_path / minor)] for minor in by_minor}}
        (found,) = ask("olm_max_version", ["4.16.9", target], options, **objects)["findings"]
        assert found["blocking"]
        return " ".join(found["evidence"])

    return said


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([STABLE], "2 steps: db.v1.1.0, db.v1.2.0. db.v1.2.0 is the lowest"),
        # OLM takes the entry nearest the head, and offers no lesser step.
        (
            [channel("db", "stable", "1.0.0", "1.1.0", "1.2.0", "1.3.0", v1_3_0={"skipRange": ">=1.0.0 <1.3.0"})],
            "1 step: db.v1.3.0.",
        ),
        ([channel("db", "stable", "1.0.0", "1.1.0", "1.2.0", v1_2_0={"skips": ["db.v1.0.0"]})], "1 step: db.v1.2.0."),
        ([channel("db", "stable", "1.1.0", "1.2.0", v1_1_0={"skipRange": "<1.1.0"})], "2 steps: db.v1.1.0, db.v1.2.0."),
        (
            [channel("db", "stable", "1.0.0", "1.1.0"), channel("db", "next", "1.1.0", "1.2.0", "1.3.0")],
            "2 steps: db.v1.1.0, db.v1.2.0 after a change to the channel next.",
        ),
        ([channel("db", "stable", "1.0.0", "1.1.0")], "has no update from db.v1.0.0 to a version that allows 4.17"),
        ([channel("db", "stable", "1.0.0", "1.2.0", v1_0_0={"replaces": "db.v1.2.0"})], "has no update"),
        ([STABLE, bundle("db", "1.2.0", "4.17", kubernetes="1.30.0")], "has no update"),
        ([STABLE, bundle("db", "1.2.0", "4.17", kubernetes="1.29.0")], "db.v1.2.0 is the lowest"),
    ],
)
def test_the_steps_are_those_that_olm_would_take(steps, content, expected):
    assert expected in steps("4.17", {"4.16": [*LINE, bundle("other", "9.0.0"), *content]})


def test_each_hop_takes_the_catalog_of_its_own_release(steps):
    first = [*LINE, channel("db", "stable", "1.0.0", "1.1.0", "1.2.0")]
    assert "runs 4.17, update it in 1 step: db.v1.3.0. db.v1.3.0 is the lowest" in steps(
        "4.18", {"4.16": first, "4.17": [*LINE, STABLE]}
    )
    assert "Add the catalog of 4.17 to remediation_catalogs too" in steps("4.18", {"4.16": first})
    assert "no catalog of 4.16 with this operator" in steps("4.18", {"4.17": first})


def test_the_subscription_and_its_plan_are_named(steps):
    waiting = {
        "subscriptions": [subscription("db", plan="p")],
        "installplans": [install_plan("p", "RequiresApproval", "db.v1.1.0")],
    }
    said = steps("4.17", {}, **waiting)
    assert f"Subscription ops/db follows the channel stable of the catalog {CATALOG}" in said
    assert "The InstallPlan ops/p, for db.v1.1.0, waits for approval." in said
    assert "has no Subscription" in steps("4.17", {}, subscriptions=[item("ops/other")])
    assert "Subscription" not in steps("4.17", {}, subscriptions=ApiError(403, "forbidden"))


def test_a_catalog_that_is_damaged_further_on_is_named(steps):
    assert "an olm.channel of db is malformed" in steps("4.17", {"4.16": [*LINE, {**STABLE, "entries": [3]}]})


AS_SAVED = {
    "indented": lambda objects: stream(*objects).encode(),
    "one to a line, from Windows": lambda objects: "\r\n".join(map(json.dumps, objects)).encode("utf-8-sig"),
    "from PowerShell": lambda objects: stream(*objects).encode("utf-16"),
    "packed": lambda objects: gzip.compress(stream(*objects).encode()),
    "YAML": lambda objects: yaml.safe_dump_all(objects, explicit_start=True).encode(),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_every_form_of_a_catalog_reads_alike(tmp_path, form, monkeypatch):
    monkeypatch.setattr(catalogs, "PIECE", 7)
    objects = [{"schema": "olm.package", "name": "db", "defaultChannel": "stable"}, STABLE, *LINE]
    (tmp_path / "clean").write_text(stream(*objects))
    (tmp_path / "configs" / "db").mkdir(parents=True)
    (tmp_path / "configs" / "db" / "catalog.json").write_bytes(AS_SAVED[form](objects))
    clean, *others = (
        catalogs.load({"4.16": [str(tmp_path / name)]}, ["db"])
        for name in ("clean", "configs", "configs/db/catalog.json")
    )
    assert (others, len(clean[0].bundles)) == ([clean, clean], 4)


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_limit_keeps_its_last_zero(tmp_path, dump):
    (tmp_path / "c").write_text(dump(bundle("db", "1.0.0", 4.29)).replace("4.29", "4.20"))
    assert catalogs.load({"4.16": [str(tmp_path / "c")]}, ["db"])[0].bundles["db.v1.0.0"].limits == ["4.20"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no catalog in it"),
        ('{"schema": "olm.package", "na', "cut short"),
        ("<html>Sign in</html>", "no file-based catalog"),
        ('{"kind": "List"}', "no file-based catalog"),
        ("a: [", "damaged"),
        ("[" * 100_000, "nest"),
        ('{"a":' * 100_000, "damaged"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_is_no_catalog_is_refused(tmp_path, text, said):
    (tmp_path / "c").write_text(text)
    with pytest.raises(ValueError, match=said):
        option_files.value_of(RULES["olm_max_version"].options[CATALOGS], {"4.16": str(tmp_path / "c")})


def test_the_ways_to_name_catalogs():
    parse = RULES["olm_max_version"].options[CATALOGS].parse
    for given in ({"4.16": "a"}, {4.16: ["a"]}, '{"4.16": "a"}', "{'v4.16': 'a'}", "4.16=a", ["4.16=a"]):
        assert parse(given) == {"4.16": ["a"]}
    for given, said in (("a.json", "each minor release"), ({4.2: "a"}, "quotes"), ({"4.16": None}, "each minor")):
        with pytest.raises(ValueError, match=said):
            parse(given)


@pytest.mark.parametrize(("given", "path"), [("4.16=1if.json", "1if.json"), (r"{'4.16': 'a\d'}", r"a\d")])
def test_python_does_not_remark_on_a_catalogs_path(recwarn, given, path):
    assert (RULES["olm_max_version"].options[CATALOGS].parse(given), recwarn.list) == ({"4.16": [path]}, [])


@pytest.mark.parametrize("given", ["{['4.16', 'a']}", "[{{'4.16': 'a'}}]", f"[{'-' * 99999}1]"], ids=len)
def test_text_that_only_looks_like_a_mapping_or_a_list_is_refused_in_words(given):
    with pytest.raises(ValueError, match="each minor release"):
        RULES["olm_max_version"].options[CATALOGS].parse(given)
    with pytest.raises(ValueError, match="is not a list"):
        sequence(given)


def test_a_large_catalog_is_never_held_whole(tmp_path):
    with (tmp_path / "c").open("w") as file:
        file.writelines(stream({**bundle(f"p{number}", "1.0.0"), "data": "x" * 200_000}) for number in range(300))
        file.write(stream(STABLE, *LINE))
    tracemalloc.start()
    (package,) = catalogs.load({"4.16": [str(tmp_path / "c")]}, ["db"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(package.bundles), peak < 10**7) == (4, True)


@pytest.mark.parametrize(
    ("version", "ranges", "is_in"),
    [
        ("4.16.0-202405010000", ">=4.3.0-0 <4.16.0-202406010000", True),
        ("4.16.0", ">=4.3.0-0 <4.16.0-202406010000", False),
        ("1.10.0", ">= 1.2.0 < 1.9.0", False),
        ("1.2.7+build.5", "<1.0.0 || 1.2.x", True),
        ("1.3.0", ">=1.2.x <1.3.x", False),
        ("1.0.0-rc.10", ">1.0.0-rc.9 <1.0.0", True),
        ("1.0.0", ">0.9.0 !1.0.0", False),
        ("1.0.0", "", False),
        ("1.0.0", "soon", False),
        ("", "<1.0.0", False),
    ],
)
def test_skip_ranges(version, ranges, is_in):
    assert semver.is_in_range(version, ranges) == is_in


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["4.18.9", "4.19.7"], [STALL]),
        (["4.19.6", "4.19.13"], [STALL]),
        (["4.18.9", "4.19"], [ADVICE]),
        (["4.18.9", "4.19.6"], []),
        (["4.18.9", "4.19.14"], []),
        (["4.19.7", "4.19.13"], []),
    ],
)
def test_a_missing_plugin_matters_only_on_the_way_into_the_faulty_patches(ask, versions, expected):
    found = ask("console_plugin_missing", versions, **objects.console("monitoring-plugin"))["findings"]
    assert [one["effect"] for one in found] == expected


@pytest.mark.parametrize(
    ("limit", "is_parsed"), [("4.20", True), ("v4.20.0", True), ("4.20.5", False), ("4.20.0-a", False)]
)
def test_olm_takes_no_patch_number_in_a_limit(one, limit, is_parsed):
    found = one("olm_max_version", {"clusterserviceversions": [supply.csv("db", limit=limit)]}, ["4.18.9", "4.19"])
    assert (found["blocking"], "cannot parse" in found["summary"]) == (not is_parsed, not is_parsed)


@pytest.mark.parametrize("lost", [{}, {"jobs": [], "configmaps": []}], ids=["with its job", "without"])
def test_a_failed_unpack_is_left_alone_where_olm_would_not_try_again(one, lost):
    failure = condition("InstallPlanFailed", True, "InstallCheckFailed", "Bundle unpacking failed.")
    objects = unpack("Failed") | {"subscriptions": [item("ops/backup", failure, spec={"source": "mirror"})]}
    finding = one("olm_bundle_unpack", objects | lost, ["4.12.9", "4.13"], approve=["*"])
    assert (finding["object"], finding["status"], finding["changes"]) == ("ops/backup", "open", [])
    assert "Refreshing failing subscriptions" in finding["remedy"]
    assert len(one("olm_bundle_unpack", objects, ["4.14.9", "4.15"], approve=["*"])["changes"]) == 2
