"""See the module of this name for the documentation."""

from ..plugin_utils.run import merge
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = merge.publish
