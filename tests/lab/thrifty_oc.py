"""The real `oc`, behind a script that asks it only once what a kubeconfig says. Every run begins with that question."""

import shlex

from . import binaries
from .processes import THRIFT

SCRIPT = """#!/bin/sh
export {thrift}
[ "$1 $2" = "config view" ] && [ -f "${{KUBECONFIG-}}" ] || exec {oc} "$@"
answer={answers}/$(printf '%s\\n' "$@" | cat - "$KUBECONFIG" | sha256sum)
[ -f "$answer" ] || {{ {oc} "$@" >"$answer$$" && mv "$answer$$" "$answer"; }} || exit
exec cat "$answer"
"""


def install(directory):
    (answers := directory / "answers").mkdir()
    paths = {"oc": shlex.quote(str(binaries.oc())), "answers": shlex.quote(str(answers))}
    (program := directory / "oc").write_text(SCRIPT.format(thrift=" ".join(map("=".join, THRIFT.items())), **paths))
    program.chmod(0o755)
    return program
