"""Restarting the node service, for the one release that reads a driver's capabilities only when it starts."""

from ...access.node.node_scripts import run, source
from ...model.details import RestartNodeService
from ..handler import Handler

USUAL_SERVICES = "atomic-openshift-node origin-node"


class Restarting(Handler[RestartNodeService], of=RestartNodeService):
    def make(self) -> None:
        services = self.details.service or USUAL_SERVICES
        run(self.surroundings.host_shell, source("restart"), self.details.markers, services=services)
