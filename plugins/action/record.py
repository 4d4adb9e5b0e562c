"""See the module of this name for the documentation."""

from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import printable
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    argument_spec = {"decisions": {"type": "list", "elements": "dict"}, "error": {"type": "str"}}

    def perform(self, args: Json, result: Json) -> None:
        if args["decisions"] is not None:
            self.journal.add("decided", decisions=args["decisions"])
            result["decisions"] = args["decisions"]
        if args["error"] is not None:
            own = self.workspace.journal_of(self.host)
            for journal in [own] if own else self.workspace.journals():
                # A failure in a run_once task reaches the other hosts with no message.
                if args["error"] or not journal.current("error"):
                    journal.fail(printable(args["error"]) or "A task failed: see above.")
