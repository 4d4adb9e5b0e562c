"""The real `oc`, or an old `kubectl`, behind a script that saves the starts with which every run begins.

It asks only once what a kubeconfig says. Where a real `oc proxy` already runs with that kubeconfig, it lends that, and
asks only once who the user is.
"""

import hashlib
import shlex

from . import binaries
from .processes import THRIFT_IN_A_SHELL

SCRIPT = """#!/bin/sh
export {thrift}
answer_once() {{
  answer={kept}/$(printf '%s\\n' "$@" | cat - "$KUBECONFIG" | sha256sum)
  [ -f "$answer" ] || {{ {oc} "$@" >"$answer$$" && mv "$answer$$" "$answer"; }} || exit
  exec cat "$answer"
}}
has_proxy() {{
  socket={kept}/$(sha256sum <"$KUBECONFIG")
  [ -S "$socket" ]
}}
[ -f "${{KUBECONFIG-}}" ] && case "$# $* ${{HTTPS_PROXY-}}${{https_proxy-}}" in
  ?" config view "*) answer_once "$@" ;;
  "1 whoami ") has_proxy && answer_once "$@" ;;
  "3 proxy --unix-socket="*" --disable-filter=true ") has_proxy && ln -s "$socket" "${{2#*=}}" && exec sleep 3600 ;;
esac
exec {oc} "$@"
"""


def install(directory, client=None):
    (kept := directory / "kept").mkdir()
    paths = {"oc": shlex.quote(str(client or binaries.oc())), "kept": shlex.quote(str(kept))}
    (program := directory / "oc").write_text(SCRIPT.format(thrift=THRIFT_IN_A_SHELL, **paths))
    program.chmod(0o755)
    return program


def lend(program, kubeconfig, proxy):
    socket = f"{proxy.place.directory}/api"
    (program.parent / "kept" / f"{hashlib.sha256(kubeconfig.read_bytes()).hexdigest()}  -").symlink_to(socket)
