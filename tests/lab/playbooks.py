"""Running `ansible-playbook` against the lab, and nothing else."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import jsonschema

from . import binaries, warm_ansible
from .node import install_systemctl

ROOT = Path(__file__).parents[2]
ANSIBLE_BIN = Path(os.environ.get("LAB_ANSIBLE_BIN") or Path(sys.executable).parent)
# Closed, so that a field which the schema lacks fails a test too.
SCHEMA = json.loads(
    (ROOT / "plugins" / "plugin_utils" / "report" / "report.schema.json").read_text(),
    object_hook=lambda part: {**part, "additionalProperties": False} if "required" in part else part,
)
VALIDATOR = jsonschema.validators.validator_for(SCHEMA)(SCHEMA)
VALIDATOR.check_schema(SCHEMA)
IS_COLD = any(os.environ.get(name) for name in ("LAB_COLD", "LAB_ANSIBLE_BIN"))
TIMEOUT = 300


@dataclass
class Run:
    code: int
    output: str
    report: dict | None

    @property
    def cluster(self):
        (cluster,) = self.report["clusters"]
        return cluster

    def findings(self, rule):
        return {finding["object"]: finding for finding in self.cluster["findings"] if finding["rule"] == rule}

    def statuses(self, rule):
        return {key: finding["status"] for key, finding in self.findings(rule).items()}

    def __repr__(self):
        return f"exit {self.code}"


def local(**clusters):
    """An inventory's group `clusters`, from each one's variables."""
    return {
        name: {"ansible_connection": "local", **json.loads(json.dumps(own, default=str))}
        for name, own in clusters.items()
    }


def command(playbook, directory, *options, hosts=None, environment=None, ansible=ANSIBLE_BIN, **variables):
    """Keyword arguments for subprocess. The environment is built afresh, so no ambient kubeconfig can be found."""
    directory = Path(directory)
    argv = [
        ansible / "ansible-playbook",
        playbook if playbook.endswith(".yml") else f"ocp_upgrade.remediation.{playbook}",
    ]
    inventory = directory / "hosts.json"
    inventory.write_text(json.dumps({group: {"hosts": members} for group, members in (hosts or {}).items()}))
    if hosts:
        argv += ["-i", inventory.name]
    for name, value in variables.items():
        if value is not None:
            plain = isinstance(value, str | Path) and " " not in str(value)
            argv += ["-e", f"{name}={value}" if plain else json.dumps({name: value})]
    path = [install_systemctl(directory / "bin"), binaries.oc().parent, ansible, "/usr/bin", "/bin"]
    settings = {
        "PATH": ":".join(map(str, path)),
        "HOME": str(directory),
        "LC_ALL": "C.UTF-8",
        "ANSIBLE_COLLECTIONS_PATH": str(ROOT / "playbooks" / "collections"),
        "ANSIBLE_LOCALHOST_WARNING": "false",
        "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
        **({} if hosts else {"ANSIBLE_INVENTORY": os.devnull}),
        **(environment or {}),
    }
    return {"args": [*argv, *options], "cwd": directory, "env": settings, "stdin": subprocess.DEVNULL}


def run(playbook, directory, *options, cold=IS_COLD, **keywords):
    """A cold run starts `ansible-playbook` itself. So does any run that may have Ansible settings of its own."""
    report = Path(directory) / "upgrade-report" / "report.json"
    report.unlink(missing_ok=True)
    arguments = command(playbook, directory, *options, **keywords)
    if cold or keywords.keys() & {"environment", "ansible"} or any(Path(directory).glob("*ansible.cfg")):
        done = subprocess.run(
            **arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=TIMEOUT, check=False
        )
        code, output = done.returncode, done.stdout
    else:
        code, output = warm_ansible.run(arguments["args"], arguments["cwd"], arguments["env"], TIMEOUT)
    return Run(code, output, report_in(directory) if report.exists() else None)


def report_in(directory):
    report = json.loads((Path(directory) / "upgrade-report" / "report.json").read_text())
    VALIDATOR.validate(report)
    return report
