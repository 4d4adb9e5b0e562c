"""Each fix and its undoing, under the real CRDs of the first and the last release that it is offered on.

The rules and the write path run in this process. The other tests cover Kubernetes' own kinds, whose schemas are real.
"""

import itertools
from types import SimpleNamespace

import pytest

from lab import capped, faults, fixes, kept_proxies, real_crds
from lab.cases import configuration, node_health, policy
from lab.catalogue.planting import Entry
from lab.catalogue.platform import CONFIGURATION
from lab.catalogue.policy import IMAGES
from lab.standins import crds
from lab.standins.samples_operator import SamplesOperator
from plugins.plugin_utils.base.errors import ApiError
from plugins.plugin_utils.base.paths import COLLECTION, Collection
from plugins.plugin_utils.base.text import now
from plugins.plugin_utils.base.versions import Upgrade, Version
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.gates.operator_settings import OPERANDS
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.write.record_store import RecordStore
from plugins.plugin_utils.write.writer import Writer

ANY_VERSIONS = ("4.18.9", "4.19.12")
# Each has a patch on which some fix is first or last offered.
PATCHES = (1, 40)
REQUIRED = {"image-registry": {"replicas": 2, "logging": 2}}


def variant(rule, path, item):
    return Entry(rule, ANY_VERSIONS, {path: item}, is_cured=None).as_fix()


def of_operand(rule, operand, **spec):
    collection = operand.resource.collections[0]
    kind, spec = crds.KINDS.get(collection, operand.plural.title()), REQUIRED.get(operand.operator, {}) | spec
    return variant(rule, f"{collection}/{operand.name}", configuration.settings(kind, name=operand.name, **spec))


VARIANTS = {
    **{
        f"operator_unmanaged of {own.operator}": of_operand("operator_unmanaged", own, managementState="Unmanaged")
        for own in OPERANDS
        if own.if_unmanaged
    },
    **{
        f"unsupported_overrides of {own.operator}": of_operand(
            "unsupported_overrides", own, unsupportedConfigOverrides={"a": {"b": "c"}}
        )
        for own in OPERANDS
        if own.refuses_overrides
    },
    "registry_policy of a block list": variant(
        "registry_policy", IMAGES, policy.registries(blockedRegistries=["docker.io", policy.CONTENT])
    ),
}


def declared_kinds(rule):
    """Those that the rule may write, and that a CRD defines."""
    kinds = {write.partition(":")[2].partition("@")[0].partition("=")[0] for write in RULES[rule].writes}
    return {kind for kind in kinds if kind.count(".") > 1 and not kind.endswith(".k8s.io")}


def kinds_of(fix):
    collections = (path if COLLECTION.fullmatch(path) else path.rpartition("/")[0] for path in fix.touched)
    return {Collection.at(path).kind for path in collections} & declared_kinds(fix.rule)


TRIALS = {name: fix for name, fix in (fixes.FIXES | VARIANTS).items() if kinds_of(fix)}
OF_OLM = {f"{plural}.operators.coreos.com": plural for plural in ("subscriptions", "installplans")}
"""An operator's update cannot be undone, so it has a test of its own."""


def test_every_fix_is_tried_on_each_custom_kind_that_it_may_write():
    tried = {(fix.rule, kind) for fix in TRIALS.values() for kind in kinds_of(fix)}
    tried |= {("olm_max_version", kind) for kind in OF_OLM}
    assert {(rule, kind) for rule in RULES for kind in declared_kinds(rule)} == tried


@pytest.fixture
def plane(untouched_plane):
    return untouched_plane("4.21")


@pytest.fixture
def way(plane):
    api = kept_proxies.connect(plane)
    surroundings = SimpleNamespace(api=api, progress=print, warn=pytest.fail, note_record=print)
    writer = Writer(surroundings, api._client.access, check_mode=False)
    yield SimpleNamespace(api=api, writer=writer)
    writer.lease.release()
    api.close()


def upgrades(fix, release):
    versions = (Version.parse(f"{release}.{patch}") for patch in PATCHES)
    every = (Upgrade(own, to) for own in versions for to in (own.next_minor(), Version.parse(fix.target or "5.0")))
    return [one for one in every if one.version.precedes(one.target) and RULES[fix.rule].applies(one, {})]


def offered(api, fix, release):
    """The changes to its custom kind that a cluster of this release is offered, each with its object."""
    rule = RULES[fix.rule]
    options = {name: option.default for name, option in rule.options.items()}
    for upgrade in upgrades(fix, release):
        findings = decision(rule, reader.fill(Snapshot(upgrade, [rule.id], options, time=now()), api)).findings
        changes = [(found.object, change) for found in findings for change in (*found.changes, *found.proposed)]
        if own := [pair for pair in changes if Collection.at(pair[1].details.collections[0]).kind in kinds_of(fix)]:
            return own
    return []


def apply_and_undo(plane, way, fix, release):
    original = fixes.state(plane.api, fix.touched)
    for subject, change in offered(way.api, fix, release):
        way.writer.apply(fix.rule, subject, change)
    assert fixes.state(plane.api, fix.touched) != original
    assert offered(way.api, fix, release) == []
    for record in RecordStore(way.api).newest_first():
        way.writer.undo(record)
    assert (fixes.state(plane.api, fix.touched), faults.records(plane.api)) == (original, [])


@pytest.mark.parametrize("end", ["first", "last"])
@pytest.mark.parametrize("name", TRIALS)
def test_the_real_crd_takes_the_fix_and_its_undoing(name, end, request, record_property):
    fix = TRIALS[name]
    (kind,) = kinds_of(fix)
    if not (releases := [release for release in real_crds.releases_with(kind) if upgrades(fix, release)]):
        pytest.skip(f"LAB_UPSTREAM has no releases/*/{kind}.yaml of a release on which the rule runs")
    plane, way = map(request.getfixturevalue, ("plane", "way"))
    if kind == Collection.at(crds.SCCS).kind:
        crds.install(plane, crds.SCCS)
    if fix.rule == "samples_operator":
        plane.own(SamplesOperator(plane.api))
    fix.plant(plane)
    # An early schema may lack the field that has the fault, so the rule is asked under each schema in turn.
    for release in releases if end == "first" else reversed(releases):
        real_crds.enforce(plane.api, kind, release)
        if offered(way.api, fix, release):
            print(f"Tried {name} on {release}")
            apply_and_undo(plane, way, fix, release)
            record_property("trials of a fix on a real CRD", 1)
            return
    pytest.fail(f"The fix is offered on none of {releases}, the releases that have a {kind}.yaml")


@pytest.mark.parametrize("end", [0, -1], ids=["first", "last"])
def test_the_real_crds_take_an_operators_update(end, request, tmp_path):
    if not all(releases := [real_crds.releases_with(kind) for kind in OF_OLM]):
        pytest.skip("LAB_UPSTREAM has no releases/*/ with OLM's CRDs")
    plane, way = map(request.getfixturevalue, ("plane", "way"))
    olm, rule = capped.start(plane), RULES["olm_max_version"]
    for (kind, plural), own in zip(OF_OLM.items(), releases, strict=True):
        real_crds.enforce(plane.api, kind, own[end])
        olm.has_status_subresource.add(plural)
    capped.plant(olm)
    ((minor, path),) = capped.catalog_files(olm, tmp_path).items()
    options = {"remediation_approve": [capped.APPROVAL], "remediation_catalogs": {minor: [path]}}
    upgrade = Upgrade(version := Version.parse(f"{minor}.1"), version.next_minor())
    snapshot = Snapshot(upgrade, [rule.id], {**options, "olm_max_version_timeout": 30}, time=now())
    (found,) = decision(rule, reader.fill(snapshot, way.api)).findings
    for change in found.changes:
        way.writer.apply(rule.id, found.object, change)
    assert capped.csvs(plane.api) == {"db.v2.0.0": "Succeeded"}
    for record in RecordStore(way.api).newest_first():
        way.writer.undo(record)
    spec = plane.api.get(capped.SUBSCRIPTION)["spec"]
    assert (spec["channel"], spec["installPlanApproval"]) == ("stable-2", "Automatic")


def test_a_pause_that_someone_adds_meanwhile_outlasts_ours(plane, way):
    (fix := TRIALS["node_health_check"]).plant(plane)
    plane.api.patch(node_health.PATH, {"spec": {"pauseRequests": ["earlier"]}})
    ((subject, change),) = offered(way.api, fix, "4.18")
    way.writer.apply(fix.rule, subject, change)
    requests = plane.api.get(node_health.PATH)["spec"]["pauseRequests"]
    assert requests == ["earlier", node_health.OURS]
    plane.api.patch(node_health.PATH, {"spec": {"pauseRequests": [*requests[1:], "later"]}})
    way.writer.undo(*RecordStore(way.api).newest_first())
    assert (plane.api.get(node_health.PATH)["spec"]["pauseRequests"], faults.records(plane.api)) == (["later"], [])


def boot_images_of_4_18(plane):
    """The lab's own schema, which has no more selection modes than 4.18."""
    selection = {"type": "object", "properties": {"mode": {"type": "string", "enum": ["All", "Partial"]}}}
    managers = {"type": "array", "items": crds.ANYTHING | {"properties": {"selection": selection}}}
    spec = {"managedBootImages": {"type": "object", "properties": {"machineManagers": managers}}}
    collection, schema = CONFIGURATION.removesuffix("/cluster"), crds.ANYTHING | {"properties": spec}
    crds.install(plane, collection, specs={"machineconfigurations": schema}, kinds={collection: "MachineConfiguration"})
    (fix := TRIALS["boot_images_aws_gcp"]).plant(plane)
    return fix


@pytest.mark.parametrize("original", [None, {}])
def test_an_empty_list_is_written_and_undone_though_each_first_try_fails(plane, way, monkeypatch, original):
    fix, tries, patch = boot_images_of_4_18(plane), itertools.count(), way.api.patch
    plane.api.patch(CONFIGURATION, {"spec": {"managedBootImages": original}})

    def unreliable(collection, *arguments):
        if "/machineconfigurations" in collection and next(tries) % 2 == 0:
            raise ApiError(503, "the server is restarting")
        return patch(collection, *arguments)

    monkeypatch.setattr(way.api, "patch", unreliable)
    apply_and_undo(plane, way, fix, "4.18")
    assert next(tries) == 4
