"""`oc adm migrate storage` as OpenShift 3's client prints it. Its reads and writes go to the real API server.

install() writes an `oc` for each release, which hands every other command to the real kubectl 1.9.
"""

import argparse
import json
import os
import shlex
import sys
import time
from pathlib import Path

from ..api import Api, ApiError
from ..processes import THRIFT_IN_A_SHELL

SHAPES = {
    "3.5": "error:     {resource}/{name} -n {namespace}: {message}",
    "3.6": "error:     -n {namespace} {resource}/{name}: {message}",
    "3.7": "E{now} error:     -n {namespace} {resource}/{name}: {message}",
}
RESOURCES = ("configmaps", "pods", "secrets", "services")


def install(directory, kubectl):
    tests = shlex.quote(str(Path(__file__).parents[2]))
    for release in SHAPES:
        (path := Path(directory) / f"oc-{release}").write_text(
            "#!/bin/sh\n"
            f"export {THRIFT_IN_A_SHELL}\n"
            f'case "$*" in *"adm migrate storage"*)\n'
            f'  PYTHONPATH={tests} exec {shlex.quote(sys.executable)} -Sm {__name__} {release} "$@"\n'
            "esac\n"
            f'exec {shlex.quote(str(kubectl))} "$@"\n'
        )
        path.chmod(0o755)


def _connect():
    config = json.loads(Path(os.environ["KUBECONFIG"]).read_text())
    cluster = config["clusters"][0]["cluster"]
    port = int(cluster["server"].rsplit(":", 1)[1])
    return Api(port, cluster["certificate-authority"], config["users"][0]["user"]["token"])


def main():
    parser = argparse.ArgumentParser(prog="oc adm migrate storage")
    parser.add_argument("words", nargs="+")
    parser.add_argument("--include", default="*")
    parser.add_argument("--confirm", action="store_true")
    for flag in ("--from-key", "--to-key", "--namespace", "--context"):
        parser.add_argument(flag, default="")
    options = parser.parse_intermixed_args()
    api = _connect()
    counts = dict.fromkeys(("total", "errors", "ignored", "unchanged", "migrated"), 0)
    failing = set()
    scope = f"namespaces/{options.namespace}/" if options.namespace else ""
    for resource in RESOURCES if options.include == "*" else options.include.split(","):
        for item in api.items(f"/api/v1/{scope}{resource}"):
            counts["total"] += 1
            try:
                counts[_migrate(api, resource, item, options)] += 1
            except ApiError as error:
                counts["errors"] += 1
                failing.add(resource)
                message, now = str(error).split(": ", 1)[1], time.strftime("%m%d %H:%M:%S.000000")
                print(SHAPES[options.words[0]].format(resource=resource, message=message, now=now, **item["metadata"]))
    print("summary:" if options.confirm else "summary (dry run):", *(f"{key}={n}" for key, n in counts.items()))
    if failing:
        print(f"info: to rerun only failing resources, add --include={','.join(sorted(failing))}")
        print(f"error: {counts['errors']} resources failed to migrate")
        sys.exit("error: exit directly")


def _migrate(api, resource, item, options):
    namespace, name = item["metadata"]["namespace"], item["metadata"]["name"]
    key = f"{namespace}/{name}"
    if key < options.from_key or (options.to_key and key >= options.to_key):
        return "ignored"
    if not options.confirm:
        return "migrated"
    stored = api.put(f"/api/v1/namespaces/{namespace}/{resource}/{name}", item)
    return "unchanged" if stored["metadata"]["resourceVersion"] == item["metadata"]["resourceVersion"] else "migrated"


if __name__ == "__main__":
    main()
