"""See the module of this name for the documentation."""

from functools import partial

from ..filter.rules import decide
from ..plugin_utils.run import start
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str"},
        "writes": {"type": "bool", "default": False},
        "reads": {"type": "bool", "default": False},
    }
    perform = partial(start.connect, decide=decide)
