"""See the module of this name for the documentation."""

from ..plugin_utils.base.errors import RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.run.changing import ChangingAction


class ActionModule(ChangingAction):
    argument_spec = {
        "decisions": {"type": "list", "elements": "dict", "required": True},
        "steps": {"type": "list", "elements": "str", "required": True},
    }

    def perform(self, args: Json, result: Json) -> None:
        findings = [
            {**finding, "unread": decision.get("unread", [])}
            for decision in args["decisions"]
            for finding in decision["findings"]
        ]
        if failures := self.apply_findings("changed", findings, args["steps"], result):
            raise RemediationError(" ".join(failures))
