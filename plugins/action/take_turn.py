"""See the module of this name for the documentation."""

from ..plugin_utils.base.objects import Json
from ..plugin_utils.inputs import inventory
from ..plugin_utils.journal.journal import Journal
from ..plugin_utils.run.action import RemediationAction


class ActionModule(RemediationAction):
    def perform(self, args: Json, result: Json) -> None:
        hosts = inventory.cluster_hosts(self.groups)
        journals = {host: journal for host in hosts if (journal := self.workspace.journal_of(host))}
        earlier = hosts[: hosts.index(self.host) + 1]

        def has_failed(host: str, journal: Journal) -> bool:
            # A plan is reviewed as a whole, so its refusal for any cluster stops them all.
            return any(host in earlier or error["refuses_plan"] for error in journal.current("error"))

        failed = next((host for host, journal in journals.items() if has_failed(host, journal)), "")
        result["go"] = not failed
        if failed:
            self.journal.add("halted")
            if journals[failed].directory != self.journal.directory:
                self.journal.add("note", text=f"Nothing was written here: the run stopped at the failure on {failed}.")
