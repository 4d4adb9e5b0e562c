"""See the module of this name for the documentation."""

import json
from collections.abc import Iterator
from dataclasses import replace

from ..plugin_utils.base.errors import PlanError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import first_line
from ..plugin_utils.model import plans
from ..plugin_utils.model.decisions import decision
from ..plugin_utils.model.records import RECORDS, records_of
from ..plugin_utils.model.snapshot import Snapshot
from ..plugin_utils.rules import RULES
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    def perform(self, args: Json, result: Json) -> None:
        if not (allowed := self.session.options.get(plans.PLAN)):
            return
        snapshot = self.take_snapshot(list(allowed["acts"]), None)
        unbound = replace(snapshot, options={**snapshot.options, plans.PLAN: None})
        if stale := [line for rule in snapshot.rules for line in self._differences(rule, allowed, unbound)]:
            raise PlanError(f"{plans.PLAN} is stale, so nothing was written. {' '.join(stale)} {plans.AGAIN}")

    def _differences(self, rule: str, allowed: Json, snapshot: Snapshot) -> Iterator[str]:
        answer = decision(RULES[rule], snapshot)
        if failure := snapshot.failure(RECORDS) or ("" if answer["complete"] else answer["findings"][-1]["summary"]):
            yield f"{rule} could not be checked: {failure}."
            return
        # A run that was interrupted has made a part of the plan already.
        begun = {record.object for record in records_of(rule, snapshot)}
        for subject in allowed["acts"][rule]:
            findings = [f for f in answer["findings"] if f["object"] == subject and f["status"] != "waived"]
            changes = [change for finding in findings for change in finding["changes"]]
            if others := [c for f in findings for c in plans.unplanned(allowed, f, RULES[rule].follow_ups)]:
                was = f", from {first_line(json.dumps(others[0]['before']), 200)}" if others[0]["before"] else ""
                yield f"{rule} {subject} has changed or been made anew, and now needs: {others[0]['description']}{was}."
            elif findings and not changes and subject not in begun:
                yield f"{rule} {subject} can no longer be fixed as planned: {findings[0]['remedy']}"
            elif not changes:
                self.journal.add("note", text=f"The plan's change for {rule} {subject} is not called for now.")
