"""One script in many pods, through `oc exec`, in one trip to the client's host."""

import base64
import re
import secrets
from collections.abc import Sequence
from dataclasses import replace

from ...base.errors import ApiError
from ...base.redaction import without_secrets
from ...base.text import first_line, last_line
from ..api import PodJob
from ..shell import TIMED_OUT, assignments
from .client import Client

AT_ONCE = 6
MOST_BYTES = 2**22
# Each lane is a stage of one pipeline, so they work at once, speak in turn, and put nothing on the host's disk.
FUNCTIONS = r"""
capture() { { errors=$("$@" 2>&1 >&3); code=$?; } 3>&1; printf '%s' "$marker$code$marker$errors"; }
ask() { echo "$1 $(capture "pod_$1" | head -c "$most" | base64 | tr -d '\n')"; }
lane() { own=$(for pod; do ask "$pod"; done </dev/null); cat; [ -z "$own" ] || printf '%s\n' "$own"; }
"""


def run(client: Client, job: PodJob, pods: Sequence[str]) -> dict[str, str | ApiError]:
    """By pod: what the script printed, or why it failed."""
    marker, access = secrets.token_hex(16), client.access
    # A client's options usually come last, where they would be taken for the script's.
    aimed = Client(client.shell, replace(access, context=""), (f"--context={access.context}",) * bool(access.context))
    # The script has a limit of its own, because it would outlive a client that gives up.
    command = (*job.prefix, "timeout", "-k", "2", str(access.timeout), "sh", "-s")
    # A shell parses the whole group first, so a script that was cut short in transit does not run at all.
    enclosed = f"(\n{assignments(seconds=access.timeout)}{job.script}\n) </dev/null\n"
    script = assignments(marker=marker, most=MOST_BYTES, input=enclosed) + FUNCTIONS
    for index, pod in enumerate(pods):
        where = (f"--namespace={job.namespace}", f"--container={job.container}", f"pod/{pod}")
        script += f'pod_{index}() {{ printf %s "$input" | {aimed.script("exec", "-i", *where, "--", *command)}; }}\n'
    lanes = (" ".join(map(str, range(first, len(pods), AT_ONCE))) for first in range(AT_ONCE))
    lines = client.shell.run(script + " | ".join(f"lane {lane}" for lane in lanes)).stdout.splitlines()
    replies = {int(number): base64.b64decode(reply) for number, _, reply in (line.partition(" ") for line in lines)}
    return {
        pod: _outcome(replies.get(index, b"").decode(errors="replace").split(marker), client)
        for index, pod in enumerate(pods)
    }


def _outcome(parts: list[str], client: Client) -> str | ApiError:
    if len(parts) != 3:
        return ApiError(0, "the script's output is too long, or was lost")
    output, code, errors = parts
    if int(code) == TIMED_OUT:
        return ApiError(0, f"no answer within {client.access.timeout} s")
    if not int(code):
        return output
    if "must be logged in" in errors:
        return client.explained(ApiError(401, "Unauthorized"))
    # A kubelet's own refusal of the API server says Forbidden too, and no role of the user's cures that.
    is_refused = re.search(r'is forbidden: User .* cannot \w+ resource "pods(/exec)?"', errors)
    complaint = last_line(re.sub(r"(?m)^command terminated with exit code \d+$", "", errors)) or first_line(errors)
    return ApiError(403 if is_refused else 0, without_secrets(complaint.removeprefix("error: ")) or "oc exec failed")
