"""Many client commands in one trip to their host, every page of a listing included."""

import base64
import gzip
import secrets
from collections.abc import Iterable

from ...base.objects import Json
from ..shell import Completed, assignments
from .client import Client

Request = tuple[tuple[str, ...], Json | None]
"""The client's arguments, and its standard input."""

# The shell's guess at the next page's token does no harm if wrong: a page is filed under the token that fetched it.
FUNCTIONS = r"""
pack() { if command -v gzip >/dev/null; then gzip -1; else cat; fi | base64 | tr -d '\n'; }
capture() { { errors=$("$@" 2>&1 >&3); code=$?; } 3>&1; printf '%s' "$marker$code$marker$errors"; }
page() { printf '%s' "$reply"; }
next_token() {
  word='"continue":"\([A-Za-z0-9_-]*\)"'
  page | head -c 4000 | sed -n 's/^{"kind":"[A-Za-z]*",[^{]*{[^}]*'"$word"'.*/\1/p' | grep . ||
    page | tail -c 4000 | sed -n 's/.*,"metadata":{'"$word"'[^{]*}}$/\1/p'
}
hung=
ask() {
  token=
  while [ -z "$hung" ]; do
    reply=$(capture "request_$1" "${token:+&continue=$token}")
    echo "$1 $token $(printf '%s' "$reply" | pack)"
    case $reply in *"${marker}124$marker"*) hung=yes ;; esac
    previous=$token
    token=$([ "$2" != paged ] || next_token 2>/dev/null)
    [ -n "$token" ] && [ "$token" != "$previous" ] || break
  done
}
lane() { own=$("$1" </dev/null); cat; [ -z "$own" ] || printf '%s\n' "$own"; }
"""
LANES = 4
"""Each is a stage of one pipeline, so they work at once, speak in turn, and put nothing on the host's disk."""


class Batch:
    """The replies, each to be taken once. They stay compressed until then."""

    def __init__(self, client: Client, requests: Iterable[Request]) -> None:
        self._marker = secrets.token_hex(16)
        listed = list({_key(*request): request for request in requests}.values())
        script = assignments(marker=self._marker) + FUNCTIONS
        lanes: dict[str, str] = {}
        for index, (arguments, body) in enumerate(listed):
            is_paged = body is None and "?limit=" in arguments[-1]
            command = client.script(*arguments, body=body, suffix='"$1"')
            script += f"request_{index}() {{\n{command}\n}}\n"
            lane = f"lane_{index % LANES}"
            lanes[lane] = lanes.get(lane, "") + f"ask {index} {'paged' if is_paged else 'once'}\n"
        script += "".join(f"{lane}() {{\n{asks}}}\n" for lane, asks in lanes.items())
        script += " | ".join(f"lane {lane}" for lane in lanes)
        self._replies = {}
        for line in client.shell.run(script).stdout.splitlines() if listed else ():
            number, token, packed = line.split(" ")
            (*head, last), body = listed[int(number)]
            self._replies[_key((*head, f"{last}&continue={token}" if token else last), body)] = packed

    def has(self, arguments: tuple[str, ...], body: Json | None) -> bool:
        return _key(arguments, body) in self._replies

    def take(self, arguments: tuple[str, ...], body: Json | None) -> Completed:
        text = unpacked(self._replies.pop(_key(arguments, body))).decode(errors="replace")
        stdout, code, stderr = text.split(self._marker)
        return Completed(int(code), stdout, stderr)


def unpacked(packed: str) -> bytes:
    """What the shell function `pack` was given."""
    reply = base64.b64decode(packed)
    return gzip.decompress(reply) if reply.startswith(b"\x1f\x8b") else reply


def _key(arguments: tuple[str, ...], body: Json | None) -> str:
    return repr((arguments, body))
