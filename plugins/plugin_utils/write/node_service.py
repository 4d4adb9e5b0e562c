"""Restarting the node service, for the one release that reads a driver's capabilities only when it starts."""

from ..access.node.node_scripts import run, source
from ..access.shell import Shell
from ..base.objects import Json

USUAL_SERVICES = "atomic-openshift-node origin-node"


def restart(shell: Shell, details: Json) -> Json:
    run(shell, source("restart"), details["markers"], services=details["service"] or USUAL_SERVICES)
    return {}
