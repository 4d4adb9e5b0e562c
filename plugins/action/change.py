"""See the module of this name for the documentation."""

from ..plugin_utils.run import changes
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "decisions": {"type": "list", "elements": "dict", "required": True},
        "steps": {"type": "list", "elements": "str", "required": True},
    }
    perform = changes.change
