"""See the module of this name for the documentation."""

from ..plugin_utils.run import restore
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "rule": {"type": "str"},
        "plan": {"type": "list", "elements": "dict"},
        "steps": {"type": "list", "elements": "str", "default": []},
        "after_installer": {"type": "bool", "default": False},
        "after_upgrade": {"type": "bool", "default": False},
    }
    perform = restore.undo
