"""See the module of this name for the documentation."""

from ..plugin_utils.base.errors import HostError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import listing
from ..plugin_utils.inputs.node_settings import NodeSettings
from ..plugin_utils.model.inspected_node import InspectedNode
from ..plugin_utils.read.inspection import inspect
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"run_init": {"type": "bool", "default": False}}

    def perform(self, args: Json, result: Json) -> None:
        settings = NodeSettings.read(self.variables)
        try:
            inspection = inspect(self.host_shell, settings, init_by_default=args["run_init"] and not self.check_mode)
        except HostError as error:
            # The rules report the node as unknown, and the other nodes go on.
            inspection = InspectedNode(error=str(error))
        self.journal.save_node(self.host, inspection)
        drivers = inspection.drivers
        result["drivers"] = [driver.directory for driver in drivers]
        if called := [driver.name for driver in drivers if driver.init is not None]:
            self.progress(f"Ran the init of {listing(called)}")
