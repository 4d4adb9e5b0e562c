"""See the module of this name for the documentation."""

from ..plugin_utils.run import plan
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = plan.check_plan
