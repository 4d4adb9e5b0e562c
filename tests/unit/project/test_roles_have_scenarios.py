"""Every role that changes something is converged alone by a molecule scenario, and verified at each stage."""

import re

import pytest
import yaml

from lab.playbooks import ROOT
from lab.scenarios import SCENARIOS, roles_of
from plugins.plugin_utils.checks.catalogue import RULES

MOLECULE = ROOT / "molecule"
BASE = ROOT / ".config" / "molecule" / "config.yml"


def steps_of(scenario):
    own, base = (yaml.safe_load(path.read_text()) for path in (MOLECULE / scenario / "molecule.yml", BASE))
    return own.get("scenario", base["scenario"])["test_sequence"]


def names_of_tests(directory):
    """Those of the files, and those of the functions in them."""
    files = list(directory.glob("test_*.py"))
    return [name for file in files for name in (file.stem, *re.findall(r"^def (test_\w+)", file.read_text(), re.M))]


def test_the_lab_and_molecule_know_the_same_scenarios():
    assert {path.parent.name for path in MOLECULE.glob("*/molecule.yml")} == set(SCENARIOS)


# One rule stands for the shared role.
@pytest.mark.parametrize(
    "role", [*(rule.id for rule in RULES.values() if rule.role == rule.id), "machine_health_check"]
)
def test_a_role_with_a_fix_is_in_a_scenario(role):
    scenarios = [scenario for scenario in SCENARIOS if role in roles_of(scenario)]
    assert scenarios, f"Add {role} to a scenario's converge.yml, as tests/README.md describes."
    for scenario in scenarios:
        steps = steps_of(scenario)
        assert {"check", "converge", "idempotence", "side_effect restore.yml"} <= set(steps)
        for stage in ("symptom", "fixed", "restored"):
            assert f"verify {stage}" in steps
            tests = names_of_tests(MOLECULE / scenario / stage)
            assert any(f"{name}_".startswith(f"test_{role}_") for name in tests), f"{stage}/ has no test_{role}"
