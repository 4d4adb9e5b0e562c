"""openshift-ansible's control-plane upgrade, as far as this collection meets it.

It migrates the real server's storage first, unless told not to, and then gives the master a new version.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from .. import faults
from ..control_plane import ControlPlane
from . import legacy_paths


def install(plane):
    path = plane.directory / "installer"
    tests, python, lab = (
        shlex.quote(str(word)) for word in (Path(__file__).parents[2], sys.executable, plane.directory)
    )
    path.write_text(f'#!/bin/sh\nPYTHONPATH={tests} exec {python} -m {__name__} {lab} "$@"\n')
    path.chmod(0o755)
    (plane.directory / "installer.json").unlink(missing_ok=True)
    return path


def seen(plane):
    """What the installer found when it started. None if it never did."""
    path = plane.directory / "installer.json"
    return json.loads(path.read_text()) if path.exists() else None


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("lab")
    parser.add_argument("--to", default="v3.7.23")
    parser.add_argument("--outage", type=float, default=0, help="seconds for which the API is away after its end")
    parser.add_argument("--then", choices=("succeed", "fail", "hang"), default="succeed")
    parser.add_argument("-e", action="append", default=[])
    options = parser.parse_args()
    plane = ControlPlane(options.lab)
    found = {
        "pid": os.getpid(),
        "arguments": sys.argv[2:],
        "directory": os.getcwd(),
        "environment": sorted(os.environ),
        "priority": plane.api.get(faults.PRIVILEGED)["priority"],
    }
    if "openshift_upgrade_pre_storage_migration_enabled=false" not in options.e:
        print("TASK [Upgrade all storage] ***")
        done = plane.oc("adm", "migrate", "storage", "--confirm", client=plane.directory / "oc-3.6")
        print(done.stdout)
        if done.returncode:
            sys.exit(2)
    print("TASK [Restart master API] ***")
    legacy_paths.set_release(plane, options.to)
    legacy_paths.go_down(plane, options.outage)
    if options.then == "hang":
        found["worker"] = subprocess.Popen(["sleep", "120"]).pid
    staged = plane.directory / "installer.staged"
    staged.write_text(json.dumps(found))
    staged.replace(plane.directory / "installer.json")
    if options.then == "hang":
        time.sleep(120)
    sys.exit(0 if options.then == "succeed" else 2)


if __name__ == "__main__":
    main()
