"""See the module of this name for the documentation."""

from ..plugin_utils.run import gates
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = gates.take_turn
