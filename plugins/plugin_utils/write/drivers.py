"""Wrapping and unwrapping a driver on its node."""

import hashlib

from ..access.node.node_scripts import run, source
from ..access.shell import Shell
from ..analysis.flexvolume.drivers import record_text
from ..base.errors import HostError, RemediationError
from ..base.objects import Json
from ..base.text import now
from ..model import driver_reply
from . import wrapper_script


def wrap(shell: Shell, details: Json) -> Json:
    """The wrapper is tried before it is put in place, and again after. Any other difference takes it out."""
    how = details["launch"]
    text = wrapper_script.text(details["directory"], details["name"], how)
    identity = f"file:{hashlib.sha256(text.encode()).hexdigest()}"
    details = {**details, "wrapper": identity}
    try:
        staged = _step(
            shell,
            "stage",
            details,
            record_text=record_text(details["original"], identity, now()),
            wrapper_text=text,
            wrapper_shell=how["shell"],
            link_target=how["link_target"],
        )
        before = driver_reply.parse(staged["before"])
        problem = driver_reply.difference(before, driver_reply.parse(staged["after"]))
        problem = problem or driver_reply.difference(
            before, driver_reply.parse(_step(shell, "activate", details)["after"])
        )
    except HostError as error:
        problem = str(error)
    if problem:
        try:
            _step(shell, "abandon", details)
        except HostError as error:
            raise RemediationError(f"{problem}. Taking the wrapper out failed too: {error}") from None
        raise RemediationError(f"{problem}. The driver is as it was")
    return {}


def unwrap(shell: Shell, details: Json) -> Json:
    _step(shell, "put_back", details)
    return {}


def _step(shell: Shell, function: str, details: Json, **texts: str) -> dict[str, str]:
    given = {key: details[key] for key in ("directory", "name", "original", "wrapper", "limit")}
    script = f"{source('install')}\n{function}"
    return dict(run(shell, script, (), restart="yes" if details["restart"] else "", **given, **texts))
