"""See the module of this name for the documentation."""

from ..plugin_utils.run import installing
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"gate_only": {"type": "bool", "default": False}}
    perform = installing.run_installer
