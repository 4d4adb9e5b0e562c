"""Running `ansible-playbook` against the lab, and nothing else."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import jsonschema

from . import binaries, warm_ansible
from .node import install_systemctl
from .processes import IS_COLD, wait_for

ROOT = Path(__file__).parents[2]
ANSIBLE_BIN = Path(os.environ.get("LAB_ANSIBLE_BIN") or Path(sys.executable).parent)
# Closed, so that a field which the schema lacks fails a test too.
SCHEMA = json.loads(
    (ROOT / "plugins" / "plugin_utils" / "report" / "report.schema.json").read_text(),
    object_hook=lambda part: {**part, "additionalProperties": False} if "required" in part else part,
)
VALIDATOR = jsonschema.validators.validator_for(SCHEMA)(SCHEMA)
TIMEOUT = 300
OUTPUT = "run.log"
FORKS_TASKS = True
"""Most tests turn that off: see `unforked_tasks`. A run that a test may interrupt always does."""
RECORDER = '#!/bin/sh\nset -Ce\nprintf "%s\\0" "$@" >"$0.words"\n/usr/bin/env -0 >"$0.env"\n'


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


def client():
    """The one that runs find on their PATH. The tests put `thrifty_oc` in its place, and the benchmarks must not."""
    return binaries.oc()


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
    path = [install_systemctl(directory / "bin"), client().parent, ansible, "/usr/bin", "/bin"]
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


def _launch(args, cwd, env, stdin, output=os.devnull, cold=False, forks_tasks=True):
    has_settings = any(Path(cwd).glob("*ansible.cfg"))
    if not (cold or IS_COLD or has_settings):
        return warm_ansible.Forked(args, cwd, env, output, output, forks_tasks)
    if not (IS_COLD or has_settings):
        env = {"ANSIBLE_CONFIG": str(warm_ansible.CONFIGURATION), **env}
    with open(output, "a") as file:
        return subprocess.Popen(args, cwd=cwd, env=env, stdin=stdin, stdout=file, stderr=file)


def start(playbook, directory, *options, **keywords):
    """A run for the test to interrupt, or to follow with `printed` and `await_line`."""
    (output := Path(directory, OUTPUT)).write_text("")
    return _launch(**command(playbook, directory, *options, **keywords), output=output)


def printed(directory):
    return Path(directory, OUTPUT).read_text(errors="replace")


def await_line(run, directory, fragment):
    """The first that has it, after the line that was last awaited of this run."""

    def found():
        has_ended = run.poll() is not None
        unread = list(enumerate(printed(directory).splitlines(), 1))[getattr(run, "lines_read", 0) :]
        match = next((pair for pair in unread if fragment in pair[1]), None)
        assert match or not has_ended, printed(directory)
        return match

    run.lines_read, line = wait_for(found, fragment)
    return line


def finish(arguments, cold=False, listen=None):
    """Runs what `command` has returned. A cold run starts `ansible-playbook` itself.

    `listen` is given what the run prints, while it goes on.
    """

    def has_ended():
        if listen:
            listen(Path(output.name).read_text(errors="replace"))
        return process.poll() is not None

    way = {"cold": cold, "forks_tasks": FORKS_TASKS}
    with tempfile.NamedTemporaryFile("r") as output, _launch(**arguments, **way, output=output.name) as process:
        try:
            wait_for(has_ended, "the run to end", TIMEOUT, pause=0.03)
        except BaseException:
            process.kill()
            print(output.read())
            raise
        has_report = Path(arguments["cwd"], "upgrade-report", "report.json").exists()
        return Run(process.returncode, output.read(), report_in(arguments["cwd"]) if has_report else None)


def run(playbook, directory, *options, cold=None, listen=None, **keywords):
    """Unless `cold` says otherwise, a run with Ansible settings of its own is cold: no other would share its parent."""
    Path(directory, "upgrade-report", "report.json").unlink(missing_ok=True)
    own = (name for name in keywords.get("environment") or () if not name.startswith(warm_ansible.READ_BY_EACH_RUN))
    is_cold = any(name.startswith("ANSIBLE_") for name in own) if cold is None else cold
    return finish(command(playbook, directory, *options, **keywords), is_cold, listen)


def paste(line, directory, environment=None):
    """A real shell reads a printed command. If that is a playbook's, the run gets what the shell has passed on."""
    with tempfile.TemporaryDirectory() as elsewhere:
        # Made elsewhere, so that the inventory of an earlier run stays.
        arguments = command("assess", elsewhere, environment={"HOME": str(directory), **(environment or {})})
        arguments["cwd"], recorder = directory, Path(elsewhere, "bin", "ansible-playbook")
        recorder.write_text(RECORDER)
        recorder.chmod(0o755)
        done = finish(arguments | {"args": ["sh", "-c", line]}, cold=True)
        recorder.unlink()
        if recorder.with_suffix(".words").exists():
            assert done.code == 0, done.output
            words, passed = (recorder.with_suffix(part).read_text().split("\0")[:-1] for part in (".words", ".env"))
            # The settings of the cold shell are those that every forked run has.
            env = dict(
                entry.split("=", 1) for entry in passed if entry != f"ANSIBLE_CONFIG={warm_ansible.CONFIGURATION}"
            )
            done = finish(arguments | {"args": [arguments["args"][0], *words], "env": env})
    print(line, done.output)
    return done


def report_in(directory):
    report = json.loads((Path(directory) / "upgrade-report" / "report.json").read_text())
    VALIDATOR.validate(report)
    return report
