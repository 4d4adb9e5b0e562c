"""deploy/: the least that assessing and remediating need, and the script that collects it for an offline assessment."""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml

from plugins.plugin_utils.access.offline.gather import FAILURES, SERVED, TRIMMED, WHOLE
from plugins.plugin_utils.access.offline.gather_api import command_for
from plugins.plugin_utils.base.objects import Json
from plugins.plugin_utils.base.paths import Collection
from plugins.plugin_utils.base.versions import Upgrade
from plugins.plugin_utils.checks.catalogue import RULES
from plugins.plugin_utils.checks.machines.runc_pinned import DROP_INS
from plugins.plugin_utils.checks.permissions.permissions import Permission, as_rules, by_scope, narrowed
from plugins.plugin_utils.checks.permissions.policy import GRANTING
from plugins.plugin_utils.cluster.inside import inspection, traces
from plugins.plugin_utils.model.records import NAMESPACE
from plugins.plugin_utils.model.rule import Rule
from plugins.plugin_utils.write import lease

from .catalogue import RELEASES

RBAC = "rbac.authorization.k8s.io"
DECLARATION = re.compile(r"([\w+]+):(\w+)(?:\.([\w.-]+))?(/\w+)?(?:=([\w.:-]+))?(?:@([\w-]+))?")
EVERY_RUN_READS = (
    "get:clusterversions.config.openshift.io=version",
    f"list:configmaps@{NAMESPACE}",
)
EVERY_RUN_WRITES = (
    f"get+create+delete:configmaps@{NAMESPACE}",
    f"create:leases.coordination.k8s.io@{NAMESPACE}",
    f"get+patch+delete:leases.coordination.k8s.io={lease.NAME}@{NAMESPACE}",
)
# `oc adm inspect` takes these from each namespace.
WITH_NAMESPACES = {
    "configmaps",
    "cronjobs",
    "daemonsets",
    "deploymentconfigs",
    "deployments",
    "endpoints",
    "endpointslices",
    "events",
    "jobs",
    "namespaces",
    "persistentvolumeclaims",
    "poddisruptionbudgets",
    "pods",
    "services",
    "statefulsets",
}
GENERATED = "# `make generate` writes this file from the rules."
TRIMMING = Path(__file__).with_name("trim_gather.sh").read_text()
TRIMMING = TRIMMING.replace("@DROP_INS@", DROP_INS).replace("@TRIMMED@", TRIMMED)
COLLECT = f"""#!/bin/sh
{GENERATED}
# Collects all that an assessment of OpenShift 4 reads.
# After the directory, name any further kinds that your own rules read, such as routes.route.openshift.io.
: "${{1:?Name a directory to collect into}}"
# oc deletes nothing from a used directory, so objects that have gone would still be assessed.
if [ -n "$(ls -A -- "$1" 2>/dev/null)" ]; then
  echo "$1 is not empty. Name a new directory." >&2
  exit 1
fi
oc get clusterversion version || exit
umask 077
# oc must still find a kubeconfig with a relative path once the directory has changed.
KUBECONFIG=$(printf %s "${{KUBECONFIG-}}" |
  here=$PWD awk -v RS=: '{{ printf "%s%s", (NR > 1 ? ":" : ""), (/^[^\\/]/ ? ENVIRON["here"] "/" $0 : $0) }}')
mkdir -p -- "$1" && cd -- "$1" && chmod 700 . || exit
shift
{TRIMMING}# This list tells a kind that the cluster does not have from one that could not be collected.
oc api-resources -o name >{SERVED} || rm -f {SERVED}
lacks() {{
  grep -qsx nodes {SERVED} && ! grep -Fqx "$1" {SERVED}
}}
failed() {{
  status=$?
  if [ ! -f {SERVED} ] || grep -Fqx "$1" {SERVED}; then
    echo "$1 ended with status $status" >>{FAILURES}
  fi
}}
"""
# The same files as in a default must-gather. A cluster may have no monitoring, and a hosted one has no etcd.
COLLECTED = f"""save() {{
  file=$1 namespace=$2 selector=$3 container=$4
  shift 4
  for pod in $(oc get pods -n "$namespace" -l "$selector" -o name); do
    mkdir -p "${{file%/*}}" && oc exec -n "$namespace" "$pod" -c "$container" -- "$@" >"$file"
    [ -s "$file" ] && return
    echo "$file could not be taken from $pod" >>{FAILURES}
  done
}}
save monitoring/prometheus/rules.json openshift-monitoring prometheus=k8s prometheus \\
  curl -sf 'http://localhost:9090/api/v1/rules?type=alert'
save {traces.SAVED_METRICS} openshift-monitoring prometheus=k8s prometheus \\
  curl -sf http://localhost:9090/api/v1/query --data-urlencode {shlex.quote(f"query={traces.QUERY}")}
save etcd_info/endpoint_status.json openshift-etcd app=etcd etcdctl etcdctl endpoint status -w json
save etcd_info/endpoint_health.json openshift-etcd app=etcd etcdctl etcdctl endpoint health -w json
save etcd_info/member_list.json openshift-etcd app=etcd etcdctl etcdctl member list -w json
save etcd_info/alarm_list.json openshift-etcd app=etcd etcdctl etcdctl alarm list -w json
for kind in "$@"; do
  [ -d "{WHOLE}$kind" ] || oc adm inspect "$kind" --all-namespaces "--dest-dir={WHOLE}$kind" || failed "$kind"
done
if [ -f {FAILURES} ]; then
  echo "These inspections had errors. The assessment says if it lacks anything because of them." >&2
  cat {FAILURES} >&2
fi
"""


def _declared(declarations: Iterable[str]) -> Iterator[Permission]:
    for declaration in declarations:
        if not (match := DECLARATION.fullmatch(declaration)):
            raise ValueError(f"{declaration} is not a permission")
        verbs, plural, group, subresource, name, namespace = match.groups("")
        yield from (Permission(verb, group, plural + subresource, name, "", namespace) for verb in verbs.split("+"))


def reading(rule: Rule, for_fixes: bool = True) -> Iterator[Permission]:
    for resource in (*rule.all_resources, *rule.resources_for_fixes * for_fixes):
        kind = Collection.at(resource.collections[0])
        yield Permission("get" if resource.name else "list", kind.group, kind.plural, resource.name, "", kind.namespace)
    yield from _declared(rule.also_reads)


def writing(rule: Rule) -> Iterator[Permission]:
    return _declared(rule.writes)


def _on_openshift_4(rule: Rule) -> bool:
    return any(rule.applies(Upgrade(start, RELEASES[-1]), {}) for start in RELEASES if start.release >= (4, 0))


def _is_widened(permission: Permission) -> bool:
    """A cluster may lack a component's namespace. No Role can be made there, and a read would be refused, not empty."""
    # Over a WebSocket, `get` is enough to run a command in a pod.
    is_read = permission.verb in ("get", "list") and permission.resource not in ("secrets", "pods/exec")
    return permission.resource == "deployments" or (is_read and permission.namespace != NAMESPACE)


def _objects(name: str, permissions: Iterable[Permission]) -> Iterator[Json]:
    """A role and its binding for the cluster, and for each namespace, to the group of the same name."""
    wide = (p._replace(namespace="") if _is_widened(p) else p for p in permissions)
    for namespace, granted in by_scope(sorted(narrowed(wide), key=lambda p: (p[1:], p.verb))).items():
        kind, metadata = (
            "Role" if namespace else "ClusterRole",
            {"name": name} | ({"namespace": namespace} if namespace else {}),
        )
        yield {"apiVersion": f"{RBAC}/v1", "kind": kind, "metadata": metadata, "rules": as_rules(granted)}
        yield {
            "apiVersion": f"{RBAC}/v1",
            "kind": f"{kind}Binding",
            "metadata": dict(metadata),
            "roleRef": {"apiGroup": RBAC, "kind": kind, "name": name},
            "subjects": [{"apiGroup": RBAC, "kind": "Group", "name": name}],
        }


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _manifest(name: str, permissions: Iterable[Permission]) -> str:
    text = yaml.dump_all(_objects(name, permissions), Dumper=_Dumper, sort_keys=False, explicit_start=True)
    return f"{GENERATED}\n{text}"


def files() -> dict[str, str]:
    rules = list(filter(_on_openshift_4, RULES.values()))
    reads = [*_declared(EVERY_RUN_READS), *(permission for rule in rules for permission in reading(rule))]
    grants = set(_declared(GRANTING))
    writes = {*_declared(EVERY_RUN_WRITES), *(permission for rule in rules for permission in writing(rule))} - grants
    # The objects of Argo CD, Flux and ACM can hold any credential, and no verdict needs them.
    needed = [*_declared(EVERY_RUN_READS), *(permission for rule in rules for permission in reading(rule, False))]
    listed = (p for p in needed if p.verb != "create" and "/" not in p.resource and p.resource not in WITH_NAMESPACES)
    kinds = sorted({Collection(p.group, "", "", p.resource).kind for p in listed})
    inspections = (f"lacks {kind} || {command_for(kind)} || failed {kind}\n" for kind in ("namespaces", *kinds))
    return {
        "assess.yaml": _manifest("ocp-upgrade-assess", reads),
        "remediate.yaml": _manifest("ocp-upgrade-remediate", [*reads, *writes]),
        "grant.yaml": _manifest("ocp-upgrade-grant", grants),
        "inspect-nodes.yaml": _manifest("ocp-upgrade-inspect-nodes", _declared(inspection.PERMISSIONS)),
        "collect.sh": COLLECT + "".join(inspections) + COLLECTED,
    }
