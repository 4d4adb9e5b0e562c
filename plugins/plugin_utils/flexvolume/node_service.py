"""Restarting the node service, for the one release that reads a driver's capabilities only when it starts."""

from ..objects import Json
from ..shell import Shell
from .node_scripts import run, source

USUAL_SERVICES = "atomic-openshift-node origin-node"


def restart(shell: Shell, details: Json) -> Json:
    run(shell, source("restart"), details["markers"], services=details["service"] or USUAL_SERVICES)
    return {}
