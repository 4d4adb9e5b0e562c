"""See the module of this name for the documentation."""

from contextlib import suppress
from dataclasses import replace

from ansible.utils.display import Display

from ..plugin_utils.base.errors import InputError, PlanError, RemediationError
from ..plugin_utils.base.objects import Json
from ..plugin_utils.base.text import printable
from ..plugin_utils.base.versions import Version
from ..plugin_utils.inputs import inventory, inventory_faults, plan_file
from ..plugin_utils.inputs.installer_settings import PLAYBOOK, InstallerSettings
from ..plugin_utils.inputs.node_settings import NodeSettings
from ..plugin_utils.inputs.settings import GATHER, Settings
from ..plugin_utils.journal.session import Session
from ..plugin_utils.model import approvals, plans
from ..plugin_utils.model import variables as parse
from ..plugin_utils.model.rule import Rule
from ..plugin_utils.report import location
from ..plugin_utils.rules import RULES
from ..plugin_utils.rules.scc_priority import MIGRATE_ANEW
from ..plugin_utils.run.offline import session_on_gather
from ..plugin_utils.run.opening import OpeningAction
from ..plugin_utils.write.installer import sole_run
from ..plugin_utils.write.writer import require_named


class ActionModule(OpeningAction):
    argument_spec = {
        "rules": {"type": "list", "elements": "str"},
        "writes": {"type": "bool", "default": False},
        "reads": {"type": "bool", "default": False},
    }

    def perform(self, args: Json, result: Json) -> None:
        host, delegated = self.acting_host, bool(self._task.delegate_to)
        batch = list(self.task_vars["ansible_play_batch"])
        # The masters are one cluster, and the first that answers speaks for it.
        peers = [host]
        if inventory.is_master(host, self.groups):
            peers = [master for master in self.groups["masters"] if delegated or master in batch]
        name = "masters" if inventory.is_master(host, self.groups) else host
        self.journal = self.workspace.open(name, *self._chosen_cluster())
        for member in batch if delegated else [self.host]:
            self.workspace.assign(member, self.journal)

        result.update(lead="", leads=False, rules=[], roles=[], only=[])
        opened = next(iter(self.journal.current("opened")), {})
        lead = (opened.get("session") or {}).get("host")
        reusable = opened.get("playbook") == self.playbook and (self.playbook or (lead != host and lead in peers))
        if not reusable:
            try:
                self._open(name, args)
            except RemediationError as error:
                if host != peers[-1]:
                    if not isinstance(error, InputError):
                        Display().warning(printable(f"Trying the next master. {error}"))
                    return
                states = dict.fromkeys(args["rules"] or RULES, "unknown")
                self.journal.add("opened", name=name, playbook=self.playbook, session=None, states=states)
                if not self.playbook:
                    raise
                # The playbook's report fails with this message, so that it is given once.
                self.journal.fail(printable(str(error)), isinstance(error, PlanError))
                return
        elif not lead:
            return
        result.update(lead=self.session.host, leads=self.session.host == host)
        if args["reads"] and result["leads"] and not inventory.node_hosts(self.groups):
            # If it fails, the task that would otherwise read meets the same error, and reports it.
            with suppress(RemediationError):
                result["snapshot"] = self.journal.save_snapshot(self.take_snapshot(args["rules"], []).dumps())
        # A gather has no nodes to go to, and a run that has been halted changes none.
        if (result["leads"] and not delegated) or (
            delegated and not (self.session.gather or self.journal.current("halted"))
        ):
            rules = [rule for rule in self.session.applicable if rule in (args["rules"] or RULES)]
            result.update(rules=rules, only=[rule for rule in rules if rule in self.session.only])
            result["roles"] = [RULES[rule].role for rule in rules if self._has_work(RULES[rule])]

    def _has_work(self, rule: Rule) -> bool:
        """With no approval its role would only read what the last assessment reads again."""
        may_write = not rule.needs_approval or approvals.may_cover(self.session.options, rule.id)
        return bool(rule.role) and not rule.on_nodes and may_write

    def _chosen_cluster(self) -> list[str]:
        """A user's playbook can run a role on one host for several clusters, and each has its own report."""
        try:
            return [self.variables.get(f"remediation_{key}", str, "") for key in ("kubeconfig", "context")]
        except InputError:
            return []  # Reading the settings reports it.

    def _open(self, name: str, args: Json) -> None:
        inventory_faults.check(self.groups, self.task_vars.get("ansible_inventory_sources", ()), self.task_vars)
        settings = self.read_settings()
        # These are used later on. A mistake in them must show before the first write.
        NodeSettings.read(self.variables)
        self.variables.get("remediation_fail_on_blockers", parse.boolean, True)
        location.directory(self.variables)
        if not settings.gather:
            self.open(name, self._live_session(name, settings, args["writes"]), args["rules"])
        elif args["writes"]:
            raise InputError(f"{GATHER} can only be assessed. Remove it to work on the live cluster.")
        else:
            self.progress(f"Opening {settings.gather}")
            session, age = session_on_gather(self.acting_host, settings, self.journal.directory / "gather")
            self.open(name, session, args["rules"])
            self.journal.add("note", text=age)
        server, upgrade = self.session.server, self.session.upgrade
        under_way = " (under way)" if upgrade.in_progress == upgrade.target else ""
        self.progress(f"{server} runs OpenShift {upgrade.version}. The upgrade goes to {upgrade.target}{under_way}.")

    def _live_session(self, name: str, settings: Settings, writes: bool) -> Session:
        options = settings.options
        if self.playbook == PLAYBOOK:
            options = {**options, MIGRATE_ANEW: not self._installer().hold_priority}
        plan = self._plan() if writes and self.playbook != "restore" else None

        server = self.find_client(settings)
        access = self.client.access
        if writes and not self.check_mode:
            require_named(access.named, server)
        if self.playbook == "restore":
            cluster_id, upgrade = self.identify_afterwards(server, settings)
        else:
            cluster_id, upgrade = self.identify(server, settings.cluster_version, settings.target_version)
        if self.playbook == PLAYBOOK and upgrade.version.release >= (4, 0):
            raise InputError(
                f"{server} runs OpenShift {upgrade.version}, which has no installer to run. "
                "Run remediate, then oc adm upgrade."
            )
        if plan:
            part = plans.part_for(plan, name, cluster_id, upgrade, settings.target_version)
            upgrade = replace(upgrade, target=Version.parse(part["target_version"]))
            options = {**options, approvals.APPROVE: part["approvals"], plans.PLAN: plans.allowance(plan, part)}
        chosen = (settings.selected, settings.only, settings.skip)
        return Session(self.acting_host, access, server, cluster_id, upgrade, *chosen, options)

    def _plan(self) -> Json | None:
        try:
            plan = self.variables.get(plans.PLAN, plan_file.load, None)
        except InputError as error:
            raise PlanError(str(error)) from None
        if plan and self.playbook == PLAYBOOK:
            raise InputError(f"{PLAYBOOK} takes no {plans.PLAN}: what the installer does cannot be planned.")
        return plan

    def _installer(self) -> InstallerSettings:
        if len(clusters := self.groups.get("clusters", ())) > 1:
            raise InputError(f"{PLAYBOOK} upgrades one cluster, and the group clusters has {len(clusters)}.")
        with sole_run(location.directory(self.variables)):
            return InstallerSettings.read(self.variables)
