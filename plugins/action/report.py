"""See the module of this name for the documentation."""

from ..plugin_utils.run import reports
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"interim": {"type": "bool", "default": False}}
    perform = reports.publish
