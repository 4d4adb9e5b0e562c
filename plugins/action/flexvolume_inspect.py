"""See the module of this name for the documentation."""

from ..plugin_utils.run import reading
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"run_init": {"type": "bool", "default": False}}
    perform = reading.inspect_node
