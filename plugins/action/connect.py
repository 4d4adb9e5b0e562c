"""See the module of this name for the documentation."""

from ..plugin_utils.run import start
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str"},
        "writes": {"type": "bool", "default": False},
        "reads": {"type": "bool", "default": False},
    }
    perform = start.connect
