"""See the module of this name for the documentation."""

from ..plugin_utils.run import reporting
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = reporting.hand_over
