"""Inspecting, wrapping and unwrapping real drivers, with the scripts that run on nodes."""

import json
import os
import shutil
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lab import wrapping
from lab.node import Node
from plugins.plugin_utils.access.shell import LocalShell
from plugins.plugin_utils.base.errors import RemediationError
from plugins.plugin_utils.inputs.settings import NodeSettings
from plugins.plugin_utils.model import driver_reply
from plugins.plugin_utils.model.variables import Variables
from plugins.plugin_utils.read import inspection
from plugins.plugin_utils.write import wrapper_script

DRIVER = "lab.invalid/nfs"
SHELL = LocalShell({})
SUCCESS = """echo '{"status":"Success"}'"""


@pytest.fixture
def node(tmp_path):
    return Node(tmp_path / "it's a $(node) @PREFIX@")


def inspect(node, run_init=True, **variables):
    return inspection.inspect(SHELL, NodeSettings.read(Variables((node.variables | variables).get)), run_init)


def driver_of(node, name=DRIVER, **variables):
    return next(driver for driver in inspect(node, **variables).drivers if driver.name == name)


def wrap(driver, shell=SHELL):
    wrapping.wrap(driver, shell)


def unwrap(driver):
    wrapping.unwrap(driver, SHELL)


@pytest.mark.parametrize("fixture", ["shell.sh", "python.py", "compiled.c", "symlinked.sh"])
def test_a_wrapped_driver_behaves_alike_and_comes_back_byte_for_byte(node, fixture):
    node.install(DRIVER, fixture)
    call = (DRIVER, "describe", '{"secret": "a b $x"}', "", "*")
    before, files = node.call(*call), node.files()
    wrap(driver_of(node))
    wrapped = driver_of(node)
    assert (wrapped.state, wrapped.reply.relabels, node.call(*call)) == ("wrapped", False, before)
    unwrap(wrapped)
    assert node.files() == files


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/bash -eu\nmain() { [ "$1" = init ] && SUCCESS || echo "$(dirname "$0") $2"; }\n'
        '[[ "${BASH_SOURCE[0]}" == "$0" ]] && main "$@"\n',
        '#!/usr/bin/env bash\n[ "$1" = init ] && exec "$0" private\n'
        '[ "$1" = private ] && SUCCESS || echo "${0##*/} $# $code $reply"\n',
        "#!/usr/bin/env perl\nuse File::Basename;\n"
        'print $ARGV[0] eq "init" ? q({"status":"Success"}) : basename($0);\n',
    ],
)
def test_drivers_with_other_habits(node, script):
    node.write(DRIVER, script.replace("SUCCESS", SUCCESS))
    before = node.call(DRIVER, "mount", "x")
    wrap(driver_of(node))
    assert (node.init(DRIVER)["capabilities"], node.call(DRIVER, "mount", "x")) == ({"selinuxRelabel": False}, before)


def test_a_driver_that_no_wrapper_can_serve_is_refused(node):
    node.write(DRIVER, "#!/usr/bin/perl\nprint basename($0), dirname($0);\n")
    assert "both its own name and its directory" in driver_of(node).obstacle


def test_a_shared_target_is_never_edited(node):
    target = node.install(DRIVER, "shell.sh")
    alias = node.write("lab.invalid/alias", "")
    alias.unlink()
    alias.symlink_to(target)
    text = target.read_text()
    wrap(driver_of(node, "lab.invalid/alias"))
    assert (target.read_text(), driver_of(node).reply.relabels) == (text, True)
    assert "is a symlink to it" in driver_of(node).obstacle


@pytest.mark.parametrize(
    ("output", "code"), [('{"status":"Failure","message":"Success"}', 0), ('{"status":"Success"}', 3), ("no tool", 1)]
)
def test_a_later_failure_of_init_passes_through(node, output, code):
    path = node.write(DRIVER, f"#!/bin/sh\n[ -e \"$0.fail\" ] || exec {SUCCESS}\necho '{output}'; exit {code}\n")
    wrap(driver_of(node))
    path.with_suffix(".fail").touch()
    assert node.call(DRIVER, "init") == (code, f"{output}\n".encode(), b"")


@pytest.mark.parametrize(
    "condition", ['[ -e "${0%/*}/.nfs.orig" ]', 'grep -q "wrapper forma[t]" "$0"'], ids=["staged", "in place"]
)
def test_any_other_difference_is_rolled_back(node, condition):
    node.write(
        DRIVER,
        f"""#!/bin/sh\n{condition} && echo '{{"status":"Success","capabilities":{{"attach":false}}}}' || {SUCCESS}\n""",
    )
    files = node.files()
    with pytest.raises(RemediationError, match=r"differs in capabilities\.attach\. The driver is as it was"):
        wrap(driver_of(node))
    assert node.files() == files


def test_a_full_disk_leaves_the_driver_alone(node, tmp_path):
    node.install(DRIVER, "shell.sh")
    files = node.files()
    (tmp_path / "dd").write_text(f'#!/bin/sh\nhead -c 400 | {shutil.which("dd")} "$@"\n')
    (tmp_path / "dd").chmod(0o755)
    with pytest.raises(RemediationError, match="The driver is as it was"):
        wrap(driver_of(node), LocalShell({"PATH": f"{tmp_path}:{os.environ['PATH']}"}))
    assert node.files() == files


def test_a_driver_that_changed_after_it_was_read_is_not_wrapped(node):
    node.install(DRIVER, "shell.sh")
    stale = driver_of(node)
    node.install(DRIVER, "block.sh")
    files = node.files()
    with pytest.raises(RemediationError, match="has changed since it was read"):
        wrap(stale)
    assert node.files() == files


def test_a_vendors_replacement_becomes_the_original_and_the_old_one_is_kept(node):
    old = node.install(DRIVER, "shell.sh").read_text()
    wrap(driver_of(node))
    newer = node.install(DRIVER, "block.sh").read_text()
    assert driver_of(node).state == "superseded"
    wrap(driver_of(node))
    unwrap(driver_of(node))
    assert node.executable(DRIVER).read_text() == newer
    assert [path.read_text() for path in node.executable(DRIVER).parent.glob(".*")] == [old]


@pytest.mark.parametrize(
    ("name", "text", "obstacle"),
    [
        ("nfs", "\n# mine", "wrapper has been edited"),
        (".nfs.orig", "\n# mine", "not the original that was recorded"),
        (".nfs.undo", "?", "is damaged"),
    ],
)
def test_what_someone_else_edited_is_recognised(node, name, text, obstacle):
    path = node.install(DRIVER, "shell.sh")
    wrap(driver_of(node))
    with path.with_name(name).open("a") as file:
        file.write(text)
    assert (driver_of(node).state, obstacle in driver_of(node).obstacle) == ("tampered", True)


def test_a_strangers_backup_is_never_overwritten(node):
    backup = node.install(DRIVER, "shell.sh").with_name(".nfs.orig")
    backup.write_text("theirs")
    with pytest.raises(RemediationError, match="is in the way"):
        wrap(driver_of(node))
    assert backup.read_text() == "theirs"


@pytest.mark.parametrize("script", ["sleep 60", "trap '' TERM; sleep 60", f"sleep 60 &\n{SUCCESS}", "yes"])
def test_init_is_bounded(node, script):
    node.write(DRIVER, f"#!/bin/sh\n{script}\n")
    started = time.monotonic()
    assert "did not finish" in driver_of(node, flexvolume_init_timeout=1).reply.problem
    assert time.monotonic() - started < 30


def test_the_configured_plugin_directory_is_found(node, tmp_path):
    node.install(DRIVER, "shell.sh")
    (tmp_path / "plugins").symlink_to(node.plugins)
    (node.directory / "origin" / "node").mkdir(parents=True)
    config = f"kubeletArguments:\n  # volume-plugin-dir: [/old]\n  volume-plugin-dir:\n  - '{tmp_path}/plugins/'\n"
    (node.directory / "origin" / "node" / "node-config.yaml").write_text(config)
    found = inspect(node, run_init=False, flexvolume_plugin_dirs=None)
    assert (found.directories, [driver.name for driver in found.drivers]) == ([f"{tmp_path}/plugins"], [DRIVER])


def test_null_capabilities_are_refused():
    assert driver_reply.parse('{"status":"Success","capabilities":null}\nexit status 0').problem == driver_reply.CRASH


TRICKY = st.text(st.sampled_from('{}[]"\\:, é*?$`\n'), max_size=6) | st.sampled_from(
    ["capabilities", "status", "Success"]
)
VALUES = st.recursive(
    st.booleans() | st.integers() | TRICKY,
    lambda v: st.lists(v, max_size=2) | st.dictionaries(TRICKY, v, max_size=2),
    max_leaves=5,
)
CAPABILITIES = st.dictionaries(st.sampled_from(["attach", "selinuxRelabel", "fsGroup", "}"]), st.booleans())


@pytest.mark.parametrize("shell", ["sh", "bash"])
@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    fields=st.fixed_dictionaries(
        {"status": st.just("Success")}, optional={"message": TRICKY, "extra": VALUES, "capabilities": CAPABILITIES}
    ),
    indent=st.sampled_from([None, 0, 2]),
    data=st.data(),
)
def test_the_wrapper_changes_one_key_of_any_reply(shell, fields, indent, data):
    text = json.dumps(dict(data.draw(st.permutations(list(fields.items())))), indent=indent, ensure_ascii=False)
    script = wrapper_script.text("/absent", "x", {"shell": shell, "command": 'printf %s "$REPLY_TEXT"'})
    done = subprocess.run(
        [shell, "-c", script, "x", "init"], env={"REPLY_TEXT": text, **os.environ}, capture_output=True, check=True
    )
    assert json.loads(done.stdout) == {
        **fields,
        "capabilities": {**fields.get("capabilities", {}), "selinuxRelabel": False},
    }
