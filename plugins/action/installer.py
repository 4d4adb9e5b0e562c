"""See the module of this name for the documentation."""

from ..plugin_utils.run import installer
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"ask_only": {"type": "bool", "default": False}}
    perform = installer.run_installer
