"""See the module of this name for the documentation."""

from ..plugin_utils.run import snapshots
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"decisions": {"type": "list", "elements": "dict"}, "error": {"type": "str"}}
    perform = snapshots.record
