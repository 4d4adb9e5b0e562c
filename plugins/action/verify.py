"""See the module of this name for the documentation."""

import time

from ..plugin_utils.base.errors import RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.model.decisions import decision
from ..plugin_utils.rules import RULES
from ..plugin_utils.run.action import RemediationAction

PROGRESS_SECONDS = 15


class ActionModule(RemediationAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str", "required": True},
        "nodes": {"type": "list", "elements": "str"},
        "wait_option": {"type": "str"},
    }

    def perform(self, args: Json, result: Json) -> None:
        events = self.journal.current("changed", "undone")
        touched = {
            (e["rule"], e["object"])
            for e in events
            if e["change"]["status"] == "applied" and e["rule"] in args["rules"]
        }
        if self.playbook and not touched:
            return  # The playbook reads everything again before it reports.
        started = next_progress = time.monotonic()
        wait = self.session.options[args["wait_option"]] if args["wait_option"] else 0
        while True:
            snapshot = self.take_snapshot(args["rules"], args["nodes"])
            decisions = [decision(RULES[rule], snapshot) for rule in snapshot.rules]
            left = [
                finding
                for answer in decisions
                for finding in answer["findings"]
                if ((finding["rule"], finding["object"]) in touched and not finding["left_to_user"])
                or (touched and not answer["complete"])
            ]
            if not left or time.monotonic() >= started + wait:
                break
            if time.monotonic() >= next_progress:
                next_progress += PROGRESS_SECONDS
                self.progress(f"Waiting up to {wait} s. {left[0]['summary']}")
            time.sleep(1)
        self.journal.add("decided", decisions=decisions)
        if left:
            raise RemediationError(" ".join(f"{f['rule']} {f['object']} is not fixed: {f['summary']}" for f in left))
