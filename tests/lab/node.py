"""A directory that stands in for a node: real drivers, a written mount table and a `systemctl` that keeps a log."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from . import binaries

FIXTURES = Path(__file__).parent / "drivers"
SYSTEMCTL = """#!/bin/sh
here=${0%/*}
case $1 in
  is-active) [ "$3" = origin-node ] ;;
  restart)
    echo "stop $2" >>"$here/restarts.log"
    sleep 0.3
    [ ! -e "$here/fail" ] && echo "start $2" >>"$here/restarts.log"
    ;;
esac
"""


class Node:
    def __init__(self, directory):
        self.directory = Path(directory)
        self.name = self.directory.name
        self.plugins = self.directory / "exec"
        self.mount_table = self.directory / "mounts"
        self.plugins.mkdir(parents=True, exist_ok=True)
        self.mount_table.touch()

    @property
    def variables(self):
        return {
            "ansible_connection": "local",
            "ansible_python_interpreter": "/nonexistent",
            "flexvolume_plugin_dirs": [str(self.plugins)],
            "flexvolume_mount_table": str(self.mount_table),
            "flexvolume_config_dir": str(self.directory / "origin"),
            "flexvolume_node_name": self.name,
        }

    def executable(self, driver):
        return self.plugins / driver.replace("/", "~") / driver.rpartition("/")[2]

    def write(self, driver, text):
        path = self.executable(driver)
        path.parent.mkdir(exist_ok=True)
        (path.parent / "helper").write_text("beside the driver")
        path.unlink(missing_ok=True)
        path.write_text(text)
        path.chmod(0o750)
        return path

    def install(self, driver, fixture):
        path = self.write(driver, (FIXTURES / fixture).read_text())
        if fixture == "compiled.c":
            subprocess.run([binaries.c_compiler(), "-o", path, FIXTURES / fixture], check=True)
        elif fixture == "symlinked.sh":
            shared = self.directory / "shared"
            shared.mkdir(exist_ok=True)
            (shared / "helper").write_text("beside the target")
            shutil.move(path, shared / "driver")
            path.symlink_to("../../shared/driver")
        return path

    def mount(self, driver, file_system, options="rw,relatime", pod="00000000-0000-0000-0000-000000000000"):
        point = f"/var/lib/origin/openshift.local.volumes/pods/{pod}/volumes/{driver.replace('/', '~')}/data"
        with self.mount_table.open("a") as table:
            table.write(f"lab.invalid:/export {point} {file_system} {options} 0 0\n")

    def call(self, driver, *arguments):
        done = subprocess.run(
            [self.executable(driver), *arguments], input=b"from stdin", capture_output=True, check=False
        )
        return done.returncode, done.stdout, done.stderr

    def init(self, driver):
        code, stdout, stderr = self.call(driver, "init")
        assert code == 0
        return json.loads(stdout + stderr)

    def files(self):
        """All that a restore must bring back, for every file under the plugin directory."""
        found = {}
        for path in sorted(self.plugins.rglob("*")):
            stat = path.lstat()
            content = os.readlink(path) if path.is_symlink() else path.read_bytes().hex() if path.is_file() else None
            written = None if content is None else stat.st_mtime_ns
            found[str(path.relative_to(self.plugins))] = [content, stat.st_mode, stat.st_uid, stat.st_gid, written]
        return found


def install_systemctl(directory):
    """Put this directory first on the PATH of every run with nodes, so that no real service is ever restarted."""
    directory.mkdir(exist_ok=True)
    (directory / "systemctl").write_text(SYSTEMCTL)
    (directory / "systemctl").chmod(0o755)
    (directory / "restarts.log").touch()
    return directory
