"""Each part of Ansible that run/ansible_internals.py leans on, in a real play on each supported ansible-core."""

import ast
import json
import re
import subprocess

import pytest
from ansible.parsing.vault import VaultLib, VaultSecret

from lab import playbooks
from lab.playbooks import ROOT

CORES = {
    "oldest": ROOT / ".venv" / "ansible-oldest" / "bin",
    "pinned": playbooks.ANSIBLE_BIN,
    "newest": ROOT / ".venv" / "ansible-newest" / "bin",
}
PROBE = """
import json, pathlib
from ansible_collections.ocp_upgrade.remediation.plugins.plugin_utils.run import ansible_internals as internals

class ActionModule(internals.CheckModeAction):
    def run(self, tmp=None, task_vars=None):
        super().run(tmp, task_vars)
        ansible, listed = internals.Internals(self), task_vars["listed"]
        with ansible.quiet():
            replies = [ansible.execute("/bin/sh", b"echo QUIET_$ADDED | tee /dev/stderr; exit 1").stdout]
        replies += [ansible.execute("/bin/sh", b"echo LOUD_$ADDED | tee /dev/stderr; exit 1").stdout]
        uploaded = pathlib.Path(ansible.upload(b"script"))
        ansible.forget_remote_directory()
        seen = {name: getattr(ansible, name) for name in self._task.args["names"]}
        seen |= {
            "play_tags": sorted(ansible.play_tags),
            "replies": replies,
            "uploaded": [uploaded.read_text(), ansible.upload(b"again") != str(uploaded)],
            "file": internals.file_of(listed),
            "secrets": list(internals.secrets_in(listed)),
            "decrypted": internals.decrypted(ansible.templar({**task_vars, "other": "given"}).template(listed)),
        }
        pathlib.Path(self._task.args["into"]).write_text(json.dumps(seen))
        return {}
"""
SILENT = """
from ansible_collections.ocp_upgrade.remediation.plugins.plugin_utils.run import ansible_internals as internals

class ActionModule(internals.CheckModeAction):
    def run(self, tmp=None, task_vars=None):
        return {internals.NOT_PRINTED: self._task.args["hides"], "text": f"HIDES_{self._task.args['hides']}"}
"""
# What is under test is Ansible's SSH plugin, so its client only has to run the command.
SSH = '#!/bin/sh\nfor last; do :; done\nexec /bin/sh -c "$last"\n'
EXPECTED = {
    "delegate_to": "far",
    "check_mode": True,
    "shows_diffs": True,
    "strategy": "free",
    "environment": {"ADDED": "7"},
    "is_local": False,
    "becomes": False,
}


@pytest.fixture(scope="module", params=CORES)
def probed(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    secret = VaultLib().encrypt("from a vault", VaultSecret(b"password")).decode()
    far = {"ansible_ssh_executable": str(directory / "ssh"), "ansible_ssh_transfer_method": "piped"}
    asked = {"names": [*EXPECTED, "parsed_sources", "requests_terminal"], "into": str(directory / "seen.json")}
    tasks = [
        {"probe": asked, "delegate_to": "far", "environment": {"ADDED": 7}},
        *({"silent": {"hides": hides}} for hides in (True, False)),
    ]
    play = {"hosts": "near", "gather_facts": False, "strategy": "free", "tags": ["mine"], "tasks": tasks}
    files = {
        "action_plugins/probe.py": PROBE,
        "action_plugins/silent.py": SILENT,
        "host_vars/near.yml": f"listed:\n  - '{{{{ other }}}}'\n  - key: !vault {json.dumps(secret)}\n",
        "password": "password",
        "play.yml": json.dumps([play]),
        "ssh": SSH,
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text)
    (directory / "ssh").chmod(0o700)
    hosts = {
        "all": {
            "near": {},
            "far": far | {"ansible_ssh_extra_args": "-tt", "ansible_remote_tmp": str(directory / "remote")},
        }
    }
    options = ("-vvv", "--check", "--diff", "--vault-password-file", "password")
    command = playbooks.command("play.yml", directory, *options, hosts=hosts, ansible=CORES[request.param])
    done = subprocess.run(**command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert done.returncode == 0, done.stdout
    return json.loads((directory / "seen.json").read_text()), done.stdout, directory, request.param


def test_what_a_quiet_command_returns_is_not_printed(probed):
    seen, output, *_ = probed
    assert seen["replies"] == ["QUIET_7\n", "LOUD_7\n"]
    assert ("QUIET_7" in output, "LOUD_7" in output) == (False, True)


def test_a_value_from_a_vault_is_known_as_one(probed):
    seen, *_ = probed
    assert (seen["secrets"], seen["decrypted"]) == (["from a vault"], ["given", {"key": "from a vault"}])


def test_the_rest_has_not_moved(probed):
    seen, output, directory, core = probed
    assert {name: seen[name] for name in EXPECTED} == EXPECTED
    assert (seen["play_tags"], seen["uploaded"]) == (["mine"], ["script", True])
    assert seen["parsed_sources"] == [str(directory / "hosts.json")]
    assert seen["file"] == str(directory / "host_vars" / "near.yml")
    assert seen["requests_terminal"] == (core != "oldest")
    assert ("HIDES_True" in output, "HIDES_False" in output) == (False, True)


def test_no_other_file_reaches_into_an_action():
    private = re.compile(r"_(task|templar|connection|play_context|loader|low_level_\w+|ansible_\w+|data_source)")
    users = {
        path.name
        for folder in ("action", "callback", "filter", "plugin_utils/run", "plugin_utils/inputs", "plugin_utils/report")
        for path in (ROOT / "plugins" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and private.fullmatch(node.attr)
        if path.parts[-2] in ("action", "filter") or getattr(node.value, "id", "") != "self"
    }
    assert users == {"ansible_internals.py"}
