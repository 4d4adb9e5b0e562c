"""The real `oc`, behind a script that saves the two starts with which every run begins.

It asks only once what a kubeconfig says. And where a real `oc proxy` already runs with that kubeconfig, it lends that.
"""

import hashlib
import shlex

from . import binaries
from .processes import THRIFT

SCRIPT = """#!/bin/sh
export {thrift}
[ -f "${{KUBECONFIG-}}" ] && case "$# $* ${{HTTPS_PROXY-}}${{https_proxy-}}" in
  ?" config view "*)
    answer={kept}/$(printf '%s\\n' "$@" | cat - "$KUBECONFIG" | sha256sum)
    [ -f "$answer" ] || {{ {oc} "$@" >"$answer$$" && mv "$answer$$" "$answer"; }} || exit
    exec cat "$answer" ;;
  "3 proxy --unix-socket="*" --disable-filter=true ")
    socket={kept}/$(sha256sum <"$KUBECONFIG")
    [ -S "$socket" ] && ln -s "$socket" "${{2#*=}}" && exec sleep 3600 ;;
esac
exec {oc} "$@"
"""


def install(directory):
    (kept := directory / "kept").mkdir()
    paths = {"oc": shlex.quote(str(binaries.oc())), "kept": shlex.quote(str(kept))}
    (program := directory / "oc").write_text(SCRIPT.format(thrift=" ".join(map("=".join, THRIFT.items())), **paths))
    program.chmod(0o755)
    return program


def lend(program, kubeconfig, socket):
    (program.parent / "kept" / f"{hashlib.sha256(kubeconfig.read_bytes()).hexdigest()}  -").symlink_to(socket)
