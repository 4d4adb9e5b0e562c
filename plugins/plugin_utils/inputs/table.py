"""The table of variables. An entry is a `Variable` at the top level of this file, or among a rule's `options`.

`make generate` writes the roles' argument specs and the tables in the docs from it, in this order. A variable in the
section `update` or `installer` is for `upgrade_control_plane` alone, and that section's class in settings.py checks it.
"""

from typing import Any

from ..access.files.permissions import PRIVATE
from ..base.objects import Json
from ..checks.catalogue import RULES
from ..checks.flexvolume import drivers
from ..declared import rule as declared
from ..model import approvals, course, plans, rule, waivers
from ..model.variables import EVERY_ROLE, Variable, Variables, boolean, by_name, number, seconds, text, version, words
from ..update.state import Event
from . import hook_files, own_rules, parsers, plan_file, waiver_list

NODE_PREFIX = "flexvolume"
_WHOLE_RUNS = ("assess", "restore", "upgrade")
_UPDATE = ("upgrade",)
_NODES = ("flexvolume_relabel",)

KUBECONFIG = Variable(
    "remediation_kubeconfig",
    text,
    "",
    "The cluster's kubeconfig",
    "cluster",
    if_unset="The first that [names a cluster](#choosing-the-cluster). Nothing is written to a cluster that only "
    "`~/.kube/config` names",
    roles=EVERY_ROLE,
    type="str",
)
CONTEXT = Variable(
    "remediation_context",
    text,
    "",
    "The context in the kubeconfig",
    "cluster",
    if_unset="The current context, unless [the environment names one](#choosing-the-cluster)",
    roles=EVERY_ROLE,
    type="str",
)
CLUSTER_ID: Variable[list[str]] = Variable(
    "remediation_cluster_id",
    parsers.some_words,
    [],
    "The id of the one cluster that the run is for, or a list of ids for a fleet. Any other cluster is refused "
    "before a rule is asked. The id is `spec.clusterID` of the ClusterVersion, or on OpenShift 3 the UID of the "
    "namespace `kube-system`",
    "cluster",
    if_unset="Any cluster",
)
OC = Variable(
    "remediation_oc",
    text,
    "",
    "The client program",
    "cluster",
    if_unset="`oc`, `/usr/local/bin/oc` or `kubectl`",
    roles=EVERY_ROLE,
    type="str",
)
TARGET_VERSION = Variable(
    "remediation_target_version",
    version,
    None,
    "[The target](rules/route.md#the-target): `4.19.7`, or `4.19` for any of its patches",
    "cluster",
    if_unset="The update that is requested or running, or else the next minor release",
    roles=EVERY_ROLE,
)
CLUSTER_VERSION = Variable(
    "remediation_cluster_version",
    version,
    None,
    "Overrides the cluster's present version",
    "cluster",
    if_unset="Detected",
    roles=EVERY_ROLE,
)
REQUEST_TIMEOUT = Variable(
    "remediation_request_timeout",
    seconds,
    60,
    "The time-out for one request, which is [tried several times](guarantees.md#a-server-that-misbehaves)",
    "cluster",
)

ONLY: Variable[list[str]] = Variable(
    "remediation_only",
    parsers.rule_ids,
    [],
    "The ids of the only rules to run",
    "rules",
    if_unset="All rules run",
    roles=_WHOLE_RUNS,
)
SKIP: Variable[list[str]] = Variable(
    "remediation_skip", parsers.rule_ids, [], "The ids of the rules to leave out", "rules", roles=_WHOLE_RUNS
)
APPROVE = approvals.VARIABLE
APPROVE_ALSO: Variable[list[str]] = Variable(
    approvals.APPROVE_ALSO,
    words,
    [],
    "More entries, which are added to `remediation_approve`. A second `-e remediation_approve` would replace the first",
    "rules",
)
FIXES: Variable[list[str]] = Variable(
    approvals.FIXES,
    parsers.fix_entries,
    [],
    "The only findings that the run may fix, as `rule:object` entries. The object may be a glob. It approves "
    "nothing, and it also holds back the fixes that need no approval. It cannot be combined with a plan",
    "rules",
    if_unset="Every finding",
)
PLAN = Variable(
    plans.PLAN,
    plan_file.load,
    None,
    "A reviewed [plan](#plans): the path of its file, or its JSON",
    "rules",
    roles=_UPDATE,
    is_lazy=True,
)
WAIVERS: Variable[list[Json]] = Variable(
    waivers.WAIVERS,
    waiver_list.parse,
    [],
    "The [waivers](#waivers): a list, or the path of a file",
    "rules",
    is_lazy=True,
)
OWN_RULES: Variable[list[Json]] = Variable(
    rule.OWN_RULES,
    own_rules.load,
    [],
    "Files or directories of [your own rules](own-rules.md), on the controller",
    "rules",
    roles=(rule.SHARED_ROLE,),
    is_lazy=True,
)
OWN_RULES_TIMEOUT = declared.SETTLING_TIME
RESTORE_TIMEOUT = Variable(
    "remediation_restore_timeout",
    seconds,
    14400,
    "How long `restore` [waits for the update](guarantees.md#when-restore-waits)",
    "rules",
)
RESTORE_NOW = Variable(
    "remediation_restore_now",
    boolean,
    False,
    "Put temporary changes back without waiting for the update",
    "rules",
    roles=("restore",),
    type="bool",
)
WORKAROUND_RULE = Variable(
    "workaround_rule",
    text,
    "",
    "The rule's id",
    None,
    roles=(rule.SHARED_ROLE,),
    type="str",
    spec={"required": True},
    is_lazy=True,
)

GATHER = Variable(
    "remediation_must_gather",
    text,
    "",
    "A [gather or an Insights archive](disconnected.md#assess-a-gather) to assess in place of the cluster",
    "files",
)
GATHER_LIMIT = Variable(
    "remediation_must_gather_limit", number, 20_000, "The megabytes that a gather's archive may unpack to", "files"
)

REPORT_DIR = Variable(
    "remediation_report_dir",
    text,
    "upgrade-report",
    "The [report directory](reports.md#the-report-directory), on the controller",
    "reports",
    if_unset="`upgrade-report` in the working directory",
    roles=EVERY_ROLE,
    type="str",
)
REPORT_MODE = Variable(
    "remediation_report_mode",
    parsers.file_mode,
    PRIVATE,
    "The [permissions](fleets.md#who-may-read-the-reports) of the files in the report directory, such as `0640`",
    "reports",
    if_unset=f"`{PRIVATE:04o}`",
)
FAIL_ON_BLOCKERS = Variable(
    "remediation_fail_on_blockers", boolean, True, "Exit with an error unless every cluster is `ready`", "reports"
)
HISTORY = Variable(
    "remediation_history",
    number,
    30,
    "How many runs to keep in `history/`. With `0`, a run saves no copy of itself",
    "reports",
)
BASELINE = Variable(
    "remediation_baseline",
    text,
    "",
    "An earlier `report.json` to [compare with](fleets.md#compare-with-an-earlier-run)",
    "reports",
    if_unset="The last run on each cluster",
    is_lazy=True,
)
REPORTS: Variable[list[str]] = Variable(
    "remediation_reports",
    words,
    [],
    "For the playbook `report`: the `report.json` files to [merge](fleets.md#one-report-from-several-runs), as "
    "paths, directories or globs",
    "reports",
    if_unset="Only the artifacts of earlier jobs",
)
OWNER_LABEL = Variable(
    "remediation_owner_label",
    parsers.label_key,
    "openshift.io/requester",
    "The label or annotation that names [a namespace's owner](fleets.md#a-page-for-each-team). If a namespace has "
    "both, the label counts",
    "reports",
)

ROUTE = course.ROUTE_VARIABLE
BACKUP_COMMAND: Variable[list[str]] = Variable(
    course.BACKUP_COMMAND,
    parsers.command,
    [],
    "A command that takes an etcd backup, as a list of arguments. It must succeed before each hop",
    "update",
    roles=_UPDATE,
    is_secret=True,
)
BACKUP_TAKEN: Variable[bool | list[str]] = Variable(
    course.BACKUP_TAKEN,
    parsers.backups,
    False,
    "You have taken an etcd backup yourself: `true` for the present release, [the releases or "
    "`every_hop`](how-an-update-runs.md#backups)",
    "update",
    roles=_UPDATE,
)
CONTROL_PLANE_ONLY = course.CONTROL_PLANE_ONLY_VARIABLE
RESUME_POOLS: Variable[list[str]] = Variable(
    course.RESUME_POOLS, words, [], "Unpause these pools, one after the other", "update", roles=_UPDATE
)
UPGRADE_TIMEOUT = Variable(
    course.TIMEOUT, seconds, 14400, "How long to wait for one hop, one pool or one backup", "update", roles=_UPDATE
)
BATCH = Variable(
    "remediation_batch",
    parsers.cluster_count,
    1,
    "How many clusters of a fleet update at the same time, up to Ansible's number of forks",
    "update",
)
HOOKS: Variable[dict[Event, str]] = Variable(
    "remediation_hooks",
    hook_files.checked,
    {},
    "A task file for each [event](hooks.md), such as `before_hop`, which is told of it in `remediation_event`",
    "update",
    roles=_UPDATE,
)
WINDOW_END = Variable(
    course.WINDOW_END,
    parsers.zoned_time,
    None,
    "When [the maintenance window](how-an-update-runs.md#the-maintenance-window) ends, as an ISO 8601 time with a zone",
    "update",
    roles=_UPDATE,
)
SOAK = Variable(
    "remediation_soak",
    parsers.seconds_or_zero,
    0,
    "The seconds to wait after each hop and each pool, before the health check",
    "update",
    roles=_UPDATE,
)

INSTALLER_COMMAND: Variable[list[str]] = Variable(
    "remediation_installer_command",
    parsers.command,
    [],
    "The installer's command, as a list of arguments or as text that is split into them. No shell runs it",
    "installer",
    if_unset="Required",
    is_secret=True,
)
INSTALLER_DIRECTORY = Variable(
    "remediation_installer_directory",
    parsers.directory,
    None,
    "Where the installer runs, which decides the `ansible.cfg` that it finds",
    "installer",
    if_unset="The working directory",
)
INSTALLER_HOLD_PRIORITY = Variable(
    "remediation_installer_hold_priority",
    boolean,
    False,
    "Keep `privileged` first [for the installer's whole run](#the-installers-own-migration)",
    "installer",
)
INSTALLER_API_TIMEOUT = Variable(
    "remediation_installer_api_timeout", seconds, 600, "How long to wait for the API after the installer", "installer"
)

DRIVERS = drivers.DECLARED_DRIVERS
PLUGIN_DIRS: Variable[list[str]] = Variable(
    "flexvolume_plugin_dirs",
    parsers.absolute_paths,
    [],
    "Where the drivers are",
    "nodes",
    if_unset="`volume-plugin-dir` from the 3.x configuration. Otherwise `kubelet-plugins/volume/exec` under "
    "`/usr/libexec/kubernetes`, `/etc/origin` and `/etc/kubernetes`",
    roles=_NODES,
    type="list",
    spec={"elements": "str"},
)
RUN_INIT = Variable(
    "flexvolume_run_init",
    parsers.boolean_or_drivers,
    None,
    "`true`, `false`, or the drivers whose `init` may run",
    "nodes",
    if_unset="Only when changes are being made",
    roles=_NODES,
)
INIT_TIMEOUT = Variable(
    "flexvolume_init_timeout",
    seconds,
    30,
    "How long one `init` may take. It may print up to 64 KiB",
    "nodes",
    roles=_NODES,
    type="int",
)
NODE_SERVICE = Variable(
    "flexvolume_node_service",
    parsers.service_name,
    "",
    "The service to restart on 3.7",
    "nodes",
    if_unset="`atomic-openshift-node` or `origin-node`",
    roles=_NODES,
    type="str",
)
NODE_NAME = Variable(
    "flexvolume_node_name",
    text,
    "",
    "The host's name as a Node",
    "nodes",
    if_unset="Its host name or inventory name",
    roles=_NODES,
    type="str",
)
MOUNT_TABLE = Variable(
    "flexvolume_mount_table",
    parsers.absolute_path,
    "/proc/mounts",
    "The node's mount table",
    "nodes",
    roles=_NODES,
    type="str",
)
CONFIG_DIR = Variable(
    "flexvolume_config_dir",
    parsers.absolute_path,
    "/etc/origin",
    "The directory with 3.x's `node/node-config.yaml` and `master/master-config.yaml`",
    "nodes",
    roles=_NODES,
    type="str",
)

_LISTED = by_name(*(entry for entry in globals().values() if isinstance(entry, Variable)))


def every_variable() -> dict[str, Variable[Any]]:
    return _LISTED | {name: variable for each in RULES.values() for name, variable in each.options.items()}


def check(variables: Variables) -> None:
    """Raises InputError for a bad value, before the run has begun to depend on it.

    Only `upgrade_control_plane` takes the variables of an update and of the installer, and it checks those itself.
    """
    for variable in _LISTED.values():
        if not variable.is_lazy and variable.section not in ("update", "installer"):
            variables.value(variable)
