"""Wrapping and unwrapping a driver on its node, and restarting the node service so that it reads the driver anew."""

import hashlib
from functools import partial

from ...access.node.node_scripts import run, source
from ...access.shell import Shell
from ...base.errors import HostError, RemediationError
from ...base.text import now
from ...checks.flexvolume.drivers import record_text
from ...model import driver_reply
from ...model.details import OnDriver, RestartNodeService, UnwrapDriver, WrapDriver
from .. import wrapper_script
from ..handler import Handler


class Wrapping(Handler[WrapDriver], of=WrapDriver):
    def make(self) -> None:
        """The wrapper is tried before it is put in place, and again after. Any other difference takes it out."""
        details, how = self.details, self.details.launch
        text = wrapper_script.text(details.directory, details.name, how)
        identity = f"file:{hashlib.sha256(text.encode()).hexdigest()}"
        step = partial(_step, self.surroundings.host_shell, details, identity)
        try:
            staged = step(
                "stage",
                record_text=record_text(details.original, identity, now()),
                wrapper_text=text,
                wrapper_shell=how["shell"],
                link_target=how["link_target"],
            )
            differs = partial(driver_reply.difference, driver_reply.parse(staged["before"]))
            problem = differs(driver_reply.parse(staged["after"]))
            problem = problem or differs(driver_reply.parse(step("activate")["after"]))
        except HostError as error:
            problem = str(error)
        if problem:
            try:
                step("abandon")
            except HostError as error:
                raise RemediationError(f"{problem}. Taking the wrapper out failed too: {error}") from None
            raise RemediationError(f"{problem}. The driver is as it was")


class Unwrapping(Handler[UnwrapDriver], of=UnwrapDriver):
    def make(self) -> None:
        _step(self.surroundings.host_shell, self.details, self.details.wrapper, "put_back")


def _step(shell: Shell, details: OnDriver, wrapper: str, function: str, **texts: str) -> dict[str, str]:
    given = {"directory": details.directory, "name": details.name, "original": details.original, "wrapper": wrapper}
    given |= {"limit": str(details.limit), "restart": "yes" if details.restart else ""}
    return dict(run(shell, f"{source('install')}\n{function}", (), **given, **texts))


USUAL_SERVICES = "atomic-openshift-node origin-node"


class Restarting(Handler[RestartNodeService], of=RestartNodeService):
    def make(self) -> None:
        services = self.details.service or USUAL_SERVICES
        run(self.surroundings.host_shell, source("restart"), self.details.markers, services=services)
