"""The table of variables, and what is made from it."""

import pytest
import yaml
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from lab.playbooks import ROOT
from plugins.plugin_utils.base.errors import InputError
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.inputs import table
from plugins.plugin_utils.model.variables import EVERY_ROLE, Variable, Variables, seconds
from tools import variables as generated

ROLES = {path.name for path in (ROOT / "roles").iterdir()}


def faults(role, **given):
    specs = yaml.safe_load((ROOT / "roles" / role / "meta" / "argument_specs.yml").read_text())
    return ArgumentSpecValidator(specs["argument_specs"]["main"]["options"]).validate(given).error_messages


def test_a_name_has_one_entry():
    entries = {entry for entry in vars(table).values() if isinstance(entry, Variable)}
    entries |= {entry for rule in RULES.values() for entry in rule.options.values()}
    assert sorted(entry.name for entry in entries) == sorted(table.every_variable())


def test_an_entry_names_only_roles_that_exist():
    assert {role for entry in table.every_variable().values() for role in entry.roles} - ROLES == {*EVERY_ROLE}


def test_one_new_entry_is_checked_specified_and_documented(monkeypatch):
    entry = Variable(
        "remediation_nap", seconds, 5, "How long to [nap](#naps) in `restore`", "rules", roles=("restore",)
    )
    monkeypatch.setitem(table._LISTED, entry.name, entry)

    with pytest.raises(InputError, match="remediation_nap: 'long' is not a whole number of seconds"):
        table.check(Variables({entry.name: "long"}.get))

    specs = {path.parents[1].name: text for path, text in generated.argument_specs(ROOT / "roles").items()}
    assert [role for role, text in specs.items() if entry.name in text] == ["restore"]
    assert yaml.safe_load(specs["restore"])["argument_specs"]["main"]["options"][entry.name] == {
        "description": "How long to nap in C(restore). The time is in seconds.",
        "type": "raw",
        "default": 5,
    }

    before = (ROOT / "docs" / "reference.md").read_text()
    row = "| `remediation_nap` | How long to [nap](#naps) in `restore` | `5` |\n"
    assert row in (after := generated.with_tables(before))
    assert after.replace(row, "") == before


@pytest.mark.parametrize(
    "name", ["remediation_history", "remediation_report_mode", "remediation_owner_label", "flexvolume_config_dir"]
)
def test_what_a_run_needs_late_is_checked_at_its_start(name):
    with pytest.raises(InputError, match=f"^{name}: 'a b'"):
        table.check(Variables({name: "a b"}.get))


def test_only_an_upgrade_minds_the_variables_of_an_upgrade():
    """An inventory may name hooks and an installer that the machine of a nightly assessment lacks."""
    asked = []
    table.check(Variables(asked.append))
    assert table.HISTORY.name in asked
    assert {table.HOOKS.name, table.INSTALLER_DIRECTORY.name, table.PLAN.name}.isdisjoint(asked)


@pytest.mark.parametrize(
    ("role", "given"),
    [
        ("upgrade", {"remediation_upgrade_timeout": "", "remediation_control_plane_only": "'true'"}),
        ("upgrade", {"remediation_soak": None, "remediation_backup_taken": ["4.19.7"], "remediation_approve": None}),
        ("pdb_blocks_drain", {"remediation_approve": "a:b,c:d", "pdb_blocks_drain_timeout": "90"}),
        ("assess", {"remediation_target_version": 4.19, "remediation_only": "['admin_ack']"}),
        ("flexvolume_relabel", {"flexvolume_drivers": None, "flexvolume_run_init": "acme/nfs"}),
    ],
)
def test_a_role_takes_values_as_inventories_and_surveys_give_them(role, given):
    assert faults(role, **given) == []


def test_a_role_refuses_what_is_of_the_wrong_shape():
    assert "workaround_rule" in faults("workaround")[0]
    assert "rules" in faults("cluster_role", cluster_role_grants=[{"subject": {}}])[0]
