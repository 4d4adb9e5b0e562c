"""See the module of this name for the documentation."""

from functools import partial

from ..filter.rules import decide
from ..plugin_utils.run import snapshots
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str"},
        "nodes": {"type": "list", "elements": "str"},
        "if_needed": {"type": "bool", "default": False},
    }
    perform = partial(snapshots.save_snapshot, decide=decide)
