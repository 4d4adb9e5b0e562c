"""See the module of this name for the documentation."""

from ..plugin_utils.run.action import RemediationAction
from ..plugin_utils.run.update import loop


class ActionModule(RemediationAction):
    argument_spec = {"step": {"type": "dict"}, "end": {"type": "bool", "default": False}}
    perform = loop.update
