"""Each fix of the shared role is previewed, applied, verified and undone, by a user with only the shipped roles.

Those of one upgrade share their runs.
"""

import functools

import pytest

from lab import faults, fixes, in_process, playbooks
from lab.catalogue import ENTRIES
from lab.shipped_roles import guest_with
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.model.rule import SHARED_ROLE

UPGRADES = sorted({entry.versions for entry in ENTRIES.values()})
BY_ANSIBLE = ("4.20.9", "5.0.0")
"""The others run in process."""


def test_every_fix_of_the_shared_role_has_an_entry():
    shared = {rule.id for rule in RULES.values() if rule.role == SHARED_ROLE}
    assert shared == {entry.rule for entry in ENTRIES.values()}
    assert BY_ANSIBLE in UPGRADES


@pytest.mark.parametrize("versions", UPGRADES, ids=" to ".join)
def test_the_fixes_are_previewed_applied_and_undone(untouched_plane, tmp_path, versions):
    plane, entries = untouched_plane("4.21"), [entry for entry in ENTRIES.values() if entry.versions == versions]
    for entry in entries:
        entry.plant(plane)
    touched = [path for entry in entries for path in entry.as_fix().touched]
    original, rules = fixes.state(plane.api, touched), sorted({entry.rule for entry in entries})
    assert [entry.rule for entry in entries if entry.is_cured(plane)] == []

    def play(playbook, *flags, **variables):
        where = {"remediation_kubeconfig": guest, "remediation_target_version": versions[1]}
        chosen = {"remediation_only": ",".join(rules), "remediation_fail_on_blockers": "false"}
        runner = playbooks.run if versions == BY_ANSIBLE else functools.partial(in_process.run, plane)
        run = runner(playbook, tmp_path, *flags, **where, **chosen, **variables)
        assert run.code == 0, run.output
        return run

    def rules_with(run, status):
        return sorted({f["rule"] for f in run.cluster["findings"] if status in (c["status"] for c in f["changes"])})

    guest = guest_with(plane, "assess", tmp_path)
    plane.mark()
    unapproved = play("assess")
    approved = ",".join(entry["entry"] for finding in unapproved.cluster["findings"] for entry in finding["approvals"])
    preview = play("remediate", "--check", "--diff", remediation_approve=approved)
    assert (rules_with(unapproved, "proposed"), rules_with(preview, "planned"), plane.writes()) == (rules, rules, [])
    changes = [(found["object"], change) for found in preview.cluster["findings"] for change in found["changes"]]
    for subject, change in changes:
        # A deletion, and a change to a value that may hold a secret, are shown as one line.
        header = "+++ after: " if change["before"] or change["after"] else ""
        assert f"\n{header}{subject}: {change['description']}" in preview.output

    guest = guest_with(plane, "remediate", tmp_path)
    run = play("remediate", remediation_approve=approved)
    fixed = {found["rule"] for found in run.cluster["findings"] if found["status"] == "fixed"}
    assert (rules_with(run, "applied"), fixed) == (rules, {entry.rule for entry in entries if not entry.stays_open})
    assert [entry.rule for entry in entries if not entry.is_cured(plane)] == []
    held = {record["rule"] for record in run.cluster["unrestored"] if record["until_upgraded"]}
    assert held == {entry.rule for entry in entries if entry.is_temporary}

    plane.mark()
    play("remediate", remediation_approve=approved)
    assert plane.writes() == []

    play("restore", remediation_restore_now="true")
    assert (fixes.state(plane.api, touched), faults.records(plane.api)) == (original, [])
