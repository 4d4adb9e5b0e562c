"""See the module of this name for the documentation."""

from ..plugin_utils.base.objects import Json
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"rules": {"type": "list", "elements": "str"}, "nodes": {"type": "list", "elements": "str"}}

    def perform(self, args: Json, result: Json) -> None:
        result["snapshot"] = self.journal.save_snapshot(self.take_snapshot(args["rules"], args["nodes"]).dumps())
