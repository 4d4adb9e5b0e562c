"""See the module of this name for the documentation."""

from ..plugin_utils.run import restore
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    perform = restore.await_upgrade
