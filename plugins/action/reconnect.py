"""See the module of this name for the documentation."""

from ..plugin_utils.run import installer
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = installer.reconnect
