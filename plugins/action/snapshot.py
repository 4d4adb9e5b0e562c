"""See the module of this name for the documentation."""

from ..plugin_utils.run import snapshots
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"rules": {"type": "list", "elements": "str"}, "nodes": {"type": "list", "elements": "str"}}
    perform = snapshots.save_snapshot
