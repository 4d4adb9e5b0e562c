"""See the module of this name for the documentation."""

from ..plugin_utils.run import snapshots
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"run_init": {"type": "bool", "default": False}, "if_needed": {"type": "bool", "default": False}}
    perform = snapshots.inspect_node
