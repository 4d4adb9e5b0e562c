"""Molecule only warns about a missing test or playbook, so its scenarios are run and counted from here."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from lab.playbooks import IS_COLD, ROOT

BASE = ROOT / ".config" / "molecule" / "config.yml"
SCENARIOS = sorted(path.parent.name for path in ROOT.glob("molecule/*/molecule.yml"))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(scenario, tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    environment |= {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "MOLECULE_EPHEMERAL_DIRECTORY": str(tmp_path),
        "NO_COLOR": "1",
        # Molecule sets these for its first playbooks only, which would then need a parent of their own to fork from.
        "ANSIBLE_DEBUG": "0",
        "ANSIBLE_VERBOSE_TO_STDERR": "True",
        "PYTHONPATH": str(ROOT / "tests"),
    }
    # With no .git, molecule does not find the base by itself. The scenario default must not need it.
    named = ["--base-config", BASE, "test", "--scenario-name", scenario]
    argv = ["molecule", *(["test"] if scenario == "default" else named)]
    done = subprocess.run(
        argv if IS_COLD else [sys.executable, "-m", "lab.warm_path", *argv],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    print(done.stdout)
    assert done.returncode == 0
    own = (ROOT / "molecule" / scenario / "molecule.yml").read_text()
    steps = own.count("- verify ") or BASE.read_text().count("- verify ")
    assert done.stdout.count("Verifier completed successfully") == steps
    assert "Missing playbook" not in done.stdout
