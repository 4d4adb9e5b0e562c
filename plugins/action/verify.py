"""See the module of this name for the documentation."""

from ..plugin_utils.run import verification
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str", "required": True},
        "nodes": {"type": "list", "elements": "str"},
        "wait_option": {"type": "str"},
        "every_step": {"type": "bool", "default": False},
    }
    perform = verification.verify
