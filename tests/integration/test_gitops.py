"""Fixes of what Git sets. Their components are built by the real `oc kustomize`, and applied to a real server."""

import json
import stat
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from lab import capped, drains, faults, fixes, gates, kept_proxies
from lab.fix import Fix
from lab.standins import argo, crds
from plugins.plugin_utils.access.live.commands import CommandApi
from plugins.plugin_utils.base.text import now
from plugins.plugin_utils.base.versions import Upgrade, Version
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.decisions import decision
from plugins.plugin_utils.model.details import Create, Patch, Remove, Rewrite
from plugins.plugin_utils.model.snapshot import Snapshot
from plugins.plugin_utils.read import reader
from plugins.plugin_utils.report import components
from plugins.plugin_utils.write.writer import Writer

RELEASE = "4.21"
pytestmark = pytest.mark.in_process
BUDGET = f"{drains.BUDGETS}/db"
WITHOUT_COMPONENT = {
    *("scc_priority", "samples_ahead", "samples_stuck"),  # Steps that the collection has to follow as they happen.
    *("acm_role", "added_role", "controller_role"),  # A grant has a manifest of its own, in grants/.
    *("suspended_pruner", "unpack", "bootstrap_marker"),  # They only create or delete what no manifest has.
    "control_plane_label",  # It is made whoever owns the node.
    *("monitoring_config", "monitoring_prometheus_adapter"),  # Their text can hold a credential.
}


def _manual_at_the_head(plane):
    capped.plant(plane.olm)
    plane.api.patch(capped.SUBSCRIPTION, {"spec": {"installPlanApproval": "Manual"}})


TRIALS = {name: fix for name, fix in fixes.FIXES.items() if name not in WITHOUT_COMPONENT}
TRIALS["operator's channel"] = replace(fixes.FIXES["operator"], plant=_manual_at_the_head)
TRIALS["budget with a percentage"] = Fix(
    "pdb_blocks_drain",
    lambda plane: (drains.workload(plane.api), drains.budget(plane.api, minAvailable="100%")),
    None,
    start=drains.start_controller,
)


@pytest.fixture(scope="module")
def way(planes):
    api = kept_proxies.connect(planes(RELEASE))
    yield SimpleNamespace(api=api, client=api._client, progress=print, warn=pytest.fail, note_record=print)
    api.close()


def findings(plane, way, fix):
    rule, version = RULES[fix.rule], Version.parse(plane.api.get(gates.VERSION)["status"]["desired"]["version"])
    options = {name: option.default for name, option in rule.options.items()}
    options |= {name: rule.options[name].parse(value) for name, value in fix.variables(plane).items()}
    upgrade = Upgrade(version, Version.parse(fix.target) if fix.target else version.next_minor())
    decided = decision(rule, reader.fill(Snapshot(upgrade, [rule.id], options, time=now()), way.api))
    assert decided.complete, decided
    return decided.findings


def path_of(change):
    return f"{change.details.collections[0]}/{change.details.name}"


def content(api, paths):
    """Without Argo CD's marks. To the server, null and absent are the same."""

    def bare(value):
        if not isinstance(value, dict):
            return value
        return {key: bare(part) for key, part in value.items() if part is not None and not key.startswith("argocd")}

    def essence(item):
        return bare(
            {**item, "status": None, "metadata": {k: item["metadata"].get(k, {}) for k in ("labels", "annotations")}}
        )

    return {path: (item := api.find(path)) and essence(item) for path in paths}


@pytest.mark.parametrize("name", TRIALS)
def test_a_component_gives_the_same_objects_as_the_live_fix(untouched_plane, way, tmp_path, name):
    plane, fix = untouched_plane(RELEASE), TRIALS[name]
    fix.start(plane)
    fix.plant(plane)
    (found,) = (found for found in findings(plane, way, fix) if found.proposed)
    changes = [change for change in found.proposed if isinstance(change.details, Create | Patch | Remove | Rewrite)]
    changes = changes or found.proposed[:1]  # A Subscription's new channel.
    paths = list(dict.fromkeys(map(path_of, changes)))
    original = content(plane.api, paths)

    # With Replace=true, even a field that the fix only adds is Git's.
    application = argo.Application(plane, tmp_path / "git", sync_options="Replace=true")
    for path in (path for path in paths if original[path]):
        application.adopt(path)
    application.sync()
    (left,) = (one for one in findings(plane, way, fix) if one.object == found.object)
    assert (left.changes, left.proposed, left.approvals) == ([], [], [])
    assert bool(left.handover.until_upgraded) == any(change.temporary for change in changes)
    components.save(tmp_path, [left.handover], 0o600)
    # OLM would act on the new channel, and that cannot be taken back.
    with plane.olm.lock if fix.rule == "olm_max_version" else nullcontext():
        application.commit(component := tmp_path / left.handover.path).sync()
        from_git = content(plane.api, paths)
        application.take_out(component).sync()
    assert content(plane.api, paths) == original != from_git

    writer = Writer(way, way.client.access, check_mode=False)
    for path in (path for path in paths if original[path]):
        notes = dict.fromkeys(("argocd.argoproj.io/tracking-id", "argocd.argoproj.io/sync-options"))
        plane.api.patch(path, {"metadata": {"annotations": notes, "managedFields": [{}]}})
    if any(isinstance(change.details, Remove) for change in changes):  # Its object has been made anew.
        (found,) = (found for found in findings(plane, way, fix) if found.proposed)
    for change in found.proposed[: len(changes)]:
        writer.apply(fix.rule, found.object, change)
    writer.lease.release()
    assert from_git == content(plane.api, paths)


@pytest.mark.parametrize("is_proxy", [True, False])
def test_flux_cannot_take_our_fields_for_kubectls(api, way, temporary, is_proxy):
    temporary(
        collection := "/api/v1/namespaces/default/configmaps", {"metadata": {"name": "managed"}, "data": {"z": ""}}
    )
    (way.api if is_proxy else CommandApi(way.client)).patch(
        collection, "managed", [{"op": "add", "path": "/data/a", "value": "b"}]
    )
    managers = [entry["manager"] for entry in api.get(f"{collection}/managed")["metadata"]["managedFields"]]
    assert "ocp-upgrade-remediation" in managers


def test_a_field_that_git_does_not_set_is_fixed_and_outlasts_a_sync(untouched_plane, way, tmp_path):
    plane, fix = untouched_plane(RELEASE), fixes.FIXES["gate"]
    fix.plant(plane)
    (application := argo.Application(plane, tmp_path / "git").adopt(gates.ACKS)).sync()
    (found,) = findings(plane, way, fix)
    writer = Writer(way, way.client.access, check_mode=False)
    writer.apply(fix.rule, found.object, *found.proposed)
    writer.lease.release()
    application.sync()
    assert fix.is_cured(plane)


def test_a_budget_from_git_is_followed_from_its_component_to_its_removal(untouched_plane, play, tmp_path):
    plane, reports = untouched_plane(RELEASE), tmp_path / "upgrade-report"
    api, only = plane.api, {"remediation_only": "pdb_blocks_drain"}
    drains.start_controller(plane)
    drains.workload(api)
    drains.budget(api, maxUnavailable=0)
    (application := argo.Application(plane, tmp_path / "git").register().adopt(BUDGET)).sync()
    assert drains.eviction_refusal(api)

    def states(run):
        return [(change["object"], change["status"]) for change in run.cluster["gitops"]]

    run = play("remediate", remediation_approve="*", **only)
    assert (run.cluster["verdict"], plane.writes(), states(run)) == ("blocked", [], [("shop/db", "to_commit")])
    component = reports / run.findings("pdb_blocks_drain")["shop/db"]["component"]
    header = (component / "kustomization.yaml").read_text()
    order = [header.index(text) for text in (argo.REPOSITORY, "add a replica", "TEMPORARY", "evicted at once")]
    assert order == sorted(order)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (component, *component.iterdir())} == {0o700, 0o600}
    assert [path for path in reports.rglob("*.*") if path.is_file() and "swordfish" in path.read_text()] == []
    (note,) = reports.glob("seen/gitops-*.json")
    assert json.loads(note.read_text())["format"] == 1

    application.commit(component).sync()
    drains.settled(api)
    run = play("assess", **only)
    assert (run.cluster["verdict"], states(run), drains.eviction_refusal(api)) == (
        "ready",
        [("shop/db", "arrived")],
        "",
    )
    assert "keep it until the update is over" in " ".join(run.output.split())

    crds.set_cluster_version(api, "4.21.9")
    run = play("restore")
    assert states(run) == [("shop/db", "take_out")]
    assert run.cluster["next"][0]["text"].startswith(
        f"The update is over, so take the component gitops/{component.name}"
    )

    application.take_out(component).sync()
    faults.remove_pods(api)
    assert (states(play("assess", **only)), note.exists()) == ([("shop/db", "taken_out")], False)
